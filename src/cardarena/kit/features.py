# Compiled with mypyc.
"""The pieces from which each game's `encoding.py` turns a view into numbers."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from struct import iter_unpack
from types import MappingProxyType
from typing import Any, Final, TypeVar

from librt.strings import BytesWriter, write_f32_le, write_i64_le
from mypy_extensions import i64

T = TypeVar("T")

NONE: Final = -1
"""In place of a choice or a seat."""


def numbered(names: Iterable[str]) -> dict[str, int]:
    return {name: at for at, name in enumerate(names)}


def pack_counts(counts: list[int]) -> i64:
    """Up to 15 counts as one number, four bits to each, so that adding two adds their counts."""
    packed: i64 = 0
    shift: i64 = 0
    for count in counts:
        packed += i64(count) << shift
        shift += 4
    return packed


def pack_tally(indexes: list[int]) -> i64:
    """How often each index occurs, as `pack_counts` gives it."""
    packed: i64 = 0
    for index in indexes:
        packed += i64(1) << 4 * i64(index)
    return packed


class Features:
    """Numbers from 0 to 1, of which zeros are mostly left out, as bytes that numpy can read.

    Each call moves on by as many places whatever it is given, so that no number moves.
    Seats are counted from the viewer's, and padded to the most that the game takes.
    The methods that take names suit a view. The rest take card numbers, and a few nanoseconds.
    """

    def __init__(self, viewer: i64 = 0, seats: i64 = 1, most_seats: i64 = 1) -> None:
        self.size: i64 = 0
        self.ones = BytesWriter()
        self.share_places = BytesWriter()
        self.shares = BytesWriter()
        self._viewer, self._seats, self._most_seats = viewer, seats, most_seats

    @property
    def values(self) -> Mapping[int, float]:
        """By position. The rest are 0."""
        places = iter_unpack("<q", self.share_places.getvalue() + self.ones.getvalue())
        shares = iter_unpack("<f", self.shares.getvalue())
        return MappingProxyType({at: next(shares, (1.0,))[0] for (at,) in places})

    def amounts(self, values: Iterable[Any], most: float = 1.0) -> None:
        for value in values:
            self.share(float(value / most))

    def counts(self, names: Iterable[Any], known: Mapping[Any, int], copies: int = 1) -> None:
        """How many there are of each known name. Any other name is left out."""
        found = Counter([known.get(name) for name in names])
        self.amounts([found[at] for at in range(len(known))], float(copies))

    def choice(self, name: Any, known: Mapping[Any, int]) -> None:
        self.one_of(known.get(name, NONE), len(known))

    def seats(self, chosen: Iterable[int]) -> None:
        self.seat_bits(sum({1 << seat for seat in chosen}))

    def around(self, by_seat: Sequence[T], absent: T) -> list[T]:
        """The viewer's entry first, then up the seats, then `absent` for each empty seat."""
        padding = [absent] * int(self._most_seats - self._seats)
        return [*by_seat[self._viewer :], *by_seat[: self._viewer], *padding]

    def seen_from(self, viewer: i64, seats: i64, most_seats: i64) -> None:
        self._viewer, self._seats, self._most_seats = viewer, seats, most_seats

    def seat_at(self, offset: i64) -> i64:
        """The seat so many up from the viewer's."""
        seat = self._viewer + offset
        return seat - self._seats if seat >= self._seats else seat

    def skip(self, size: i64) -> None:
        self.size += size

    def flag(self, on: bool) -> None:
        if on:
            write_i64_le(self.ones, self.size)
        self.size += 1

    def share(self, value: float) -> None:
        if value >= 1.0:
            write_i64_le(self.ones, self.size)
        elif value > 0.0:
            write_i64_le(self.share_places, self.size)
            write_f32_le(self.shares, value)
        self.size += 1

    def amount(self, value: i64, most: i64) -> None:
        if value > 0:
            self.share(float(value) / float(most))
        else:
            self.size += 1

    def tally(self, packed: i64, size: i64, most: i64) -> None:
        """Packed counts, as shares of `most`. Zeros before the last are kept, to spare a branch."""
        place, whole = self.size, float(most)
        self.size += size
        while packed and place < self.size:
            write_i64_le(self.share_places, place)
            write_f32_le(self.shares, float(min(packed & 15, most)) / whole)
            packed >>= 4
            place += 1

    def tally_steps(self, packed: i64, size: i64, most: i64) -> None:
        """For each count from 1 to `most`, a flag for each of `size` that reaches it."""
        for at in range(size):
            for step in range(min(packed >> 4 * at & 15, most)):
                write_i64_le(self.ones, self.size + step * size + at)
        self.size += most * size

    def amounts_around(self, by_seat: list[int], most: i64) -> None:
        for offset in range(self._seats):
            self.amount(by_seat[self.seat_at(offset)], most)
        self.size += self._most_seats - self._seats

    def one_of(self, index: i64, size: i64) -> None:
        """One of `size`, or none if `index` is outside them."""
        if 0 <= index < size:
            write_i64_le(self.ones, self.size + index)
        self.size += size

    def members(self, indexes: list[int], size: i64) -> None:
        for index in indexes:
            write_i64_le(self.ones, self.size + i64(index))
        self.size += size

    def bits(self, mask: i64, size: i64) -> None:
        place = self.size
        while mask:
            if mask & 15 == 0:
                mask >>= 4
                place += 4
                continue
            if mask & 1:
                write_i64_le(self.ones, place)
            mask >>= 1
            place += 1
        self.size += size

    def seat(self, seat: int | None, present: bool = True) -> None:
        self.seat_bits(0 if seat is None or seat == NONE or not present else 1 << i64(seat))

    def seat_bits(self, mask: i64) -> None:
        turned = (mask | mask << self._seats) >> self._viewer
        self.bits(turned & ((1 << self._seats) - 1), self._most_seats)
