# Compiled with mypyc.
"""One entrant's time in one leg."""

from typing import Final

from cardarena.match.batches import UNTIMED, Question
from cardarena.match.spec import seconds
from cardarena.v1.play_pb2 import Clock

WALL_SLACK: Final = 6
"""A hosted bot is charged its CPU time. A second clock runs on the wall with this many times
the allowance, so that a busy host does not time it out, and it cannot sleep for ever."""


class Timer:
    """This one never runs out."""

    def allowance(self, turns: list[Question]) -> float:
        """The seconds that this batch may take."""
        return UNTIMED

    def charge(self, turns: list[Question], spent_seconds: float) -> bool:
        """Pay for a batch, and say whether there was enough."""
        return True

    def left_at(self, table: int) -> float:
        """On the table's own clock, if it has one. Below 0, that table is forfeit."""
        return UNTIMED


class Bank(Timer):
    """Saved time never passes the opening bank, so a bot that stalls late holds nobody long."""

    def __init__(self, opening_seconds: float, increment_seconds: float) -> None:
        self._opening_seconds = self._saved_seconds = opening_seconds
        self._increment_seconds = increment_seconds

    def allowance(self, turns: list[Question]) -> float:
        return self._saved_seconds + self._increment_seconds * len(turns)

    def charge(self, turns: list[Question], spent_seconds: float) -> bool:
        left = self.allowance(turns) - max(0.0, spent_seconds)
        self._saved_seconds = min(max(left, 0.0), self._opening_seconds)
        return left >= 0


class TableClocks(Timer):
    """A batch's time is divided evenly among its tables, so no bot can shift it between them."""

    def __init__(self, seconds_each: float) -> None:
        self._seconds_each = seconds_each
        self._left: dict[int, float] = {}

    def allowance(self, turns: list[Question]) -> float:
        """Until all its tables have run out, and a clock more: a bot that is only late loses
        those tables, and one that hangs loses all."""
        most = max([self.left_at(turn.table) for turn in turns])
        return len(turns) * most + self._seconds_each

    def charge(self, turns: list[Question], spent_seconds: float) -> bool:
        share = max(0.0, spent_seconds) / len(turns)
        for turn in turns:
            self._left[turn.table] = self.left_at(turn.table) - share
        return True

    def left_at(self, table: int) -> float:
        return self._left.get(table, self._seconds_each)


def timer_for(clock: Clock | None, slack: float = 1.0) -> Timer:
    if clock is None:
        return Timer()
    if clock.HasField("table"):
        return TableClocks(seconds(clock.table) * slack)
    return Bank(seconds(clock.bank) * slack, seconds(clock.increment) * slack)
