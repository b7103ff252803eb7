# Compiled with mypyc.
"""Holds back a forced answer for as long as that bot takes to choose one.

A rival that times its own turns could otherwise tell a forced pass from a chosen one. The wait
is on nobody's clock, and uses no CPU.
"""

import time
from random import SystemRandom
from typing import Final

from cardarena.match.batches import Ask, Reply

_MOST_TURNS: Final = 8
"""The time of a larger batch says little of any one turn."""
_TIMES_KEPT: Final = 32
_SHORTEST_SLEEP_SECONDS: Final = 0.00005
_LATEST_WAKING_SECONDS: Final = 0.0002
_HELD_FOR_A_SECOND_SPENT: Final = 4.0
"""At most, so that one long thought cannot stall a whole match."""
_DICE: Final = SystemRandom()


class Holder:
    """For one entrant in one leg."""

    def __init__(self) -> None:
        # Of its latest batches that held a choice: the seconds, the choices, and a lone answer.
        self._times: list[tuple[float, int, str]] = []
        self._quickest_seconds = float("inf")
        # Of its latest batches that held none, and what nine in ten of those came within.
        self._forced_times: list[float] = []
        self._delivery_seconds = 0.0
        self._credit_seconds = 0.0

    def seconds_to_hold(self, ask: Ask, reply: Reply, took: float) -> float:
        if len(ask.turns) > _MOST_TURNS or reply.fault is not None:
            return 0.0
        self._quickest_seconds = min(self._quickest_seconds, took)
        forced = [turn.legal[0] for turn in ask.turns if len(turn.legal) == 1]
        choices = len(ask.turns) - len(forced)
        if choices:
            lone = reply.choices[0].action if len(reply.choices) == 1 else ""
            self._times.append((took, choices, lone))
            if len(self._times) > _TIMES_KEPT:
                self._times.pop(0)
            self._credit_seconds += _HELD_FOR_A_SECOND_SPENT * took
        else:
            self._forced_times = [*self._forced_times[1 - _TIMES_KEPT :], took]
            ranked = sorted(self._forced_times)
            self._delivery_seconds = ranked[9 * (len(ranked) - 1) // 10]
        if not forced or not self._is_slow(len(ask.turns)):
            return 0.0
        seconds = 0.0 if choices else self._quickest_seconds - took
        for action in forced:
            seconds += self._drawn_seconds(action)
        seconds = max(0.0, min(seconds, self._credit_seconds, ask.time_left))
        self._credit_seconds -= seconds
        return seconds

    def _is_slow(self, turns: int) -> bool:
        """Whether a quarter of its choices would stand out in a batch of this many.

        A network's own unevenness shows in forced answers too, so that tells nothing.
        """
        slow, usual = 0, max(self._quickest_seconds, self._delivery_seconds)
        for took, choices, _ in self._times:
            slow += took - usual > _SHORTEST_SLEEP_SECONDS * choices * turns
        return 4 * slow > len(self._times)

    def _drawn_seconds(self, action: str) -> float:
        """From when it chose this very action, if it has lately."""
        alike = [each for each in self._times if each[2] == action]
        took, choices, _ = _DICE.choice(alike or self._times)
        return (took - self._quickest_seconds) / choices


class Holding:
    def __init__(self, watched: list[bool]) -> None:
        """By entrant, whether a bot that could time it takes part."""
        self._holders = [Holder() if each else None for each in watched]
        self._oversleep_seconds = 0.0

    def hold(self, asks: list[Ask], replies: list[Reply], began: float) -> None:
        """For a step that was asked at `began`, and has just been answered."""
        until = now = time.perf_counter()
        for at, ask in enumerate(asks):
            holder = self._holders[ask.entrant]
            if holder is not None:
                took = now - began if len(asks) == 1 else replies[at].spent_seconds
                if seconds := holder.seconds_to_hold(ask, replies[at], took):
                    until = max(until, began + took + seconds)
        if until > now + self._oversleep_seconds:
            # Waking is always a little late, and that too would mark a forced answer.
            time.sleep(until - now - self._oversleep_seconds)
            late = min(time.perf_counter() - until, _LATEST_WAKING_SECONDS)
            self._oversleep_seconds = max(0.0, self._oversleep_seconds + late / 4)
