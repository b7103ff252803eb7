"""Ladders and finals of real bots, through the arena's own evidence, fit and scheduling.

No table is played here: each is drawn from those that its lineup has really played.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations, count
from random import Random

import numpy as np

from benchmarks.accuracy.fields import Field
from cardarena.ranking import field as rated
from cardarena.ranking.evidence import TOTALS, Lineup, Placing, lineup_sums, match_evidence
from cardarena.ranking.final import Final, in_doubt, seats_the_house
from cardarena.ranking.fit import Fit, fit_ratings
from cardarena.ranking.places import shares_beaten
from cardarena.ranking.uncertainty import PROVISIONAL_TABLES, Line, lines_of
from cardarena_services.features.bots.models import BotKind
from cardarena_services.matchmaking.entrant import Entrant
from cardarena_services.matchmaking.lineups import FEW_TABLES, choose_lineup, urgency

ANCHOR = 0
MATCH_TABLES = 96
MATCHES_A_REFIT = 12
_ENDLESSLY = 1e6


def stored_scores(field: Field, bots: Sequence[int]) -> tuple[np.ndarray, list[str]]:
    """By deal, rotation and bot, with higher better; and each bot's policy."""
    policies = field.policies(bots)
    scores = field.scores(tuple(sorted(policies))) * field.setting.sign
    return scores[:, :, np.argsort(np.argsort(policies, kind="stable"))], policies


def rated_as(field: Field, bots: Sequence[int], *, by_score: bool, anchored: bool) -> rated.Field:
    """The anchor joins bots that are too few."""
    few = seats_the_house(len(bots), field.setting.seats)
    owners = {bot: bot for bot in [*bots, *[ANCHOR] * few]}
    anchor = ANCHOR if anchored or few else None
    return rated.Field(owners, {}, {}, anchor, by_score, field.widest_mean, sitting_out=few)


def complete_round_robin(field: Field, bots: Sequence[int]) -> list[list[int]]:
    seats = field.setting.seats
    most = min(len(bots), seats)
    sizes = [most, most - 1] if seats_the_house(len(bots), seats) else [most]
    return [
        [*[ANCHOR] * (seats - size), *some] for size in sizes for some in combinations(bots, size)
    ]


def true_fit(field: Field, bots: Sequence[int], *, by_score: bool, anchored: bool) -> Fit:
    """Of a round robin that repeats all the stored tables without end, and so has no luck."""
    sums = {}
    for lineup in complete_round_robin(field, bots):
        scores, policies = stored_scores(field, lineup)
        results = scores if by_score else np.stack(shares_beaten(list(-scores.T))).T
        by_deal = results.sum(axis=1, dtype=np.float64)
        own = lineup_sums(by_deal, np.full(len(by_deal), len(lineup)))
        own[TOTALS] = [own[TOTALS, np.equal(policies, each)].mean() for each in policies]
        sums[tuple(lineup)] = _ENDLESSLY * own
    terms = rated_as(field, bots, by_score=by_score, anchored=anchored)
    return fit_ratings(rated.Totals(sums), terms)


def truth(field: Field, bots: Sequence[int], *, by_score: bool, anchored: bool) -> dict[int, float]:
    fit = true_fit(field, bots, by_score=by_score, anchored=anchored)
    return dict(zip(fit.ids, fit.ratings.tolist(), strict=True))


