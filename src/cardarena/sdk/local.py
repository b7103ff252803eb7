"""Play on this machine, under the same referee as the ladder's."""

import math
import sys
from collections import Counter
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from cardarena.errors import BadInput, GameFault
from cardarena.kit.game import Game
from cardarena.match.driver import MatchTerms, Outcome, play_leg
from cardarena.match.plan import Leg, derived_secret, plan_match
from cardarena.sdk.jobs import Job, Jobs, OnProgress, core_count, running_jobs
from cardarena.sdk.players import Launch, check_loads, launch_for_debugging, launch_here, player_for
from cardarena.sdk.source import BotSource, HouseSource
from cardarena.text import counted
from cardarena.v1.play_pb2 import Clock

_DEALS_A_LEG = range(8, 251)
_LEGS_WANTED = 12
_HOPELESS_VOIDS = 20


def unwatched(finished: int) -> None:
    """For when nobody wants to hear of progress."""


@dataclass(frozen=True)
class Assignment:
    """One leg. Legs that share deals must be handed out in a row, with `repeat` counting up."""

    terms: MatchTerms
    leg: Leg
    lineup: tuple[BotSource, ...]
    repeat: int = 0
    last_of: BotSource | None = None
    """A bot that plays no more, and whose process can end."""

    def run(self, job: Job, on_tables: OnProgress) -> Outcome:
        outcome = play_leg(
            self.terms,
            self.leg,
            job.players(self.lineup, self.terms.game.name, self.repeat),
            after_step=lambda step: on_tables(len(step.results)) if step.results else None,
        )
        if self.last_of is not None:
            job.dismiss(self.last_of)
        return outcome


@dataclass(frozen=True)
class LocalMatch:
    """The result follows from these fields, whatever the number of jobs."""

    game: Game[Any, Any]
    bots: Sequence[BotSource]
    tables: int
    secret: bytes
    clock: Clock | None
    most_at_once: int = 0
    """The most tables in a leg, or 0 for no limit."""

    def play(
        self, *, jobs: int | None = None, debug: bool = False, on_tables: OnProgress = unwatched
    ) -> Generator[Outcome, None, None]:
        """Each leg's outcome. `debug` uses one job and lends Python bots the terminal."""
        seats = self.game.seats
        if not self.game.solo and len(self.bots) != seats:
            raise BadInput(f"{self.game} needs {seats} bots, not {len(self.bots)}")
        deals = math.ceil(self.tables / seats)
        wanted = math.ceil(deals * seats / _LEGS_WANTED)
        size = min(max(wanted, _DEALS_A_LEG[0]), _DEALS_A_LEG[-1], self.most_at_once or deals)
        legs = math.ceil(deals / size) * min(seats, self.tables)
        assignments = (
            assignment
            for first in range(0, self.tables, size * seats)
            for assignment in self.rotations(self.bots, first, size)
        )
        with local_jobs(1 if debug else min(jobs or core_count(), legs), debug=debug) as running:
            yield from play_legs(running, assignments, on_tables, anywhere=all_house(self.bots))

    def rotations(self, lineup: Sequence[BotSource], first: int, deals: int) -> list[Assignment]:
        """The legs that play these deals from each seat, as the tables from `first` on."""
        secret = derived_secret(self.secret, f"from table {first}")
        count = min(deals * self.game.seats, self.tables - first)
        assignments = []
        for repeat, leg in enumerate(
            plan_match(self.game, len(lineup), count, secret, rotate=True)
        ):
            for plan in leg:
                plan.table += first
                plan.deal += first // self.game.seats
            leg_secret = derived_secret(secret, f"leg {repeat}")
            terms = MatchTerms("local", self.game, self.clock, leg_secret, trusted=True)
            assignments.append(Assignment(terms, leg, tuple(lineup), repeat))
        return assignments


def all_house(bots: Iterable[BotSource]) -> bool:
    """House bots remember nothing, so it does not matter which job plays a leg of theirs."""
    return all(isinstance(bot, HouseSource) for bot in bots)


@contextmanager
def shared_launch(*, debug: bool = False) -> Iterator[Launch]:
    """Its bots share a folder, so that they print each traceback once and keep to one budget."""
    with TemporaryDirectory(prefix="cardarena-") as folder:
        yield partial(launch_for_debugging if debug else launch_here, reported=folder)


@contextmanager
def local_jobs(count: int, *, debug: bool = False) -> Iterator[Jobs]:
    with shared_launch(debug=debug) as launch, running_jobs(count, launch) as jobs:
        yield jobs


def mostly_abandoned(outcome: Outcome) -> bool:
    """Playing on would then finish only the tables that ask little of the bot: no fair sample."""
    return sum(void.abandoned for void in outcome.voids) > len(outcome.tables)


def play_legs(
    jobs: Jobs, assignments: Iterable[Assignment], on_tables: OnProgress, *, anywhere: bool = False
) -> Generator[Outcome, None, None]:
    """Outcomes in the order given, ending early with a leg that was mostly abandoned.

    Prints where the game's own code failed, and raises GameFault if it always does.
    """
    reasons, finished = Counter[str](), 0
    try:
        for outcome in jobs.run(assignments, on_tables, anywhere=anywhere):
            finished += len(outcome.tables)
            for void in outcome.voids:
                if not void.abandoned:
                    print("" if reasons else void.traceback, end="", file=sys.stderr)
                    reasons[void.reason] += 1
            if not finished and reasons.total() >= _HOPELESS_VOIDS:
                break
            yield outcome
            if mostly_abandoned(outcome):
                break
    finally:
        for reason, count in reasons.most_common(5) if finished else ():
            print(
                f"The game failed at {counted(count, 'table')}, now void: {reason}", file=sys.stderr
            )
    if reasons and not finished:
        raise GameFault(f"the game failed at every table: {reasons.most_common()[0][0]}")


class Needs(NamedTuple):
    """What some bots ask of a match. Each is 0 if none states it."""

    most_at_once: int = 0
    seconds_a_turn: float = 0.0


def needs_of(bots: Iterable[BotSource], game: str) -> Needs:
    """Also checks that each bot loads."""
    readies = []
    for bot in dict.fromkeys(bots):
        with closing(player_for(bot, game)) as player:
            readies.append(check_loads(player))
    return Needs(
        min(filter(None, (ready.max_tables for ready in readies)), default=0),
        max(ready.seconds_a_turn for ready in readies),
    )
