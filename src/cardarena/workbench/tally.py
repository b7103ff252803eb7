"""What local play says of each bot."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations
from typing import Any

from cardarena.house import PREFIX, anchor_of
from cardarena.kit.game import Game, RankBy
from cardarena.match.driver import Outcome
from cardarena.match.spec import fault_name
from cardarena.match.table import is_zero_sum, possible_scores, ranked_scores
from cardarena.ranking.places import ahead, shares_beaten
from cardarena.ranking.scale import ELO, NO_WIDTH, Z_95, Bounds
from cardarena.v1.engine_pb2 import TableResult

_REASONS_KEPT = 5
_shares_by_place = lru_cache(maxsize=4096)(shares_beaten)


def scores_counted(game: Game[Any, Any], table: TableResult, *, raw: bool = False) -> list[float]:
    """By position, for ranking by score. `raw` leaves in any luck that the game worked out."""
    forfeited = [forfeit.position for forfeit in table.forfeits]
    luck, zero_sum = () if raw else table.luck[:], bool(forfeited) and is_zero_sum(game)
    return ranked_scores(game, table.scores[:], forfeited, luck, zero_sum=zero_sum)


def results_at(game: Game[Any, Any], table: TableResult, rank_by: RankBy) -> list[float]:
    """By position, as `ranking.evidence` reckons them: a score, or the share of rivals beaten."""
    if rank_by == "score":
        return scores_counted(game, table)
    return _shares_by_place(tuple(table.places))


def lead_of(game: Game[Any, Any], own: float, other: float) -> float:
    """Where one wins what the other loses, the difference would count the same chips twice."""
    return own if is_zero_sum(game) else own - other


def t_95(freedom: int) -> float:
    """Student's t for a 95% interval, within 0.2%. Importing scipy would delay every report."""
    if freedom < 3:
        return (12.706, 4.303)[freedom - 1]
    terms = (Z_95, 2.372272, 2.822499, 2.555850, 1.589534)  # Fisher's expansion.
    return sum(term / freedom**power for power, term in enumerate(terms))


class Mean:
    """Tables on one deal are not independent, so the interval takes the deal as the sample."""

    def __init__(self) -> None:
        self.sums: dict[int, float] = defaultdict(float)
        self.counts: Counter[int] = Counter()

    def add(self, deal: int, value: float) -> None:
        self.sums[deal] += value
        self.counts[deal] = self.counts.get(deal, 0) + 1

    @property
    def value(self) -> float:
        return sum(self.sums.values()) / self.counts.total() if self.counts else math.nan

    @property
    def margin(self) -> float | None:
        """Half the 95% interval, or None with one deal."""
        deals, mean = len(self.sums), self.value
        if deals < 2:
            return None
        squares = sum((total - mean * self.counts[deal]) ** 2 for deal, total in self.sums.items())
        return t_95(deals - 1) * math.sqrt(squares * deals / (deals - 1)) / self.counts.total()

    def interval(self, bounds: Bounds) -> tuple[float, float]:
        """95%. Of a score, whose usual values lie far inside its bounds."""
        return bounds.around(self.value, self.margin or 0.0)

    def share_interval(self, lowest: float, highest: float) -> tuple[float, float]:
        """95%. Of a place or a share, for which Student's fails near a bound or with no spread."""
        mean, margin, deals = self.value, self.margin or 0.0, len(self.sums)
        if not deals or NO_WIDTH <= margin <= min(mean - lowest, highest - mean):
            return mean - margin, mean + margin
        if margin < NO_WIDTH:
            # The most deals that could differ, given that none of these did.
            unseen = 1 - 0.025 ** (1 / deals)
            return mean - unseen * (mean - lowest), mean + unseen * (highest - mean)
        # Wilson's, which takes each deal to be at one bound or the other.
        width, pull = highest - lowest, Z_95**2 / deals
        share = (mean - lowest) / width
        reach = math.sqrt(pull * share * (1 - share) + pull**2 / 4)
        low, high = ((share + pull / 2 + way * reach) / (1 + pull) for way in (-1, 1))
        return lowest + width * low, lowest + width * high


@dataclass(frozen=True)
class Conduct:
    """How a bot behaved, whatever its results."""

    bot: str
    turns: int
    faults: int
    fault_reasons: dict[str, int]
    abandoned: int
    """Tables that it gave up, and that count for nobody."""
    abandon_reasons: dict[str, int]
    tokens: int
    input_tokens: int
    output_tokens: int
    model_replies: int
    illegal_share: float | None
    """Of a language model's replies, those that named no legal action. None with no replies."""
    cut_off_replies: int
    refused_replies: int
    cost: float | None
    """None without prices."""


