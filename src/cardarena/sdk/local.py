"""A match on this machine, under the same referee as the ladder's."""

import math
import sys
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from tempfile import TemporaryDirectory
from typing import Any

from cardarena.errors import BadInput, GameFault
from cardarena.kit.game import Game
from cardarena.match.driver import Outcome
from cardarena.match.plan import derived_secret, plan_match
from cardarena.match.spec import spec_of
from cardarena.sdk.jobs import Assignment, core_count, play_assignments
from cardarena.sdk.players import check_loads, launch_for_debugging, launch_here, player_for
from cardarena.sdk.source import BotSource
from cardarena.text import counted
from cardarena.v1.engine_pb2 import Setup
from cardarena.v1.play_pb2 import Clock

_DEALS_A_LEG = range(8, 251)
_LEGS_WANTED = 12
_HOPELESS_VOIDS = 20


@dataclass(frozen=True)
class LocalMatch:
    """The result follows from these fields, whatever the number of jobs."""

    game: Game[Any, Any]
    bots: Sequence[BotSource]
    tables: int
    secret: bytes
    clock: Clock | None

    def play(
        self,
        *,
        jobs: int | None = None,
        debug: bool = False,
        on_tables: Callable[[int], None] = lambda finished: None,
    ) -> Generator[Outcome, None, None]:
        """Each leg's outcome. `debug` uses one job and lends Python bots the terminal."""
        if not self.game.solo and len(self.bots) != self.game.seats:
            raise BadInput(f"{self.game} needs {self.game.seats} bots, not {len(self.bots)}")
        deals = math.ceil(self.tables / self.game.seats)
        deals_a_leg = self._deals_a_leg(deals, debug=debug)
        legs = math.ceil(deals / deals_a_leg) * min(self.game.seats, self.tables)
        return play_here(
            self.bots,
            self._assignments(deals_a_leg),
            jobs=1 if debug else min(jobs or core_count(), legs),
            debug=debug,
            on_tables=on_tables,
        )

    def _deals_a_leg(self, deals: int, *, debug: bool) -> int:
        wanted = math.ceil(deals * self.game.seats / _LEGS_WANTED)
        size = min(max(wanted, _DEALS_A_LEG[0]), _DEALS_A_LEG[-1])
        # A breakpoint at import would stop a trial load that nobody can see.
        return size if debug else min(size, most_tables_at_once(self.bots, self.game.name) or size)

    def _assignments(self, deals_a_leg: int) -> Iterator[Assignment]:
        step = deals_a_leg * self.game.seats
        for first in range(0, self.tables, step):
            secret = derived_secret(self.secret, f"from table {first}")
            count = min(step, self.tables - first)
            legs = plan_match(self.game, len(self.bots), count, secret, rotate=True)
            for repeat, leg in enumerate(legs):
                for plan in leg:
                    plan.table += first
                    plan.deal += first // self.game.seats
                setup = Setup(match="local", game=spec_of(self.game), clock=self.clock, tables=leg)
                lineup = tuple(range(len(self.bots)))
                yield Assignment(setup, lineup, derived_secret(secret, f"leg {repeat}"), repeat)


def play_here(
    bots: Sequence[BotSource],
    assignments: Iterable[Assignment],
    *,
    jobs: int,
    on_tables: Callable[[int], None],
    debug: bool = False,
) -> Generator[Outcome, None, None]:
    """`play_assignments`, with each traceback printed once however many processes meet it."""
    with TemporaryDirectory(prefix="cardarena-") as folder:
        start = launch_for_debugging if debug else launch_here
        launch = partial(start, reported=folder)
        legs = play_assignments(bots, assignments, jobs=jobs, launch=launch, on_tables=on_tables)
        with closing(legs):
            yield from _telling_of_voids(legs)


def _telling_of_voids(legs: Iterator[Outcome]) -> Iterator[Outcome]:
    """Prints where the game's own code failed. Raises GameFault if it always does."""
    reasons, finished = Counter[str](), 0
    try:
        for outcome in legs:
            finished += len(outcome.tables)
            for void in outcome.voids:
                if not reasons:
                    print(void.traceback, end="", file=sys.stderr)
                reasons[void.reason] += 1
            if not finished and reasons.total() >= _HOPELESS_VOIDS:
                break
            yield outcome
    finally:
        for reason, count in reasons.most_common(5) if finished else ():
            print(
                f"The game failed at {counted(count, 'table')}, now void: {reason}", file=sys.stderr
            )
    if reasons and not finished:
        raise GameFault(f"the game failed at every table: {reasons.most_common()[0][0]}")


def most_tables_at_once(bots: Sequence[BotSource], game: str) -> int:
    """Checks that each bot loads, and gives the smallest limit that any states, or 0."""
    limits = []
    for bot in dict.fromkeys(bots):
        with closing(player_for(bot, game)) as player:
            limits.append(check_loads(player).max_tables)
    return min(filter(None, limits), default=0)
