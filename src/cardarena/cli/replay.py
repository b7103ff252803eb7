"""`cardarena replay`."""

from pathlib import Path
from typing import Annotated

import typer

from cardarena.cli.options import ReplaysGame
from cardarena.cli.output import on_a_terminal
from cardarena.errors import BadInput


def replay(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="From `match --replays`.")],
    seat: Annotated[
        int | None, typer.Option(help="See only what this seat saw. Default: all cards up.")
    ] = None,
    at: Annotated[
        int | None, typer.Option(min=0, help="Show the table after this many actions.")
    ] = None,
    _: ReplaysGame = None,
) -> None:
    """Step through a finished table. Off a terminal, print its log and result."""
    from cardarena.match.replay import Replay
    from cardarena.terminal.replay import ReplayPages, browse

    table = Replay.load(file)
    pages = ReplayPages(table, seat)
    if at is not None and at > pages.last_step:
        raise BadInput(f"--at {at} is past the end: this table has {pages.last_step} actions")
    if on_a_terminal():
        browse(pages, at or 0)
    elif at is not None:
        print(*pages.page(at), sep="\n")
    else:
        several_boards = table.game.solo and seat is None
        seats = range(len(table.boards)) if several_boards else ()
        for shown in [ReplayPages(table, each) for each in seats] or [pages]:
            log = (sentence for news in shown.log().values() for sentence in news)
            print(f"{table.game}, {shown.title}", *log, "", sep="\n")
        print(*pages.result(), sep="\n")
