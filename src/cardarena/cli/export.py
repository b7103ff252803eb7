"""`cardarena export`."""

import gzip
import io
import json
import sys
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO, TYPE_CHECKING, Annotated, Any

import typer

from cardarena.cli.options import ReplaysGame
from cardarena.errors import BadInput
from cardarena.files import encoding_of

if TYPE_CHECKING:
    from cardarena.match.replay import Replay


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
    from cardarena.sdk.training import training_rows

    tables, written = 0, 0
    for file in files:
        for replay in _replays_in(file):
            for row in training_rows(replay, bot):
                print(json.dumps({"table": tables} | row, separators=(",", ":")))
                written += 1
            tables += 1
    if not tables:
        raise BadInput("the input holds no table: is the history empty, or did its download fail?")
    if bot and not written:
        raise BadInput(f"{bot!r} made no decision at these tables: give a name from their players")


def _replays_in(file: Path) -> Iterator["Replay"]:
    """Holds one table at a time, however long the file."""
    from cardarena.match.replay import MAX_FILE_BYTES, Replay

    name, number = "standard input" if str(file) == "-" else str(file), 0
    try:
        with sys.stdin.buffer if str(file) == "-" else file.open("rb") as raw, _text(raw) as text:
            while line := text.readline(MAX_FILE_BYTES):
                number += 1
                if line.strip() == "{":  # One replay, laid out by an editor.
                    line += text.read(MAX_FILE_BYTES)
                if len(line) >= MAX_FILE_BYTES:
                    raise BadInput(f"it is over the limit of {MAX_FILE_BYTES // 1024:,} KB")
                if line := line.lstrip("\ufeff").strip():
                    yield Replay.from_json(json.loads(line))
    except BadInput as error:
        raise BadInput(f"{name}, line {number or 1}: {error}") from None
    except (ValueError, RecursionError):
        raise BadInput(f"{name}, line {number}: this is not JSON, or was cut short") from None
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or str(error)
        raise BadInput(f"cannot read {name}: {cause.lower()}") from None


def _text(raw: Any) -> IO[str]:
    if raw.peek(2).startswith(b"\x1f\x8b"):
        raw = gzip.GzipFile(fileobj=raw)
    # A replay starts in ASCII, so this cuts no character in two.
    return io.TextIOWrapper(raw, encoding_of(raw.peek(64)[:64]), errors="replace")