class ConductTally:
    def __init__(self, labels: Sequence[str]) -> None:
        self._labels = labels
        self._turns = [0] * len(labels)
        self.seconds = [0.0] * len(labels)
        self._faults = [Counter[str]() for _ in labels]
        self._abandoned = [Counter[str]() for _ in labels]
        self._model_use = [Counter[str]() for _ in labels]

    def add(self, outcome: Outcome, lineup: Sequence[int]) -> None:
        """`lineup` says which bot played for each entrant."""
        for entrant, bot in enumerate(lineup):
            self._turns[bot] += outcome.turns[entrant]
            self.seconds[bot] += outcome.spent_seconds[entrant]
            self._model_use[bot].update(outcome.model_use.get(entrant, {}))
        for table in outcome.tables:
            for forfeit in table.forfeits:
                reason = f"{fault_name(forfeit.fault.kind)}: {forfeit.fault.reason}"
                self._faults[lineup[table.plan.seating[forfeit.position]]][reason] += 1
        for void in outcome.voids:
            if void.abandoned:
                self._abandoned[lineup[void.last_entrant]][void.reason] += 1

    def conduct(self) -> list[Conduct]:
        return [
            Conduct(
                bot=self._labels[at],
                turns=self._turns[at],
                faults=self._faults[at].total(),
                fault_reasons=dict(self._faults[at].most_common(_REASONS_KEPT)),
                abandoned=self._abandoned[at].total(),
                abandon_reasons=dict(self._abandoned[at].most_common(_REASONS_KEPT)),
                tokens=use["input_tokens"] + use["output_tokens"],
                input_tokens=use["input_tokens"],
                output_tokens=use["output_tokens"],
                model_replies=use["replies"],
                illegal_share=use["illegal_replies"] / use["replies"] if use["replies"] else None,
                cut_off_replies=use["cut_off_replies"],
                refused_replies=use["refused_replies"],
                cost=round(use["cost"], 9) or None,
            )
            for at, use in enumerate(self._model_use)
        ]


@dataclass(frozen=True)
class BotReport(Conduct):
    """The means and the rating are NaN for a bot that finished no table."""

    tables: int
    seconds_per_turn: float
    mean_place: float
    place_low: float
    place_high: float
    """Each `low` and `high` are the ends of a 95% interval, which may be lopsided."""
    place_margin: float | None
    """Half the interval's width, or None with one deal."""
    win_rate: float
    """First places, a shared one counting as its share."""
    win_low: float
    win_high: float
    win_margin: float | None
    mean_score: float
    rating: float
    """As a ladder of just these bots would rate it."""
    low: float
    high: float
    winnings: float | None = None
    winnings_low: float | None = None
    winnings_high: float | None = None
    """By score: its own mean at these tables, in the rating's unit and never capped."""
    raw: float | None = None
    raw_low: float | None = None
    raw_high: float | None = None
    raw_margin: float | None = None
    """Where `winnings` has luck taken out: the same with luck left in."""


