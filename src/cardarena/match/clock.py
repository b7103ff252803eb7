"""One entrant's time in one match."""

from cardarena.match.spec import seconds
from cardarena.v1.play_pb2 import Clock

WALL_SLACK = 6
"""A hosted bot is charged its CPU time. A second clock runs on the wall with this many times
the allowance, so that a busy host does not time it out, and it cannot sleep for ever."""


class Bank:
    """Saved time never passes the opening bank, so a bot that stalls late holds nobody long."""

    def __init__(self, clock: Clock) -> None:
        self._opening_seconds = seconds(clock.bank)
        self._increment_seconds = seconds(clock.increment)
        self._saved_seconds = self._opening_seconds

    def allowance(self, turns: int) -> float:
        """The seconds that a batch of this many turns may take."""
        return self._saved_seconds + self._increment_seconds * turns

    def charge(self, turns: int, spent_seconds: float) -> bool:
        """Pay for a batch, and say whether there was enough."""
        left = self.allowance(turns) - max(0.0, spent_seconds)
        if left < 0:
            return False
        self._saved_seconds = min(left, self._opening_seconds)
        return True
