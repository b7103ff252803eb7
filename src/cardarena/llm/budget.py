"""Counts a model's tokens over all the processes in which one command runs it."""

import os
import secrets
import zlib
from pathlib import Path

from cardarena.sdk.process.python_bot import REPORTED_VARIABLE


class Budget:
    """A `limit` of 0 is none. Budgets of one name are one."""

    def __init__(self, name: str, limit: int) -> None:
        self.limit, self._used = limit, 0
        shared = os.environ.get(REPORTED_VARIABLE) if limit else None
        self._folder = Path(shared, f"tokens-{zlib.crc32(name.encode())}") if shared else None
        # Each process has a file of its own, and only adds to it, so none needs a lock.
        self._own_name = secrets.token_hex(8)

    def add(self, tokens: int) -> None:
        self._used += tokens
        if self._folder:
            self._folder.mkdir(exist_ok=True)
            with (self._folder / self._own_name).open("a") as file:
                file.write(f"{tokens}\n")

    @property
    def spent(self) -> bool:
        files = self._folder.glob("*") if self._folder else ()
        others = (file.read_text().split() for file in files if file.name != self._own_name)
        return 0 < self.limit <= self._used + sum(sum(map(int, counts)) for counts in others)
