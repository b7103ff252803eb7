"""The encoding for a game that has none: each thing in a view is hashed to a position."""

import math
import re
from collections.abc import Iterator
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from cardarena.kit.views import as_json

SIZE = 2048
_LOG_OF_LARGEST = math.log1p(1e6)


def hashed_features(view: Any) -> NDArray[np.float64]:
    things = list(_things(as_json(view), ""))
    places = [crc32(name.encode()) % SIZE for name, _ in things]
    return np.minimum(np.bincount(places, [value for _, value in things], SIZE), 1.0)


def _things(value: Any, path: str) -> Iterator[tuple[str, float]]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _things(inner, f"{path}.{key}")
    elif isinstance(value, list):
        yield from _things(len(value), f"{path}#")
        for at, inner in enumerate(value):
            yield from _things(inner, f"{path}[{at}]")
            # Wherever it lies too, as in a hand, with room to count up to four.
            yield from ((name, weight / 4) for name, weight in _things(inner, f"{path}[]"))
    elif isinstance(value, str) and len(value.split()) > 1:
        for number, line in enumerate(value.splitlines()):
            for at, word in enumerate(re.findall(r"\w+|[^\x00-\x7f]", line)):
                yield f"{path}:{number}:{at}={word}", 1.0
    else:
        yield f"{path}={value}", 1.0
        if isinstance(value, int | float):
            yield f"{path}{'<' if value < 0 else '>'}", math.log1p(abs(value)) / _LOG_OF_LARGEST
