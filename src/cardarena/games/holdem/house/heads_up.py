"""The betting of a heads-up no-limit hand, in the few numbers that a solver needs.

An action is the total that its seat has put in afterwards, so a fold is less than the level.
"""

from bisect import bisect
from collections.abc import Sequence
from typing import NamedTuple

from cardarena.games.holdem.betting import PREFLOP, RIVER

BIG_BLIND, BUTTON = 0, 1
SHOWDOWN = RIVER + 1
_NEARLY_ALL_IN = 0.6

Line = tuple[int, ...]
"""A hand's actions so far."""


class Position(NamedTuple):
    stack: int
    """The shorter one, as the hand began."""
    big_blind: int
    own: int
    level: int
    """What the seat to act has put in, and what its rival has."""
    seat: int = BUTTON
    street: int = PREFLOP
    raises: int = 0
    opened: bool = False
    """Whether the rival has acted in this street, so that a call ends it."""

    def after(self, *line: int) -> "Position":
        stack, big_blind, own, level, seat, street, raises, opened = self
        for total in line:
            if total == level and opened:
                street = SHOWDOWN if level == stack else street + 1
                own, seat, raises, opened = level, BIG_BLIND, 0, False
            else:
                own, level, seat, opened = level, total, 1 - seat, True
                raises += level > own
        return Position(stack, big_blind, own, level, seat, street, raises, opened)

    def size_of(self, total: int) -> float:
        """As a share of the pot after a call."""
        return (total - self.level) / (2 * self.level)

    def raised(self, size: float) -> int:
        least = max(self.level - self.own, self.big_blind)
        total = self.level + max(round(2 * size * self.level), least)
        return total if total < _NEARLY_ALL_IN * self.stack else self.stack

    def choices(self, sizes: Sequence[Sequence[float]]) -> list[int]:
        """Any fold, a call, raises and all in. `sizes` goes by the raises so far."""
        raises = map(self.raised, sizes[self.raises] if self.raises < len(sizes) else ())
        return sorted({self.own, self.level, *raises, self.stack})


def read_as(size: float, known: Sequence[float]) -> dict[int, float]:
    """The chance that an action is taken for each of the known sizes, which rise, by its index.

    A raise between two of them is shared by Ganzfried and Sandholm's pseudo-harmonic rule.
    """
    alike = [at for at, each in enumerate(known) if (each > 0 if size else each == 0)]
    above = bisect(alike, size, key=known.__getitem__)
    if above in (0, len(alike)):
        return dict.fromkeys(alike[-1:] if above else alike[:1], 1.0)
    low, high = known[alike[above - 1]], known[alike[above]]
    lower = (high - size) * (1 + low) / ((high - low) * (1 + size))
    return {alike[above - 1]: lower, alike[above]: 1 - lower}
