"""Two bots on paired deals, until a sequential test knows which is better.

Each deal is played twice. The bots split the seats between them, then change
sides, so the cards, the seating and each seat's random numbers all cancel out.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from cardarena.kit.game import Game, RankBy
from cardarena.match.plan import derived_secret, plan_match
from cardarena.match.spec import spec_of
from cardarena.match.table import final_places
from cardarena.sdk.jobs import Assignment, core_count
from cardarena.sdk.local import most_tables_at_once, play_here
from cardarena.sdk.report import forfeit_reason, scores_counted
from cardarena.sdk.sequential import Estimate, Lead, ScoreTest, SequentialTest, Verdict
from cardarena.sdk.source import BotSource
from cardarena.v1.engine_pb2 import Setup, TableResult
from cardarena.v1.play_pb2 import Clock

DEALS_A_LOOK = 24
GAIN_ELO = 20
_NEW, _OLD = 0, 1


@dataclass(frozen=True)
class DuelResult:
    verdict: Verdict
    tables: int
    estimate: Estimate
    """How much stronger the new bot is, on the ladder's scale."""
    faults: tuple[Counter[str], Counter[str]]
    """The reasons for the new bot's forfeits, then the old one's."""
    gain: float | None
    """That was sought. None if the duel ended before it was chosen."""
    lead: Lead | None = None
    """How much more the new bot scores at a table, if that decided the duel."""


@dataclass(frozen=True)
class Duel:
    """The result follows from these fields, whatever the number of jobs."""

    game: Game[Any, Any]
    new: BotSource
    old: BotSource
    gain: float | None
    """The smallest to detect: in Elo, or by score in the game's unit."""
    max_tables: int
    secret: bytes
    clock: Clock | None
    rank_by: RankBy | None = None

    def play(
        self, *, jobs: int | None = None, on_tables: Callable[[int], None] = lambda finished: None
    ) -> DuelResult:
        limit = most_tables_at_once([self.new, self.old], self.game.name)
        assignments = self._assignments(min(limit or DEALS_A_LOOK, DEALS_A_LOOK))
        # Each bot runs once for each seat, so no process sees both halves of a deal.
        bots = [self.new] * self.game.seats + [self.old] * self.game.seats
        by_score = self.game.ranked_by(self.rank_by) == "score"
        gain_elo = GAIN_ELO if by_score or self.gain is None else self.gain
        places, scores, tables = SequentialTest(gain_elo), ScoreTest(self.gain), 0
        test = scores if by_score else places
        faults = Counter[str](), Counter[str]()
        legs = play_here(bots, assignments, jobs=jobs or core_count(), on_tables=on_tables)
        with closing(legs):
            for first, second in zip(legs, legs, strict=True):
                mirrors = {table.plan.table: table for table in second.tables}
                # In the order dealt: the order of finishing depends on the results.
                for table in sorted(first.tables, key=lambda table: table.plan.table):
                    if table.plan.table not in mirrors:  # The game failed there.
                        continue
                    pair = table, mirrors[table.plan.table]
                    places.add(self._share(pair))
                    if by_score:
                        scores.add(self._lead(pair))
                    self._count_faults(pair, faults)
                    tables += 2
                if test.verdict != "undecided":
                    break
        gain, lead = (scores.gain, scores.estimate) if by_score else (gain_elo, None)
        return DuelResult(test.verdict, tables, places.estimate, faults, gain, lead)

    def _assignments(self, deals_a_leg: int) -> Iterator[Assignment]:
        seats, deals = self.game.seats, self.max_tables // 2
        for first in range(0, deals, deals_a_leg):
            secret = derived_secret(self.secret, f"from deal {first}")
            count = min(deals_a_leg, deals - first)
            (leg,) = plan_match(self.game, seats, count, secret, rotate=False)
            for plan in leg:
                plan.table = plan.deal = first + plan.table
            setup = Setup(match="duel", game=spec_of(self.game), clock=self.clock, tables=leg)
            for half in (0, 1):
                lineup = tuple(_side(each, half) * seats + each for each in range(seats))
                yield Assignment(setup, lineup, secret, repeat=0)

    def _share(self, pair: tuple[TableResult, TableResult]) -> float:
        """How often the new bot finished ahead of the old on this deal, a tie counting half."""
        if self.game.solo:
            forfeited = [half for half, table in enumerate(pair) if table.forfeits]
            new, old = final_places(self.game, [table.scores[0] for table in pair], forfeited)
            meetings = [(new, old)]
        else:
            meetings = []
            for half, table in enumerate(pair):
                places: tuple[list[int], list[int]] = [], []
                for entrant, place in zip(table.plan.seating, table.places, strict=True):
                    places[_side(entrant, half)].append(place)
                meetings += [(new, old) for new in places[_NEW] for old in places[_OLD]]
        return sum((new < old) + (new == old) / 2 for new, old in meetings) / len(meetings)

    def _lead(self, pair: tuple[TableResult, TableResult]) -> float:
        scores: tuple[list[float], list[float]] = [], []
        for half, table in enumerate(pair):
            for entrant, score in zip(
                table.plan.seating, scores_counted(self.game, table), strict=True
            ):
                scores[_side(entrant, half)].append(score)
        return fmean(scores[_NEW]) - fmean(scores[_OLD])

    def _count_faults(
        self, pair: tuple[TableResult, TableResult], faults: tuple[Counter[str], Counter[str]]
    ) -> None:
        for half, table in enumerate(pair):
            for forfeit in table.forfeits:
                side = _side(table.plan.seating[forfeit.position], half)
                faults[side][forfeit_reason(forfeit)] += 1


def _side(entrant: int, half: int) -> int:
    """Which bot plays for this entrant in the first or second half of a pair."""
    return (entrant + half) % 2
