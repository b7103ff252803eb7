"""`cardarena export`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from cardarena.cli.options import ReplaysGame
from cardarena.errors import BadInput


def export(
    files: Annotated[
        list[Path],
        typer.Argument(
            metavar="FILE...",
            help="A ladder's history.jsonl or a replay, gzipped or not; - for standard input.",
            allow_dash=True,
        ),
    ],
    bot: Annotated[
        str | None, typer.Option(help="Only this bot's decisions: OWNER/BOT or house:NAME.")
    ] = None,
    _: ReplaysGame = None,
) -> None:
    """Print a JSON line of view, legal, action and place for each decision, for training."""
    from cardarena.sdk.histories import replays_in
    from cardarena.sdk.training import training_rows

    tables, written = 0, 0
    for file in files:
        for replay in replays_in(file):
            for row in training_rows(replay, bot):
                print(json.dumps({"table": tables} | row, separators=(",", ":")))
                written += 1
            tables += 1
    if not tables:
        raise BadInput("the input holds no table: is the history empty, or did its download fail?")
    if bot and not written:
        raise BadInput(f"{bot!r} made no decision at these tables: give a name from their players")
