"""Plays legs on this machine's cores, under the same referee as the ladder's."""

import sys
from collections import Counter
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from cardarena.errors import GameFault
from cardarena.match.driver import MatchTerms, Outcome, play_leg
from cardarena.match.plan import Leg
from cardarena.sdk.bot.source import BotSource, HouseSource
from cardarena.sdk.process.budget import room_for
from cardarena.sdk.process.jobs import Job, Jobs, OnProgress, running_jobs
from cardarena.sdk.process.players import check_loads, player_for, shared_launch
from cardarena.text import counted, one_line
from cardarena.workbench.saving import load_part, save_part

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
    kept_in: Path | None = None
    """A run's folder. Tables that it has are not played again."""

    def run(self, job: Job, on_tables: OnProgress) -> Outcome:
        """Where a model has a budget, in parts, each of which that can finish."""
        outcome, done = Outcome.empty(len(self.lineup)), 0
        while done < len(self.leg) and not mostly_abandoned(outcome):
            if self.kept_in and (part := load_part(self.kept_in, self.terms, self.leg[done:])):
                on_tables(len(part.tables))
            else:
                players = job.players(self.lineup, self.terms.game.name, self.repeat)
                tables, budget = room_for(len(self.leg) - done, job.shared_folder)
                if not tables:
                    outcome.spent_budget = budget
                    break
                part = play_leg(
                    self.terms,
                    self.leg[done : done + tables],
                    players,
                    after_step=lambda step: on_tables(len(step.results)) if step.results else None,
                )
                if self.kept_in:
                    save_part(self.kept_in, self.terms, self.leg[done], part, self.lineup)
            outcome.add(part)
            done += len(part.tables) + len(part.voids)
        outcome.tables.sort(key=lambda table: table.plan.table)
        if self.last_of is not None:
            job.dismiss(self.last_of)
        return outcome


@contextmanager
def local_jobs(count: int, *, debug: bool = False) -> Iterator[Jobs]:
    with shared_launch(debug=debug) as launch, running_jobs(count, launch) as jobs:
        yield jobs


def mostly_abandoned(outcome: Outcome) -> bool:
    """Playing on would then finish only the tables that ask little of the bot: no fair sample."""
    abandoned = sum(void.abandoned for void in outcome.voids)
    return abandoned > len(outcome.tables) or bool(outcome.spent_budget)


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
            if outcome.spent_budget:
                news = f"Stopping, as {outcome.spent_budget} cannot finish another table."
                print(one_line(news), file=sys.stderr)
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
    """`play_legs`, on jobs of its own. House bots remember nothing, so any job may play them.

    `debug` uses one job and lends Python bots the terminal.
    """
    first = list(islice(left := iter(assignments), 1 if debug else jobs))
    anywhere = all(isinstance(bot, HouseSource) for bot in bots)
    with local_jobs(len(first), debug=debug) as running:
        yield from play_legs(running, chain(first, left), on_tables, anywhere=anywhere)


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
