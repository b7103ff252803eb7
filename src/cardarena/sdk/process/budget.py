"""What models spend over all a command's processes, and how many more tables that allows."""

import os
import secrets
import zlib
from pathlib import Path
from typing import NamedTuple

from cardarena.sdk.process.python_bot import REPORTED_VARIABLE


class Budget:
    """Budgets of one `model` and `limit` are one. `words` gives the limit with its unit."""

    def __init__(self, model: str, limit: float, words: str) -> None:
        self.words, self._limit, self._used = words, limit, 0.0
        self._file: Path | None = None
        if shared := os.environ.get(REPORTED_VARIABLE):
            folder = Path(shared, f"budget-{zlib.crc32(f'{model} {words}'.encode())}")
            folder.mkdir(exist_ok=True)
            (folder / "name").write_bytes(f"{model}'s {words}".encode())
            # Each process has a file of its own, and only adds to it, so none needs a lock.
            self._file = folder / f"{secrets.token_hex(8)}.spent"

    def add(self, table: str, amount: float, *, paid: bool) -> None:
        """A saved reply is not `paid` for, but still shows what a table costs."""
        self._used += amount * paid
        if self._file:
            with self._file.open("a") as file:
                file.write(f"{zlib.crc32(table.encode())} {amount / self._limit} {paid:d}\n")

    @property
    def spent(self) -> bool:
        share = _shares(self._file.parent)[0] if self._file else self._used / self._limit
        return share > 1 - 1e-9


class Room(NamedTuple):
    tables: int
    budget: str
    """The one that allows the fewest, in words."""


def room_for(tables: int, shared: str) -> Room:
    """As many as could finish if each cost what the dearest has. Until that is known, one."""
    room = Room(tables, "")
    for name in Path(shared).glob("budget-*/name"):
        spent, dearest = _shares(name.parent)
        allowed = max(0, int((1 + 1e-9 - spent) / dearest)) if dearest else 1
        room = min(room, Room(allowed, name.read_text("utf-8")))
    return room


def _shares(folder: Path) -> tuple[float, float]:
    """Of a budget: what has been spent, and the most that a table has taken."""
    spent, by_table = 0.0, dict[tuple[Path, str], float]()
    for file in folder.glob("*.spent"):
        for table, share, paid in map(str.split, file.read_text().split("\n")[:-1]):
            spent += float(share) * int(paid)
            by_table[file, table] = by_table.get((file, table), 0) + float(share)
    return spent, max(by_table.values(), default=0)
