"""Finding a game. Rules are pure: no I/O, no clock, no global random state.

`find_game` takes what a command line or the operator wrote, and may run a file. Any other text,
such as a visitor's or a replay's, goes to `game_type`, which only selects among registered names.
"""

from __future__ import annotations

import inspect
import os
import re
from functools import cache
from hashlib import blake2b
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

from cardarena.errors import BadInput, unknown
from cardarena.kit import sources
from cardarena.kit.game import Game
from cardarena.kit.options import OptionValue
from cardarena.kit.rules import Rules

if TYPE_CHECKING:
    from cardarena.kit.tutorial import Tutorial

GameType = type[Game[Any, Any]]

ENTRY_POINTS = "cardarena.games"
OURS = ("kadi", "kaboom", "gostop", "richman", "oogaah", "shenzhen", "holdem")
"""Packages here, loaded as any entry point is. Listing them keeps their order, and spares each
bot's process a search through every installed package."""

_NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,31}")
_DECLARATIONS = ("name", "title", "summary", "seat_range", "ladder_seats", "actions")


class UnknownGame(BadInput):
    """No game of that name is registered here."""


def game_names() -> list[str]:
    """Ours, then the installed packages', then those given by path. Broken ones are left out."""
    others = [_loaded(source) for source in (*_entry_points().values(), *sources.sources())]
    return list(dict.fromkeys([*OURS, *(each.name for each in others if isinstance(each, type))]))


def broken_games() -> list[str]:
    """Why each game that is registered but does not load fails."""
    others = [_loaded(source) for source in (*_entry_points().values(), *sources.sources())]
    return [each for each in others if isinstance(each, str)]


def game_type(name: str) -> GameType:
    """A registered game's class, for its static facts. The name's letter case does not matter."""
    found = _loaded(source_of(name))
    if isinstance(found, str):
        raise BadInput(found)
    return found


def source_of(name: str) -> str:
    """Where a registered game comes from: a path, `openspiel:NAME`, or "NAME = MODULE"."""
    wanted = name.lower()
    if wanted in OURS:
        return f"{wanted} = {__name__}.{wanted}"
    for source in reversed(sources.sources()):
        if isinstance(found := _loaded(source), type) and found.name.lower() == wanted:
            return source
    if wanted in _entry_points():
        return _entry_points()[wanted]
    raise UnknownGame(str(unknown("game", name[:80], game_names())))


def find_game(text: str | os.PathLike[str], folder: Path = Path()) -> GameType:
    """The game that GAME means, which is then registered. A path is taken from `folder`."""
    text = os.fspath(text)
    if not sources.is_source(text):
        try:
            return game_type(text)
        except UnknownGame:
            if not sources.is_package(folder / text):
                raise
    source, before = sources.whole_source(text, folder), sources.sources()
    found = _loaded(source)
    # A path that is named again comes last, as the latest game of a name is the one that counts.
    os.environ[sources.VARIABLE] = os.pathsep.join(each for each in before if each != source)
    if isinstance(found, str):
        _failures.pop(source)
        raise BadInput(found)
    sources.add_source(source)
    return found


def load(
    name: str | os.PathLike[str],
    /,
    seats: int | None = None,
    rules_version: int | None = None,
    **options: OptionValue,
) -> Game[Any, Any]:
    """A game ready to deal: by default with its ladder's seats and the newest rules.

    `name` may also be the path of a file or package, or `openspiel:NAME`.
    """
    return find_game(name)(seats, options, rules_version)


def tutorial_of(game: str) -> Tutorial | None:
    from cardarena.kit.tutorial import Tutorial

    parts = game_type(game).parts
    if parts.tutorial and parts.tutorial.endswith(".toml"):
        return Tutorial.from_toml(parts.text("tutorial"))
    return parts.module("tutorial").TUTORIAL if parts.tutorial else None


def code_of(name: str) -> list[Path]:
    """The file or folders that hold a registered game. None for ours, which are in the library."""
    source = source_of(name)
    if name in OURS or Path(source).is_absolute():
        return [Path(source)] * (name not in OURS)
    reference = "pyspiel" if source.startswith(sources.OPENSPIEL) else source.partition(" = ")[2]
    top = import_module(re.split(r"[.:]", reference)[0])
    return [*map(Path, getattr(top, "__path__", [top.__file__]))]


