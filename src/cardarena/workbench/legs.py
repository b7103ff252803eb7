"""Plays legs on this machine's cores, under the same referee as the ladder's."""

import sys
from collections import Counter
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import NamedTuple

from cardarena.errors import GameFault
from cardarena.match.driver import MatchTerms, Outcome, play_leg
from cardarena.match.plan import Leg
from cardarena.sdk.bot.source import BotSource, HouseSource
from cardarena.sdk.process.jobs import Job, Jobs, OnProgress, running_jobs
from cardarena.sdk.process.players import check_loads, player_for, shared_launch
from cardarena.text import counted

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


def play_locally(
    assignments: Iterable[Assignment],
    bots: Iterable[BotSource],
    jobs: int,
    on_tables: OnProgress,
    debug: bool = False,
) -> Generator[Outcome, None, None]:
    """`play_legs`, on jobs of its own. House bots remember nothing, so any job may play them."""
    anywhere = all(isinstance(bot, HouseSource) for bot in bots)
    with local_jobs(jobs, debug=debug) as running:
        yield from play_legs(running, assignments, on_tables, anywhere=anywhere)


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
