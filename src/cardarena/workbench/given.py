"""A game or a bot as a script gives it. A function is made a file, to run as any bot does."""

import hashlib
import inspect
import os
import sys
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from cardarena.errors import BadInput
from cardarena.games import GameType, find_game
from cardarena.kit.game import Game
from cardarena.sdk.bot.source import PythonSource
from cardarena.sdk.process.python_bot import HOOKS
from cardarena.text import one_line

GivenGame = str | os.PathLike[str] | Game[Any, Any]
"""GAME as on the command line, or what `cardarena.load` gives."""
GivenBot = Any
"""BOT as on the command line, a function of a turn, or a class or object with `act`."""
GivenBots = Sequence[GivenBot] | Mapping[str, GivenBot]
"""A mapping's keys name them in the report."""

_SETTINGS = ("EVENTS", "MAX_TABLES", "SECONDS_A_TURN", *HOOKS)
_LOADER = """\
import pickle  # Of {digest}, so that this file's version follows it.
import sys

sys.path += {path!a}
with open(__file__ + ".pickle", "rb") as file:
    globals().update(pickle.load(file))
"""


def kind_of(game: GivenGame) -> GameType:
    return type(game) if isinstance(game, Game) else find_game(game)


def game_for(
    game: GivenGame, seats: int | None, options: Mapping[str, object] | None
) -> Game[Any, Any]:
    if not isinstance(game, Game):
        return kind_of(game)(seats, options)
    if options or seats not in (None, game.seats):
        raise BadInput(f"the game is already set up, as {game}: choose seats and options in load()")
    return game


def name_of(bot: Any) -> str:
    if isinstance(bot, partial):
        given = [*map(repr, bot.args), *(f"{key}={each!r}" for key, each in bot.keywords.items())]
        return one_line(f"{name_of(bot.func)}({', '.join(given)})", 80)
    return str(getattr(bot, "__name__", type(bot).__name__))


def as_file(bot: Any, label: str, file: Path) -> PythonSource:
    """`bot` is `act`, `act_batch`, a class with `act`, or an object with it."""
    import cloudpickle

    function = getattr(bot, "act", bot)
    if not callable(function) or (inspect.isclass(bot) and function is bot):
        raise BadInput(f"{one_line(repr(bot), 60)} is not a bot: give act(turn), a path or a name")
    plain = function.func if isinstance(function, partial) else function
    if inspect.isclass(bot):
        members: dict[str, object] = {"Bot": bot}
    else:
        members = {"act_batch" if name_of(plain) == "act_batch" else "act": function}
    if "describe" in getattr(getattr(plain, "__code__", None), "co_names", ()):
        members["EVENTS"] = True
    around = getattr(plain, "__globals__", {})
    members |= {name: around[name] for name in _SETTINGS if name in around}
    if not inspect.isclass(bot):
        members |= {name: getattr(bot, name) for name in HOOKS if hasattr(bot, name)}
    try:
        Path(f"{file}.pickle").write_bytes(pickled := cloudpickle.dumps(members))
    except Exception as error:
        raise BadInput(
            f"{label} cannot be sent to another process ({one_line(str(error))}): "
            "put it in a file, and give the path"
        ) from None
    path = [str(Path(each).absolute()) for each in sys.path]
    file.write_text(_LOADER.format(path=path, digest=hashlib.sha256(pickled).hexdigest()))
    return PythonSource(label, file)
