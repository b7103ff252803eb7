"""What a local match says of each bot."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from cardarena.house import PREFIX, anchor_of
from cardarena.kit.game import Game, RankBy
from cardarena.match.driver import Outcome
from cardarena.match.spec import fault_name
from cardarena.match.table import ranked_scores
from cardarena.ranking.scale import ELO, Z_95
from cardarena.v1.engine_pb2 import Forfeit, TableResult


def forfeit_reason(forfeit: Forfeit) -> str:
    return f"{fault_name(forfeit.fault.kind)}: {forfeit.fault.reason}"


def scores_counted(game: Game[Any, Any], table: TableResult) -> list[float]:
    """By position, for ranking by score."""
    return ranked_scores(game, table.scores[:], [forfeit.position for forfeit in table.forfeits])


@dataclass(frozen=True)
class BotReport:
    bot: str
    mean_place: float
    place_margin: float | None
    """Half the 95% interval, or None with one deal."""
    win_rate: float
    """First places, a shared one counting as its share."""
    win_margin: float | None
    mean_score: float
    rating: float
    """As a ladder of just these bots would rate it."""
    low: float
    high: float
    """`low` to `high` is the rating's 95% interval."""
    turns: int
    seconds_per_turn: float
    faults: int
    fault_reasons: dict[str, int]


class _Mean:
    """Tables on one deal are not independent, so the interval takes the deal as the sample."""

    def __init__(self) -> None:
        self.sums: dict[int, float] = defaultdict(float)
        self.counts: Counter[int] = Counter()

    def add(self, deal: int, value: float) -> None:
        self.sums[deal] += value
        self.counts[deal] += 1

    @property
    def value(self) -> float:
        return sum(self.sums.values()) / self.counts.total()

    @property
    def margin(self) -> float | None:
        deals, mean = len(self.sums), self.value
        if deals < 2:
            return None
        # Late, so that play starts without waiting for scipy.
        from scipy.special import stdtrit

        squares = sum((total - mean * self.counts[deal]) ** 2 for deal, total in self.sums.items())
        t = float(stdtrit(deals - 1, 0.975))
        return t * math.sqrt(squares * deals / (deals - 1)) / self.counts.total()


class Tally:
    """Takes a match's outcomes as they come, and keeps no table."""

    def __init__(
        self, game: Game[Any, Any], labels: Sequence[str], rank_by: RankBy | None = None
    ) -> None:
        self._game, self._labels = game, labels
        self.rank_by = game.ranked_by(rank_by)
        self.unit = game.unit if self.rank_by == "score" else ELO
        anchor = PREFIX + anchor_of(game.name)
        self.anchor = next((at for at, bot in enumerate(labels) if bot == anchor), None)
        """Which bot is at 1500 on the Elo scale. Without one, their mean is."""
        self._results = [_Mean() for _ in labels]
        self._totals = Outcome.empty(len(labels))
        self._places = [_Mean() for _ in labels]
        self._wins = [_Mean() for _ in labels]
        self._scores = [0] * len(labels)
        self._faults: list[Counter[str]] = [Counter() for _ in labels]
        self.tables = self.void_tables = 0

    @property
    def turns(self) -> int:
        return sum(self._totals.turns)

    def add(self, outcome: Outcome) -> None:
        self._totals.add(Outcome(outcome.turns, outcome.spent_seconds))
        self.void_tables += len(outcome.voids)
        for table in outcome.tables:
            self.tables += 1
            plan, places = table.plan, table.places[:]
            for entrant, place, score in zip(plan.seating, places, table.scores, strict=True):
                self._places[entrant].add(plan.deal, place)
                self._wins[entrant].add(plan.deal, 1 / places.count(1) if place == 1 else 0.0)
                self._scores[entrant] += score
            for entrant, result in zip(plan.seating, self._results_at(table), strict=True):
                self._results[entrant].add(plan.deal, result)
            for forfeit in table.forfeits:
                self._faults[plan.seating[forfeit.position]][forfeit_reason(forfeit)] += 1

    def reports(self) -> list[BotReport]:
        """In the order the bots were given."""
        totals, (ratings, margins) = self._totals, self._ratings()
        return [
            BotReport(
                bot=label,
                mean_place=self._places[at].value,
                place_margin=self._places[at].margin,
                win_rate=self._wins[at].value,
                win_margin=self._wins[at].margin,
                mean_score=self._scores[at] / self.tables / self._game.score_scale,
                rating=ratings[at],
                low=ratings[at] - margins[at],
                high=ratings[at] + margins[at],
                turns=totals.turns[at],
                seconds_per_turn=totals.spent_seconds[at] / max(1, totals.turns[at]),
                faults=self._faults[at].total(),
                fault_reasons=dict(self._faults[at].most_common(5)),
            )
            for at, label in enumerate(self._labels)
        ]

    def _results_at(self, table: TableResult) -> Sequence[float]:
        """By position, as `ranking.evidence` reckons them."""
        if self.rank_by == "score":
            return scores_counted(self._game, table)
        places = table.places[:]
        beaten = (
            sum(own < other for other in places) + (places.count(own) - 1) / 2 for own in places
        )
        return [each / max(len(places) - 1, 1) for each in beaten]

    def _ratings(self) -> tuple[list[float], list[float]]:
        """With half of each one's interval."""
        if len(self._results) == 1 and self.rank_by == "score":
            # Alone at a game for one, it has no rival to be fitted against.
            return [self._results[0].value], [self._results[0].margin or 0.0]
        # Late, so that play starts without waiting for numpy.
        import numpy as np

        from cardarena.ranking.evidence import lineup_sums
        from cardarena.ranking.field import Field, Totals
        from cardarena.ranking.fit import fit_ratings

        sizes = dict(sorted(self._results[0].counts.items()))
        totals = np.array([[result.sums[deal] for result in self._results] for deal in sizes])
        lineup = tuple(range(len(self._labels)))
        sums = lineup_sums(totals, np.array(list(sizes.values())))
        field = Field(
            {at: at for at in lineup}, anchor=self.anchor, by_score=self.rank_by == "score"
        )
        fit = fit_ratings(Totals({lineup: sums}), field)
        return fit.ratings.tolist(), (Z_95 * fit.deviations).tolist()
