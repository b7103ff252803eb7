"""`cardarena replay` and `export`, which read finished tables."""

import json
import sys
from collections.abc import Callable, Iterator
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


def export(
    files: Annotated[
        list[Path],
        typer.Argument(
            metavar="FILE...",
            help="A ladder's history.jsonl or a replay, gzipped or not, or a folder of them; "
            "- for standard input.",
            allow_dash=True,
        ),
    ],
    bot: Annotated[
        str | None, typer.Option(help="Only this bot's decisions: OWNER/BOT or house:NAME.")
    ] = None,
    written_as: Annotated[
        str, typer.Option("--format", help="json, or phh for whole hands of poker.")
    ] = "json",
    _: ReplaysGame = None,
    npz: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE.npz",
            dir_okay=False,
            help="Print nothing, and save arrays of observations, masks, actions and results.",
        ),
    ] = None,
) -> None:
    """Print a JSON line of view, legal, action and place for each decision, for training."""
    from cardarena.match.histories import training_rows
    from cardarena.match.notations import notation_named, record_of

    written = 0
    if npz:
        written = _save_arrays(files, bot, npz)
    elif written_as.lower() == "json":
        encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
        for table, replay in enumerate(_replays(files)):
            lines = [f"{encode(row)}\n" for row in training_rows(replay, table, bot)]
            written += sys.stdout.write("".join(lines))
    else:
        wanted = (r for r in _replays(files) if not bot or bot.lower() in map(str.lower, r.players))
        for piece in notation_named(written_as).write(map(record_of, wanted)):
            written += sys.stdout.buffer.write(piece.encode())
    if bot and not written:
        raise BadInput(f"{bot!r} made no decision at these tables: give a name from their players")


def _save_arrays(files: list[Path], bot: str | None, npz: Path) -> int:
    from cardarena.rl.examples import save_examples

    if npz.suffix.lower() != ".npz":
        raise BadInput(f"--npz takes the name of the file to write, ending in .npz, not {npz}")
    if not npz.parent.is_dir():
        raise BadInput(f"cannot write {npz}: there is no folder {npz.parent}")
    rows = save_examples(_replays(files), bot, npz)
    if rows:
        print(f"Saved {rows:,} decisions in {npz}.", file=sys.stderr)
    return rows


def _replays(files: list[Path]) -> Iterator["Replay"]:
    from cardarena.match.histories import replays_in

    replay = None
    for file in files:
        for replay in replays_in(file):
            yield replay
    if replay is None:
        raise BadInput("the input holds no table: is the history empty, or did its download fail?")