class Results:
    """One trial's totals."""

    def __init__(self, field: Field, seed: int, *, by_score: bool = False) -> None:
        self.field, self.by_score, self.seed = field, by_score, seed
        self.bot_of = {bot: bot for bot in range(len(field.bots))}
        """By version."""
        self.sums: dict[Lineup, np.ndarray] = {}
        self.tables: Counter[int] = Counter()
        self.matches: list[tuple[Sequence[int], list[Placing]]] = []
        self._numbers = np.random.default_rng(seed)

    def play(self, lineup: Sequence[int], tables: int, counts_for=None) -> None:
        stored, policies = stored_scores(self.field, [self.bot_of[each] for each in lineup])
        seats = len(lineup)
        deals = stored[self._numbers.integers(len(stored), size=tables // seats)]
        if len(set(policies)) < seats:
            # Copies of one bot take each other's stored tables, or they would differ by luck.
            kinds = np.unique(policies, return_inverse=True)[1]
            drawn = np.argsort(kinds + self._numbers.random((len(deals), 1, seats)), axis=2)
            deals = np.take_along_axis(deals, drawn[..., np.argsort(np.argsort(kinds))], axis=2)
        placings = [
            Placing(deal, [-score for score in scores], scores if self.by_score else None)
            for deal, rotations in enumerate(deals.tolist())
            for scores in rotations
        ]
        self.matches.append((lineup, placings))
        evidence = match_evidence(lineup, placings, counts_for)
        self.sums[evidence.lineup] = self.sums.get(evidence.lineup, 0) + evidence.sums
        self.tables.update({a: pair.games for (a, b), pair in evidence.pairs.items() if a == b})


class Ladder(Results):
    """Matchmaking chooses each match, one at a time. There is a refit after every few."""

    def __init__(self, field: Field, seed: int, *, by_score: bool = False) -> None:
        super().__init__(field, seed, by_score=by_score)
        self.pool: dict[int, Entrant] = {}
        self.lines: dict[int, Line] = {}
        self._departed: dict[int, float] = {}
        self._rng = Random(seed)
        for bot in range(field.house):
            self.enter(bot, kind=BotKind.HOUSE)

    def enter(self, bot: int, owner: int | None = None, kind: BotKind = BotKind.HOSTED) -> int:
        """Gives the new version."""
        version = bot if owner is None else max(self.bot_of) + 1
        self.bot_of[version] = bot
        self.pool[version] = Entrant(version, owner or bot, kind, anchor=version == ANCHOR)
        return version

    def retire(self, version: int) -> None:
        del self.pool[version]
        if not self.lines[version].provisional:
            self._departed[version] = self.lines[version].strength

    def play_on(self, matches: int) -> None:
        for left in reversed(range(matches)):
            pool, seats = list(self.pool.values()), self.field.setting.seats
            focus = max(pool, key=urgency)
            lineup = choose_lineup(focus, pool, seats, self._rng, self._tables_played)
            tables = MATCH_TABLES if focus.rated_tables else FEW_TABLES
            self.play([each.version_id for each in lineup], tables)
            for each in pool:
                # As if each match took a minute of a busy arena's time.
                each.idle_seconds = 0 if each in lineup else each.idle_seconds + 60
                each.rated_tables = self.tables[each.version_id]
                each.table_seconds = 0.005 if each.rated_tables else None
            if left % MATCHES_A_REFIT == 0:
                self._refit()
            for each in pool:
                line, played = self.lines.get(each.version_id), each.rated_tables or 1
                each.gain = (line.gain * line.tables**1.5 if line else 1) / played**1.5

    def _tables_played(self, lineups: Sequence[Lineup]) -> dict[Lineup, int]:
        return {each: self.sums[each][0].max() for each in lineups if each in self.sums}

    def _refit(self) -> None:
        owners = {at: each.owner_id for at, each in self.pool.items() if self.tables[at] or not at}
        guests = {
            at: owners.pop(at) for at in list(owners) if at and self.tables[at] < PROVISIONAL_TABLES
        }
        field = rated.Field(owners, guests, self._departed, ANCHOR, self.by_score)
        fit = fit_ratings(rated.Totals(self.sums), field)
        self.lines = {line.version_id: line for line in lines_of(fit, self.tables, self.pool)}


class PlayedFinal(Results):
    def rounds(self, budget: int) -> Iterator[list[Line]]:
        """The standings after each round, until the order is settled or the budget is spent."""
        entries, seats = list(self.field.entries), self.field.setting.seats
        field = rated_as(self.field, entries, by_score=self.by_score, anchored=False)
        final, spent, standings = Final(entries, seats, budget, self.seed), 0, []
        self.even_tables: Counter[int] = Counter()
        for number in count():
            if not (fixtures := final.round(number, spent, standings)):
                return
            for each in fixtures:
                fill = [ANCHOR] * (seats - len(each.lineup))
                self.play([*each.lineup, *fill], each.tables, [*each.counts_for, *fill])
                spent += each.tables
                self.even_tables.update(
                    dict.fromkeys(each.counts_for, each.tables * (not each.tie_break))
                )
            fit = fit_ratings(rated.Totals(self.sums), field)
            lines = lines_of(fit, self.tables, entries, rank_provisional=True)
            yield (standings := [line for line in lines if line.version_id in entries])
            if not in_doubt(standings):
                return
