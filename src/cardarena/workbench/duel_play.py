"""Two bots on paired deals, until a sequential test knows which is better.

Each deal is played twice. The bots split the seats between them, then change
sides, so the cards, the seating and each seat's random numbers all cancel out.
"""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from cardarena.kit.game import Game, RankBy
from cardarena.match.driver import Outcome
from cardarena.match.table import final_places
from cardarena.ranking.places import ahead
from cardarena.sdk.bot.source import BotSource
from cardarena.sdk.process.jobs import OnProgress, core_count
from cardarena.v1.engine_pb2 import TableResult
from cardarena.workbench.legs import Assignment, all_house, local_jobs, play_legs, unwatched
from cardarena.workbench.planner import Planner
from cardarena.workbench.sequential import Estimate, Lead, ScoreTest, SequentialTest, Verdict
from cardarena.workbench.tally import Conduct, ConductTally, lead_of, scores_counted

DEALS_A_LOOK = 24
GAIN_ELO = 20
_NEW, _OLD = 0, 1


@dataclass(frozen=True)
class DuelResult:
    verdict: Verdict
    tables: int
    estimate: Estimate
    """How much stronger the new bot is, on the ladder's scale."""
    conduct: list[Conduct]
    """The new bot's, then the old one's."""
    gain: float | None
    """That was sought. None if the duel ended before it was chosen."""
    lead: Lead | None
    """The new bot's `lead_of` the old at a table, if that decided the duel."""
    interrupted: bool


@dataclass(frozen=True)
class Duel:
    """The result follows from these fields, whatever the number of jobs."""

    planner: Planner
    new: BotSource
    old: BotSource
    gain: float | None
    """The smallest to detect: in Elo, or by score in the game's unit."""
    max_tables: int
    rank_by: RankBy | None = None

    @property
    def game(self) -> Game[Any, Any]:
        return self.planner.game

    def play(self, *, jobs: int | None = None, on_tables: OnProgress = unwatched) -> DuelResult:
        """Ctrl-C ends it with the result so far."""
        by_score = self.game.ranked_by(self.rank_by) == "score"
        gain_elo = GAIN_ELO if by_score or self.gain is None else self.gain
        places, scores, tables = SequentialTest(gain_elo), ScoreTest(self.gain), 0
        test = scores if by_score else places
        tally, interrupted = ConductTally([self.new.label, self.old.label]), False
        anywhere = all_house([self.new, self.old])
        try:
            with (
                local_jobs(jobs or core_count()) as running,
                closing(play_legs(running, self._legs(), on_tables, anywhere=anywhere)) as legs,
            ):
                for pairs in self._pairs(legs, tally):
                    for pair in pairs:
                        places.add(self._share(pair))
                        if by_score:
                            scores.add(self._lead(pair))
                        tables += 2
                    if test.verdict != "undecided":
                        break
        except KeyboardInterrupt:
            interrupted = True
        gain, lead = (scores.gain, scores.estimate) if by_score else (gain_elo, None)
        conduct = tally.conduct()
        return DuelResult(test.verdict, tables, places.estimate, conduct, gain, lead, interrupted)

    def _legs(self) -> Iterator[Assignment]:
        bots, seats = (self.new, self.old), range(self.game.seats)
        lineups = [[bots[_side(each, half)] for each in seats] for half in (0, 1)]
        return self.planner.repeated("from deal", lineups, self.max_tables // 2, DEALS_A_LOOK)

    def _pairs(
        self, legs: Iterator[Outcome], tally: ConductTally
    ) -> Iterator[list[tuple[TableResult, TableResult]]]:
        """For every two legs, the deals that both finished."""
        first: dict[int, TableResult] = {}
        for number, outcome in enumerate(legs):
            tally.add(outcome, [_side(each, number % 2) for each in range(self.game.seats)])
            finished = {table.plan.table: table for table in outcome.tables}
            if number % 2:
                # In the order dealt: the order of finishing depends on the results.
                yield [(first[deal], finished[deal]) for deal in sorted(first.keys() & finished)]
            first = finished

    def _share(self, pair: tuple[TableResult, TableResult]) -> float:
        """How often the new bot finished ahead of the old on this deal, a tie counting half."""
        if self.game.solo:
            forfeited = [half for half, table in enumerate(pair) if table.forfeits]
            new, old = final_places(self.game, [table.scores[0] for table in pair], forfeited)
            return float(ahead(new, old))
        meetings = []
        for half, table in enumerate(pair):
            places: tuple[list[int], list[int]] = [], []
            for entrant, place in zip(table.plan.seating, table.places, strict=True):
                places[_side(entrant, half)].append(place)
            meetings += [ahead(new, old) for new in places[_NEW] for old in places[_OLD]]
        return fmean(meetings)

    def _lead(self, pair: tuple[TableResult, TableResult]) -> float:
        scores: tuple[list[float], list[float]] = [], []
        for half, table in enumerate(pair):
            for entrant, score in zip(
                table.plan.seating, scores_counted(self.game, table), strict=True
            ):
                scores[_side(entrant, half)].append(score)
        return lead_of(self.game, fmean(scores[_NEW]), fmean(scores[_OLD]))


def _side(entrant: int, half: int) -> int:
    """Which bot plays for this entrant in the first or second half of a pair."""
    return (entrant + half) % 2
