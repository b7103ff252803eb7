# Compiled with mypyc.
"""One hand's cards and record. Once it has ended it never changes, so tables can share it."""

from __future__ import annotations

from typing import Final

from mypy_extensions import mypyc_attr

from cardarena.games.holdem.betting import Betting

FOLD: Final = 0
CHECK: Final = 1
CALL: Final = 2
RAISE: Final = 3
KINDS: Final = ["fold", "check", "call", "raise"]

BOARD_SIZES: Final = [0, 3, 4, 5]
"""By street."""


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
class Stage:
    """How things stood as shared cards were about to be dealt."""

    def __init__(self, live: int, committed: list[int], holes: list[list[int]]) -> None:
        self.live = live
        self.committed = committed
        self.holes = holes


@mypyc_attr(acyclic=True, serializable=True)
class Hand:
    def __init__(self, betting: Betting, dealt: list[list[int]], runout: list[int]) -> None:
        self.betting = betting
        # By seat. To change a seat's cards, replace its list in `holes`.
        self.dealt = dealt
        self.holes = dealt.copy()
        # All five shared cards, dealt or not.
        self.runout = runout
        self.plays: list[Play] = []
        self.stages: list[Stage] = []
        # These three are filled in as it ends: a mask of seats, then chips and strengths by seat.
        self.shown = 0
        self.taken: list[int] = []
        self.strengths: list[int] = []

    def copy(self) -> Hand:
        if self.taken:
            return self
        twin = Hand(self.betting.copy(), self.dealt, self.runout)
        twin.holes, twin.plays = self.holes.copy(), self.plays.copy()
        twin.stages = self.stages.copy()
        return twin

    def board(self) -> list[int]:
        return self.runout[: BOARD_SIZES[self.betting.street]]

    def won(self, seat: int) -> int:
        return self.taken[seat] - self.betting.committed[seat]

    def starting_stacks(self) -> list[int]:
        betting = self.betting
        return [betting.stacks[seat] + betting.committed[seat] for seat in range(betting.seats)]
