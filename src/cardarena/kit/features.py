"""The pieces from which each game's `encoding.py` turns a view into numbers."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

T = TypeVar("T")


def numbered(names: Iterable[str]) -> dict[str, int]:
    return {name: at for at, name in enumerate(names)}


class Features:
    """Numbers from 0 to 1. Each call adds as many whatever the view holds, so none moves.

    Seats are counted from the viewer's, and padded to the most that the game takes.
    """

    def __init__(self, viewer: int = 0, seats: int = 1, most_seats: int = 1) -> None:
        self.size = 0
        self.values: dict[int, float] = {}
        """By position. The rest are 0."""
        self._viewer, self._seats, self._most_seats = viewer, seats, most_seats

    def amounts(self, values: Iterable[float], most: float = 1) -> None:
        for value in values:
            if value > 0:
                self.values[self.size] = min(value / most, 1.0)
            self.size += 1

    def counts(self, names: Iterable[str], known: Mapping[str, int], copies: int = 1) -> None:
        """How many there are of each known name. Any other name is left out."""
        for name in names:
            if name in known:
                at = self.size + known[name]
                self.values[at] = min(self.values.get(at, 0.0) + 1 / copies, 1.0)
        self.size += len(known)

    def choice(self, name: str, known: Mapping[str, int]) -> None:
        self.counts((name,), known)

    def seats(self, chosen: Iterable[int]) -> None:
        for seat in chosen:
            self.values[self.size + (seat - self._viewer) % self._seats] = 1.0
        self.size += self._most_seats

    def seat(self, seat: int, present: bool = True) -> None:
        self.seats((seat,) if present else ())

    def around(self, by_seat: Sequence[T], absent: T) -> list[T]:
        """The viewer's entry first, then up the seats, then `absent` for each empty seat."""
        padding = [absent] * (self._most_seats - self._seats)
        return [*by_seat[self._viewer :], *by_seat[: self._viewer], *padding]
