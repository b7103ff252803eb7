# Compiled with mypyc.
"""A small neural network that values a Kadi move from its features.

Its sums are of whole numbers, so it plays alike on every machine.
"""

from importlib.resources import files
from typing import Any, Final

_TEXT: Final = (
    files("cardarena.games.kadi.house").joinpath("weights.txt").read_text(encoding="ascii")
)
_ROWS: Final = [
    [int(word) for word in line.split()] for line in _TEXT.splitlines() if not line.startswith("#")
]
_OUTPUT: Final = _ROWS.pop()
# Each input's weights lie in 16-bit lanes of one number, so one addition serves every unit.
_LANES: Final[list[object]] = [
    sum([weight << 16 * lane for lane, weight in enumerate(row)]) for row in _ROWS
]
_ZERO: Final = 1 << 15
_ALL_ZERO: Final[object] = sum([_ZERO << 16 * lane for lane in range(len(_OUTPUT))])


def worth_of(features: list[int]) -> int:
    total: Any = _ALL_ZERO
    for feature in features:
        total += _LANES[feature]
    lanes: bytes = total.to_bytes(2 * len(_OUTPUT), "little")
    worth = 0
    for lane in range(len(_OUTPUT)):
        unit = (lanes[2 * lane] | lanes[2 * lane + 1] << 8) - _ZERO
        if unit > 0 or lane == 0:
            worth += unit * _OUTPUT[lane]
    return worth
