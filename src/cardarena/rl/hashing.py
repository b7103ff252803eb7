# Compiled with mypyc.
"""The encoding for a game that has none: each thing in a view is hashed to a position."""

import math
import re
from typing import Final
from zlib import crc32

SIZE: Final = 2048
_WORDS: Final = re.compile(r"\w+|[^\x00-\x7f]")
_LOG_OF_LARGEST = math.log1p(1e6)


class Things:
    """The position and the weight of each thing in a view's data."""

    def __init__(self, data: object) -> None:
        self.places: list[int] = []
        self.weights: list[float] = []
        self._add_all(data, "", 1.0)

    def _add_all(self, value: object, path: str, weight: float) -> None:
        if isinstance(value, dict):
            for key, inner in value.items():
                self._add_all(inner, f"{path}.{key}", weight)
        elif isinstance(value, list):
            self._add_all(len(value), f"{path}#", weight)
            for at, inner in enumerate(value):
                self._add_all(inner, f"{path}[{at}]", weight)
                # Wherever it lies too, as in a hand, with room to count up to four.
                self._add_all(inner, f"{path}[]", weight / 4)
        elif isinstance(value, str) and len(value.split()) > 1:
            for number, line in enumerate(value.splitlines()):
                for at, word in enumerate(_WORDS.findall(line)):
                    self._add(f"{path}:{number}:{at}={word}", weight)
        else:
            self._add(f"{path}={value}", weight)
            if isinstance(value, int | float):
                size = math.log1p(abs(value)) / _LOG_OF_LARGEST
                self._add(f"{path}{'<' if value < 0 else '>'}", size * weight)

    def _add(self, name: str, weight: float) -> None:
        self.places.append(crc32(name.encode()) % SIZE)
        self.weights.append(weight)
