"""Keeps tables' replays in a folder."""

import errno
import os
import re
import sys
from pathlib import Path

from cardarena.errors import BadInput
from cardarena.files import NotWritten, write_text
from cardarena.match.replay import Replay
from cardarena.text import one_line


class ReplayFolder:
    """Replaces no file: once another run's is in the way, names gain "run2", "run3" and so on."""

    def __init__(self, folder: str | os.PathLike[str], seed: int, tables: int) -> None:
        self._folder, self._seed, self._digits = Path(folder), seed, len(str(tables))
        self._run = 1
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise BadInput(f"cannot keep replays in {folder}: {error.strerror}") from None

    def save(self, replay: Replay, table: int) -> Path:
        text, usual_run = replay.to_text(), self._run
        while not _holds(path := self._path(replay.game.name, table), text):
            self._run += 1
        if self._run != usual_run:
            news = f"Another run's replays are kept, so this one's are named like {path}."
            print(one_line(news, 1000), file=sys.stderr)
        return path

    def _path(self, game: str, table: int) -> Path:
        run = f"run{self._run}-" if self._run > 1 else ""
        name = f"{game}-{self._seed}-{run}{table:0{self._digits}}.json"
        return self._folder / re.sub(r"[^\w.-]+", "-", name)


def _holds(path: Path, text: str) -> bool:
    """Writes it if the name is free. The same table, played again, is not kept twice."""
    try:
        write_text(path, text, replace=False, durable=False)
    except NotWritten as error:
        if error.errno != errno.EEXIST:
            raise
        return path.is_file() and path.read_bytes() == text.encode()
    return True
