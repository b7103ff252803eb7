"""`cardarena export`."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cardarena.cli.options import ReplaysGame
from cardarena.errors import BadInput

if TYPE_CHECKING:
    from cardarena.match.replay import Replay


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
