"""Histories of tables: read from files, gzipped or not, and turned into examples to learn from."""

import gzip
import io
import json
import sys
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from cardarena.errors import BadInput
from cardarena.kit.views import as_json
from cardarena.match.replay import MAX_FILE_BYTES, Replay


def replays_in(path: Path) -> Iterator[Replay]:
    """From a file, a folder, or standard input for "-". It holds one table at a time."""
    if not path.is_dir():
        yield from _replays_in_file(path)
        return
    for file in sorted(path.iterdir()):
        if file.suffix.lower() in (".json", ".jsonl", ".gz") and file.name[0] != ".":
            yield from _replays_in_file(file)


def _replays_in_file(file: Path) -> Iterator[Replay]:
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
    # A stream cannot be read ahead, and JSON's first four bytes tell which Unicode it is in.
    return io.TextIOWrapper(raw, json.detect_encoding(raw.peek(4)[:4]), errors="replace")


def training_rows(replay: Replay, table: int, player: str | None) -> Iterator[dict[str, Any]]:
    """One for each decision, with the view as a JSON bot gets it."""
    game = replay.game
    for position, _, state, action in replay.decisions(player):
        seat = state.seat
        view = game.read_view(game.packed_view(state, seat)) if replay.secret else state.view(seat)
        yield {
            "table": table,
            "game": game.name,
            "player": replay.players[position],
            "seat": seat,
            "view": as_json(view),
            "legal": [game.actions[each] for each in state.legal()],
            "action": game.actions[action],
            "place": replay.places[position],
        }
