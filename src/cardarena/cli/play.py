"""`cardarena play`."""

import math
import sys
from collections import deque
from contextlib import closing
from typing import Annotated

import typer

from cardarena.cli.options import BOT_HELP, GameName, GameOptions, Seed, chosen_game, chosen_seed
from cardarena.cli.output import on_a_terminal
from cardarena.errors import BadInput
from cardarena.games import game_type

_OUTPUT_KEPT_CHARACTERS = 50_000


def play(
    game_name: GameName,
    bots: Annotated[
        list[str] | None,
        typer.Argument(metavar="[BOT]...", help=f"{BOT_HELP} The house takes any other seat."),
    ] = None,
    options: GameOptions = None,
    seed: Seed = None,
    seats: Annotated[
        int | None, typer.Option(help="Default: as on the game's ladder, or enough for the bots.")
    ] = None,
    pace: Annotated[
        float, typer.Option(min=0, max=10, help="Seconds to pause before each bot's move.")
    ] = 0.8,
) -> None:
    """Play a game yourself, against any bots. Off a terminal, by numbered choices."""
    from cardarena.house import PREFIX, anchor_of
    from cardarena.sdk.bot.source import find_bot
    from cardarena.terminal.local_tables import LocalTables, seats_for

    if math.isnan(pace):
        raise BadInput("--pace must be a number of seconds")
    named, kind = bots or [], game_type(game_name)
    game = chosen_game(game_name, seats_for(kind, len(named), seats), options)
    spare = [PREFIX + anchor_of(game.name)] * (game.seats - 1 - len(named))
    sources = [find_bot(bot) for bot in named + spare]
    if not on_a_terminal():
        from cardarena.terminal.prompt import play_by_prompt

        with closing(LocalTables(game, sources, chosen_seed(seed), _to_stderr)) as tables:
            play_by_prompt(tables)
        return

    from cardarena.terminal.canvas import CardApp
    from cardarena.terminal.table import Table

    printed = deque[str](maxlen=_OUTPUT_KEPT_CHARACTERS)
    try:
        with closing(LocalTables(game, sources, chosen_seed(seed), printed.extend)) as tables:
            table = Table(tables, lambda: "".join(printed), pace)
            CardApp(table).play()
    finally:
        # The screen is gone, so this leaves a bot's traceback where its author can copy it.
        _to_stderr("".join(printed))
    if table.result:
        print(*table.result, sep="\n")


def _to_stderr(text: str) -> None:
    print(text, end="", file=sys.stderr, flush=True)
