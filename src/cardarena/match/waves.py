# Compiled with mypyc.
"""Keeps a match within a budget of wall-clock time, by choosing how many tables are open.

A table is dealt before anyone has seen it, and then always plays to its end and counts. So
stopping early favours no short table, and no bot can choose which deals count.
"""

import time
from collections.abc import Callable

from cardarena.match.referee import Step


class Waves:
    """For one leg. The wave starts at one table and doubles, as far as the pace so far allows.

    `turns_a_table` is a guess, or 0 to learn it from the first table. Bots that answer within
    `quick_seconds` are asked one at a time, as fuller batches then save more than thinking at once.
    """

    def __init__(
        self,
        seconds: float,
        turns_a_table: float,
        widest: int,
        stopping: Callable[[], bool] = lambda: False,
        clock: Callable[[], float] = time.monotonic,
        quick_seconds: float = 0.0,
    ) -> None:
        self.quick_seconds = quick_seconds
        self._seconds, self._guessed_turns, self._widest = seconds, turns_a_table, widest
        self._stopping, self._clock = stopping, clock
        self._turns = self._finished_tables = self._finished_turns = 0
        self._wave = 1
        self._heard: set[int] = set()

    def begin(self, entrants: int) -> int:
        """The first wave. Time counts from now, when the bots have started."""
        self._began = self._clock()
        self._entrants = entrants
        return self._wave

    def after(self, answered: Step) -> int:
        """The next wave, once this step's asks have their replies."""
        self._count(answered)
        spent = self._clock() - self._began
        if spent >= self._seconds or self._stopping():
            return 0
        seen = self._finished_turns / (self._finished_tables or 1)
        turns_a_table = max(self._guessed_turns, seen)
        # Only once everyone has answered again, so that the pace includes the slowest. One
        # that has forfeited is never asked, so a finished table will do instead.
        if turns_a_table and (len(self._heard) == self._entrants or answered.results):
            self._heard.clear()
            table_seconds = max(spent, 1e-9) / self._turns * turns_a_table
            affordable = int((self._seconds - spent) / table_seconds)
            self._wave = max(1, min(2 * self._wave, affordable, self._widest))
        return self._wave

    def _count(self, step: Step) -> None:
        for ask in step.asks:
            self._heard.add(ask.entrant)
            self._turns += len(ask.turns)
        for result in step.results:
            self._finished_tables += 1
            self._finished_turns += sum(len(board.actions) for board in result.boards)