def code_digest(name: str) -> str:
    """It changes when a game is edited. Empty for ours, whose tests pin their rules."""
    digest, homes = blake2b(digest_size=16), code_of(name)
    for home in homes:
        for file in sorted(home.rglob("*.py")) if home.is_dir() else [home]:
            digest.update(file.read_bytes())
    return digest.hexdigest() if homes else ""


def usual_ladder(game: str) -> str:
    """The name of a game's standard ladder."""
    return game.removeprefix(sources.OPENSPIEL).partition("(")[0]


def name_from(file_stem: str) -> str:
    return "-".join(file_stem.lower().split())


def check_name(name: str) -> None:
    if not _NAME.fullmatch(name):
        raise BadInput(
            f"a game cannot be called {name!r}: its `name`, or else its file's, is up to 32 "
            "lower-case letters, digits, dashes and underscores"
        )


@cache
def _entry_points() -> dict[str, str]:
    from importlib.metadata import entry_points

    found = {each.name.lower(): each.value for each in entry_points(group=ENTRY_POINTS)}
    return {name: f"{name} = {found[name]}" for name in sorted(found)}


_failures: dict[str, str] = {}


def _loaded(source: str) -> GameType | str:
    """The game, or why there is none."""
    if source not in _failures:
        try:
            return _load(source)
        except BadInput as error:
            _failures[source] = f"{source}: {error}"
        except (Exception, SystemExit) as error:
            _failures[source] = f"{source} failed to import: {sources.failure(error)}"
    return _failures[source]


@cache
def _load(source: str) -> GameType:
    if source.startswith(sources.OPENSPIEL):
        from cardarena.openspiel import game_from_openspiel

        return game_from_openspiel(source)
    if (path := Path(source)).is_absolute():
        if not (path / "__init__.py" if path.is_dir() else path).is_file():
            raise BadInput("there is no such file, or package with an __init__.py")
        if path.is_file() and path.suffix.lower() != ".py":
            raise BadInput("a game is a .py file or a package")
        game = _game_in(sources.import_source(source), path.stem)
    else:
        name, _, reference = source.partition(" = ")
        module, _, member = reference.partition(":")
        found = import_module(module)
        game = _game_in(getattr(found, member) if member else found, name)
        if game.name != name:
            raise BadInput(f"the entry point must have its game's name, {game.name!r}")
    if game.name in OURS and source != source_of(game.name):
        raise BadInput(f"the name {game.name!r} is taken: give the game another `name`")
    return game


def _game_in(found: Any, usual_name: str) -> GameType:
    """`found` is a class, or a module that has it as GAME or defines no other."""
    if isinstance(found, ModuleType):
        found = getattr(found, "GAME", None) or _only_game_in(found)
    if not _is_game(found):
        raise BadInput(f"{found!r} is not a subclass of Rules or Game")
    if issubclass(found, Rules):
        from cardarena.kit.rules.adapter import game_from

        found = game_from(found, name_from(usual_name))
    lacking = [*found.__abstractmethods__, *(n for n in _DECLARATIONS if not hasattr(found, n))]
    if lacking:
        raise BadInput(f"{found.__name__} lacks {', '.join(f'`{each}`' for each in lacking)}")
    check_name(found.name)
    game: GameType = found
    return game


def _only_game_in(module: ModuleType) -> type:
    games = filter(_is_game, vars(module).values())
    own = {each for each in games if f"{each.__module__}.".startswith(f"{module.__name__}.")}
    last = [each for each in own if not own & set(each.__subclasses__())]
    if not last:
        raise BadInput("it defines no subclass of Rules or Game: `cardarena new-game` writes one")
    if len(last) > 1:
        raise BadInput("it defines several games: name the one to play GAME")
    return last[0]  # type: ignore[no-any-return]


def _is_game(candidate: object) -> bool:
    return inspect.isclass(candidate) and issubclass(candidate, Rules | Game)
