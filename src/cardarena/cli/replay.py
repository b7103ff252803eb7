"""`cardarena replay`."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cardarena.cli.options import ReplaysGame
from cardarena.cli.output import on_a_terminal
from cardarena.errors import BadInput
from cardarena.kit.notation import Record

if TYPE_CHECKING:
    from cardarena.match.replay import Replay


def replay(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="From `match --replays`, or a .phh file.")
    ],
    seat: Annotated[
        int | None, typer.Option(help="See only what this seat saw. Default: all cards up.")
    ] = None,
    at: Annotated[
        int | None, typer.Option(min=0, help="Show the table after this many actions.")
    ] = None,
    round_number: Annotated[
        int | None,
        typer.Option("--round", "--hand", min=1, help="Go to this round or hand, counting from 1."),
    ] = None,
    _: ReplaysGame = None,
) -> None:
    """Step through a finished table. Off a terminal, print its log and result."""
    from cardarena.match.notations import replay_from
    from cardarena.terminal.replay import ReplayPages, browse

    table, round_number = opened(file, round_number, replay_from)
    pages = ReplayPages(table, seat)
    if round_number is not None:
        if at is not None:
            raise BadInput("give --at or --round, not both")
        at = pages.start_of(round_number)
    if at is not None and at > pages.last_step:
        raise BadInput(f"--at {at} is past the end: this table has {pages.last_step} actions")
    if on_a_terminal():
        browse(pages, at or 0)
    elif at is not None:
        print(*pages.page(at), sep="\n")
    else:
        several_boards = len(table.boards) > 1 and seat is None
        seats = range(len(table.boards)) if several_boards else ()
        for shown in [ReplayPages(table, each) for each in seats] or [pages]:
            log = (sentence for news in shown.log().values() for sentence in news)
            print(f"{table.game}, {shown.title}", *log, "", sep="\n")
        print(*pages.result(), sep="\n")


def opened(
    file: Path, round_number: int | None, replay_from: Callable[[Record], "Replay"]
) -> tuple["Replay", int | None]:
    """In a file that holds each round apart, the number picks one, and is then used up."""
    from cardarena.match.notations import tables_in
    from cardarena.match.replay import Replay

    if (tables := tables_in(file)) is None:
        return Replay.load(file), round_number
    number = round_number or 1
    if number > len(tables):
        raise BadInput(f"--round {number} is past the end: {file} holds {len(tables):,}")
    if len(tables) > 1 and round_number is None:
        print(f"This is the first of {len(tables):,}: --round picks another.", file=sys.stderr)
    try:
        return replay_from(tables[number - 1]()), None
    except BadInput as error:
        raise BadInput(f"{file}{f', number {number}' * (len(tables) > 1)}: {error}") from None
