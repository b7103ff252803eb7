"""Arguments that several commands share."""

import secrets
from pathlib import Path
from typing import Annotated, Any

import typer

from cardarena.errors import BadInput
from cardarena.games import find_game, game_type, usual_ladder
from cardarena.kit.game import Game, RankBy
from cardarena.kit.sources import OPENSPIEL, is_source
from cardarena.text import quoted

MAX_TABLES = 10_000_000
DEFAULT_SERVER = "127.0.0.1:50051"
BOT_HELP = (
    "house:NAME, a Python file, a folder, an archive, llm:MODEL or cmd:COMMAND. "
    "Parameters follow an @, as in bot.py@depth=3,greed=0.5."
)
UPLOAD_HELP = "A Python file, a folder or an archive, with any parameters, as in bot.py@depth=3."


GAME_HELP = "A name from `cardarena games`, a .py file, a package, or openspiel:NAME."


def _registered(game: str | None) -> str | None:
    return game if game is None else find_game(game).name


def _standard_ladder(text: str) -> str:
    """A bot's author needs no OpenSpiel to play one of its games on an arena."""
    if text.lower().startswith(OPENSPIEL):
        return usual_ladder(text.lower())
    return find_game(text).name if is_source(text) else text


GameName = Annotated[str, typer.Argument(metavar="GAME", help=GAME_HELP, callback=_registered)]
LadderName = Annotated[
    str,
    typer.Argument(
        metavar="GAME",
        help="A game, or the name of another of the ladders.",
        callback=_standard_ladder,
    ),
]
ReplaysGame = Annotated[
    str | None,
    typer.Option(
        "--game",
        metavar="GAME",
        help="The game's file or package, unless it is installed.",
        callback=_registered,
    ),
]
GameOptions = Annotated[
    list[str] | None,
    typer.Option("--option", metavar="KEY=VALUE", help="A game option. May be repeated."),
]
Seed = Annotated[int | None, typer.Option(help="The same seed gives the same result.")]
Seats = Annotated[int | None, typer.Option(help="Default: as on the game's ladder.")]
Against = Annotated[
    str | None, typer.Option(metavar="BOT", help="Takes the other seats. Default: house:steady.")
]
ReplaysFolder = Annotated[
    Path | None, typer.Option("--replays", metavar="DIR", help="Save each table's replay here.")
]
RunFolder = Annotated[
    Path | None,
    typer.Option("--out", metavar="DIR", help="Keep the run and its report here, and resume it."),
]
Jobs = Annotated[int | None, typer.Option(min=1, max=256, help="Cores to use. Default: all.")]
Bank = Annotated[float | None, typer.Option(min=0, max=86400, help="The clock's bank, in seconds.")]
TableClock = Annotated[
    float | None,
    typer.Option(metavar="SECONDS", help="A bot's time for each table, in place of the bank."),
]
Increment = Annotated[
    float | None, typer.Option(min=0, max=3600, help="Seconds added for each turn.")
]
RankedBy = Annotated[
    RankBy | None,
    typer.Option("--rank-by", case_sensitive=False, help="Default: as the game says."),
]
Partial = Annotated[
    bool, typer.Option("--partial", help="Allow missing cards, which count as collected.")
]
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


def chosen_game(name: str, seats: int | None, options: list[str] | None) -> Game[Any, Any]:
    return game_type(name)(seats, chosen_options(options))


def chosen_options(options: list[str] | None) -> dict[str, str]:
    given = {}
    for option in options or ():
        key, equals, value = option.partition("=")
        if not equals:
            raise BadInput(f"--option takes KEY=VALUE, not {option!r}")
        given[key] = value
    return given


def as_typed(game: Path) -> str:
    """A game's path as GAME, in a command that is to be copied."""
    path = (game.relative_to(Path.cwd()) if game.is_relative_to(Path.cwd()) else game).as_posix()
    return quoted(path if is_source(path) and path[0] != "-" else f"./{path}")


def chosen_seed(seed: int | None) -> int:
    return secrets.randbelow(10**9) if seed is None else seed
