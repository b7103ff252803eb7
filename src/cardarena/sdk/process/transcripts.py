"""A kept run's transcripts: a line of JSON for each request that a model was sent."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

TRANSCRIPTS_VARIABLE = "CARDARENA_TRANSCRIPTS"
BOT_VARIABLE = "CARDARENA_TRANSCRIBED_BOT"


def replay_path(table: str) -> str:
    """Within the run's folder, from `turn.table`."""
    return f"replays/{table.replace('/', '-')}.json"


def lines_in(file: Path) -> Iterator[dict[str, Any]]:
    with suppress(FileNotFoundError), file.open("rb") as lines:
        for line in lines:
            with suppress(ValueError):  # A full disk or a power cut may leave part of one.
                yield json.loads(line)


def add_line(file: Path, fields: dict[str, Any]) -> None:
    """In one write, as other processes add theirs."""
    with file.open("ab", buffering=0) as out:
        out.write(json.dumps(fields).encode() + b"\n")


def drop_broken_end(file: Path) -> None:
    """Or the next line would continue it."""
    if file.exists() and (whole := (text := file.read_bytes()).rfind(b"\n") + 1) < len(text):
        os.truncate(file, whole)
