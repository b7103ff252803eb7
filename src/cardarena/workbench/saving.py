"""Keeps tables' replays in a folder."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from cardarena.errors import BadInput, CardarenaError
from cardarena.kit.game import Game
from cardarena.match.driver import Outcome
from cardarena.match.replay import Replay


class ReplayFolder:
    def __init__(self, folder: str | os.PathLike[str], seed: int, tables: int) -> None:
        self._folder, self._seed, self._digits = Path(folder), seed, len(str(tables))
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise BadInput(f"cannot keep replays in {folder}: {error.strerror}") from None

    def save(self, replay: Replay, table: int) -> Path:
        name = f"{replay.game.name}-{self._seed}-{table:0{self._digits}}.json"
        path = self._folder / re.sub(r"[^\w.-]+", "-", name)
        try:
            replay.save(path)
        except OSError as error:
            raise CardarenaError(f"cannot write {path}: {error.strerror}") from None
        return path

    def save_all(self, game: Game[Any, Any], outcome: Outcome, names: Sequence[str]) -> None:
        for table in outcome.tables:
            self.save(Replay.of(game, table, names), table.plan.table)
