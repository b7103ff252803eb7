# Compiled with mypyc.
"""All of a table's luck, drawn from its secret.

Stored replays depend on every byte of this scheme, so it never changes. It uses
only BLAKE2b, which makes it the same on every Python version and leaves the
cards a bot has seen no clue to the others.
"""

from collections.abc import Callable
from hashlib import blake2b
from typing import Final

from mypy_extensions import mypyc_attr

SECRET_BYTES: Final = 16
_DRAW_RANGE: Final = 1 << 16


def secret_from(seed: int | bytes) -> bytes:
    """Bytes are a secret already. A number stands for one, for games that must repeat."""
    if isinstance(seed, bytes):
        return seed
    return blake2b(b"seed %d" % seed, digest_size=SECRET_BYTES).digest()


@mypyc_attr(serializable=True)
class Chance:
    """Unbiased choices that follow from a secret, a purpose and a number.

    Each purpose and number has its own stream. Make a new one for each use, such
    as `Chance(secret, "deck", round)`: a state then carries only counters, and
    round 3 is dealt alike however rounds 1 and 2 were played.
    """

    def __init__(self, secret: bytes, purpose: str, number: int = 0) -> None:
        self._prefix = secret + f"|{purpose}|{number}|".encode()
        self._blocks = 0
        self._block = b""
        self._used = 0

    def below(self, bound: int) -> int:
        """A whole number from 0 up to but not including `bound`, which is 1 or more."""
        if not 0 < bound <= _DRAW_RANGE:
            return self._below_any(bound)
        while True:
            if self._used == len(self._block):
                self._block = blake2b(self._prefix + str(self._blocks).encode()).digest()
                self._blocks += 1
                self._used = 0
            draw = self._block[self._used] << 8 | self._block[self._used + 1]
            self._used += 2
            if draw + bound <= _DRAW_RANGE or draw < _DRAW_RANGE - _DRAW_RANGE % bound:
                return draw % bound

    def _below_any(self, bound: int) -> int:
        if bound < 1:
            raise ValueError(f"no whole number from 0 is below {bound}")
        while True:
            draw = self.below(-(-bound // _DRAW_RANGE)) * _DRAW_RANGE + self.below(_DRAW_RANGE)
            if draw < bound:
                return draw

    def shuffle(self, items: list[int]) -> None:
        for last in range(len(items) - 1, 0, -1):
            other = self.below(last + 1)
            items[last], items[other] = items[other], items[last]

    def swapping(self, hidden: list[int]) -> Callable[[list[int]], list[int]]:
        """For a disguise: in any list, each hidden card gives way to the same one of the others."""
        shuffled = hidden.copy()
        self.shuffle(shuffled)
        stand_in = dict(zip(hidden, shuffled, strict=True))
        return lambda cards: [stand_in.get(card, card) for card in cards]