class Tally:
    """Takes outcomes as they come, and keeps no table."""

    def __init__(
        self,
        game: Game[Any, Any],
        labels: Sequence[str],
        rank_by: RankBy | None = None,
        *,
        by_pair: bool = False,
    ) -> None:
        self._game, self._labels, self._by_pair = game, labels, by_pair
        self.rank_by = game.ranked_by(rank_by)
        self.unit = game.ranked_unit if self.rank_by == "score" else ELO
        self._conduct = ConductTally(labels)
        self._results: dict[tuple[int, ...], list[Mean]] = {}
        """By lineup, then by entrant."""
        self._places = [Mean() for _ in labels]
        self._wins = [Mean() for _ in labels]
        self._scores = [0] * len(labels)
        self._winnings = [Mean() for _ in labels]
        self._raw = [Mean() for _ in labels]
        self.corrected = self.rank_by == "score" and game.has("reckon")
        """Whether the ratings have luck taken out."""
        self.widest_mean = game.widest_mean if self.rank_by == "score" and len(labels) > 2 else None
        """A lone pair has no title to protect, and gets its true mean."""
        self.pairs: dict[tuple[int, int], Mean] = defaultdict(Mean)
        """With `by_pair`: how often a bot finished ahead of a later one, or `lead_of` the two."""
        self.tables = self.void_tables = 0

    @property
    def anchor(self) -> int | None:
        """Which bot is at 1500 on the Elo scale. Without one, their mean is."""
        name = PREFIX + anchor_of(self._game.name)
        return next((at for at in self._played() if self._labels[at].lower() == name), None)

    def add(self, outcome: Outcome, lineup: tuple[int, ...] | None = None) -> None:
        """`lineup` says which bot played for each entrant, in rising order. By default, all."""
        lineup = lineup or tuple(range(len(self._labels)))
        self._conduct.add(outcome, lineup)
        self.void_tables += sum(not void.abandoned for void in outcome.voids)
        for table in outcome.tables:
            self._add_table(table, lineup)

    def reports(self) -> list[BotReport]:
        """In the order the bots were given."""
        ratings, reports = self._ratings(), []
        for at, conduct in enumerate(self._conduct.conduct()):
            rating, low, high = ratings.get(at, (math.nan,) * 3)
            place, wins, raw = self._places[at], self._wins[at], self._raw[at]
            tables = place.counts.total()
            last = len(self._labels) if self._game.solo else self._game.seats
            figures = {
                **_ends("place", place, place.share_interval(1, last)),
                **_ends("win", wins, wins.share_interval(int(last == 1), 1)),
            }
            if self.rank_by == "score":
                won, possible = self._winnings[at], possible_scores(self._game)
                least, most = won.interval(possible)
                figures |= {"winnings": won.value, "winnings_low": least, "winnings_high": most}
                if self.corrected:
                    figures |= {"raw": raw.value, **_ends("raw", raw, raw.interval(possible))}
            reports.append(
                BotReport(
                    **vars(conduct),
                    tables=tables,
                    seconds_per_turn=self._conduct.seconds[at] / max(1, conduct.turns),
                    mean_place=place.value,
                    win_rate=wins.value,
                    mean_score=self._scores[at] / (tables or math.nan) / self._game.score_scale,
                    rating=rating,
                    low=low,
                    high=high,
                    **figures,
                )
            )
        return reports

    def _add_table(self, table: TableResult, lineup: tuple[int, ...]) -> None:
        self.tables += 1
        deal, seating, places = table.plan.deal, table.plan.seating[:], table.places[:]
        results = results_at(self._game, table, self.rank_by)
        if lineup not in self._results:
            self._results[lineup] = [Mean() for _ in lineup]
        for entrant, place, score, result in zip(
            seating, places, table.scores, results, strict=True
        ):
            bot = lineup[entrant]
            self._results[lineup][entrant].add(deal, result)
            self._places[bot].add(deal, place)
            self._wins[bot].add(deal, 1 / places.count(1) if place == 1 else 0.0)
            self._scores[bot] += score
            self._winnings[bot].add(deal, result)
        if self.corrected:
            raw = scores_counted(self._game, table, raw=True)
            for entrant, result in zip(seating, raw, strict=True):
                self._raw[lineup[entrant]].add(deal, result)
        if self._by_pair:
            seated = sorted(zip((lineup[entrant] for entrant in seating), results, strict=True))
            for (first, own), (second, other) in combinations(seated, 2):
                if first != second:
                    by_score = self.rank_by == "score"
                    result = lead_of(self._game, own, other) if by_score else ahead(other, own)
                    self.pairs[first, second].add(deal, result)

    def _played(self) -> list[int]:
        return [at for at, places in enumerate(self._places) if places.counts]

    def _ratings(self) -> dict[int, tuple[float, float, float]]:
        """With each one's interval, for the bots that have played."""
        if not (played := self._played()):
            return {}
        if len(self._labels) == 1 and self.rank_by == "score":
            # Alone at a game for one, it has no rival to be fitted against.
            ((alone,),) = self._results.values()
            return {0: (alone.value, *alone.interval(possible_scores(self._game)))}
        # Late, so that play starts without waiting for numpy.
        import numpy as np

        from cardarena.ranking.evidence import lineup_sums
        from cardarena.ranking.field import Field, Totals
        from cardarena.ranking.fit import fit_ratings

        sums = {}
        for lineup, results in self._results.items():
            sizes = dict(sorted(results[0].counts.items()))
            totals = np.array([[result.sums[deal] for result in results] for deal in sizes])
            sums[lineup] = lineup_sums(totals, np.array(list(sizes.values())))
        by_score = self.rank_by == "score"
        owners = {at: at for at in played}
        possible = possible_scores(self._game) if by_score else Bounds()
        field = Field(owners, {}, {}, self.anchor, by_score, self.widest_mean, possible)
        fit = fit_ratings(Totals(sums), field)
        ratings = {}
        figures = zip(fit.ids, fit.ratings.tolist(), fit.deviations.tolist(), strict=True)
        for at, rating, deviation in figures:
            # The spread of scores is known only from these deals, where that of places has a floor.
            reach = t_95(max(len(self._places[at].counts) - 1, 1)) if by_score else Z_95
            ratings[at] = rating, *fit.bounds.around(rating, reach * deviation)
        return ratings


def _ends(name: str, mean: Mean, interval: tuple[float, float]) -> dict[str, Any]:
    low, high = interval
    margin = None if mean.margin is None else (high - low) / 2
    return {f"{name}_low": low, f"{name}_high": high, f"{name}_margin": margin}
