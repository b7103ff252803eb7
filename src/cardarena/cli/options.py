"""Arguments that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cardarena.errors import BadInput
from cardarena.games import game_type

if TYPE_CHECKING:
    from cardarena.games.game import Game

DEFAULT_SERVER = "127.0.0.1:50051"
BOT_HELP = "house:NAME, a Python file, a folder, or cmd:COMMAND."

GameName = Annotated[str, typer.Argument(metavar="GAME", help="See `cardarena games`.")]
LadderName = Annotated[
    str, typer.Argument(metavar="GAME", help="A game, or the name of another of the ladders.")
]
GameOptions = Annotated[
    list[str] | None,
    typer.Option("--option", metavar="KEY=VALUE", help="A game option. May be repeated."),
]
Seed = Annotated[int | None, typer.Option(help="The same seed gives the same result.")]
Jobs = Annotated[int | None, typer.Option(min=1, max=256, help="Cores to use. Default: all.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, and nothing else.")]
ServerAddress = Annotated[
    str,
    typer.Option(
        "--server",
        envvar="CARDARENA_SERVER",
        metavar="HOST:PORT",
        help="The arena's gRPC address; tls://HOST:PORT for TLS.",
    ),
]
Authority = Annotated[
    Path | None,
    typer.Option("--ca", envvar="CARDARENA_CA", metavar="FILE", help="A private CA to trust."),
]


def chosen_game(name: str, seats: int | None, options: list[str] | None) -> "Game[Any, Any]":
    """A game of one seat takes any number of players, so there `seats` is ignored."""
    kind = game_type(name)
    given = {}
    for option in options or ():
        key, equals, value = option.partition("=")
        if not equals:
            raise BadInput(f"--option takes KEY=VALUE, not {option!r}")
        given[key] = value
    return kind(None if kind.seat_range[-1] == 1 else seats, given)
