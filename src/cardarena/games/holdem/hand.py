# Compiled with mypyc.
"""One hand's cards and record. Once it has ended it never changes, so tables can share it."""

from __future__ import annotations

from typing import Final

from mypy_extensions import mypyc_attr

from cardarena.games.holdem.betting import RIVER, STREETS, Betting

FOLD: Final = 0
CHECK: Final = 1
CALL: Final = 2
RAISE: Final = 3
KINDS: Final = ["fold", "check", "call", "raise"]

BOARD_SIZES: Final = [0, 3, 4, 5]
"""By street. Each further street of a variant's adds one card."""
STREET_NAMES: Final = STREETS[: RIVER + 1] + [f"run{n}" for n in range(1, 48)] + ["over"]


def board_size(street: int) -> int:
    return street + 2 if street else 0


@mypyc_attr(acyclic=True, serializable=True)
class Play:
    def __init__(self, seat: int, street: int, kind: int, bet: int) -> None:
        self.seat = seat
        self.street = street
        self.kind = kind
        # The seat's whole bet in that round, afterwards.
        self.bet = bet
        # As part of a view, once one has needed it.
        self.packed = b""


@mypyc_attr(acyclic=True, serializable=True)
class Hand:
    def __init__(self, betting: Betting, dealt: list[list[int]], runout: list[int]) -> None:
        self.betting = betting
        # By seat. To change a seat's cards, replace its list in `holes`.
        self.dealt = dealt
        self.holes = dealt.copy()
        # All five shared cards, dealt or not.
        self.runout = runout
        # What a variant has taken from the deck since. Like `runout`, it is replaced to add one.
        self.drawn: list[int] = []
        self.plays: list[Play] = []
        # For `ended` alone: how it stood before each deal of shared cards.
        self.stages: list[Hand] = []
        # These three are filled in as it ends: a mask of seats, then chips and strengths by seat.
        self.shown = 0
        self.taken: list[int] = []
        self.strengths: list[int] = []

    def copy(self) -> Hand:
        if self.taken:
            return self
        twin = Hand(self.betting.copy(), self.dealt, self.runout)
        twin.holes, twin.plays = self.holes.copy(), self.plays.copy()
        twin.drawn = self.drawn
        return twin

    def board(self) -> list[int]:
        return self.runout[: board_size(self.betting.street)]

    def won(self, seat: int) -> int:
        return self.taken[seat] - self.betting.committed[seat]

    def starting_stacks(self) -> list[int]:
        betting = self.betting
        return [betting.stacks[seat] + betting.committed[seat] for seat in range(betting.seats)]
