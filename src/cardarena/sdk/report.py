"""What a local match says of each bot."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from cardarena.match.driver import Outcome
from cardarena.match.spec import fault_name
from cardarena.v1.engine_pb2 import Forfeit


def forfeit_reason(forfeit: Forfeit) -> str:
    return f"{fault_name(forfeit.fault.kind)}: {forfeit.fault.reason}"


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
    turns: int
    seconds_per_turn: float
    faults: int
    fault_reasons: dict[str, int]


class _Mean:
    """Tables on one deal are not independent, so the interval takes the deal as the sample."""

    def __init__(self) -> None:
        self._sums: dict[int, float] = defaultdict(float)
        self._counts: Counter[int] = Counter()

    def add(self, deal: int, value: float) -> None:
        self._sums[deal] += value
        self._counts[deal] += 1

    @property
    def value(self) -> float:
        return sum(self._sums.values()) / self._counts.total()

    @property
    def margin(self) -> float | None:
        deals, mean = len(self._sums), self.value
        if deals < 2:
            return None
        # Late, so that play starts without waiting for scipy.
        from scipy.special import stdtrit

        squares = sum(
            (total - mean * self._counts[deal]) ** 2 for deal, total in self._sums.items()
        )
        t = float(stdtrit(deals - 1, 0.975))
        return t * math.sqrt(squares * deals / (deals - 1)) / self._counts.total()


class Tally:
    """Takes a match's outcomes as they come, and keeps no table."""

    def __init__(self, labels: Sequence[str]) -> None:
        self._labels = labels
        self._totals = Outcome.empty(len(labels))
        self._places = [_Mean() for _ in labels]
        self._wins = [_Mean() for _ in labels]
        self._scores = [0] * len(labels)
        self._faults: list[Counter[str]] = [Counter() for _ in labels]
        self.tables = 0

    @property
    def turns(self) -> int:
        return sum(self._totals.turns)

    def add(self, outcome: Outcome) -> None:
        self._totals.add(Outcome(outcome.turns, outcome.spent_seconds))
        for table in outcome.tables:
            self.tables += 1
            plan, places = table.plan, table.places[:]
            for entrant, place, score in zip(plan.seating, places, table.scores, strict=True):
                self._places[entrant].add(plan.deal, place)
                self._wins[entrant].add(plan.deal, 1 / places.count(1) if place == 1 else 0.0)
                self._scores[entrant] += score
            for forfeit in table.forfeits:
                self._faults[plan.seating[forfeit.position]][forfeit_reason(forfeit)] += 1

    def reports(self) -> list[BotReport]:
        """In the order the bots were given."""
        totals = self._totals
        return [
            BotReport(
                bot=label,
                mean_place=self._places[at].value,
                place_margin=self._places[at].margin,
                win_rate=self._wins[at].value,
                win_margin=self._wins[at].margin,
                mean_score=self._scores[at] / self.tables,
                turns=totals.turns[at],
                seconds_per_turn=totals.spent_seconds[at] / max(1, totals.turns[at]),
                faults=self._faults[at].total(),
                fault_reasons=dict(self._faults[at].most_common(5)),
            )
            for at, label in enumerate(self._labels)
        ]
