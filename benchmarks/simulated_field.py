"""Bots of known strength, put through the arena's own evidence, fit and matchmaking."""

from collections.abc import Iterator
from random import Random

import numpy as np
from scipy.special import ndtr

from cardarena.ranking.evidence import Placing, match_evidence
from cardarena.ranking.scale import ELO_PER_LOGIT
from cardarena_services.features.bots.models import BotKind
from cardarena_services.features.ratings.refit import RatingRow, rate
from cardarena_services.features.ratings.totals import Totals
from cardarena_services.matchmaking.entrant import Entrant
from cardarena_services.matchmaking.lineups import choose_lineup, urgency

BOTS = 20
SPREAD_ELO = 80
LUCK_SHARE = 0.5
"""Of the variance in a seat's performance, the part that comes with its cards."""
MATCH_TABLES = 48
ANCHOR = 0

Match = tuple[list[int], list[Placing]]


class SimulatedField:
    """Performances are Gumbel, so the chance that one bot beats another is exactly Elo's."""

    def __init__(self, seats: int, seed: int) -> None:
        self.seats = seats
        self._numbers = np.random.default_rng([seats, seed])
        self._rng = Random(f"{seats} {seed}")
        self.truth = self._numbers.normal(0, SPREAD_ELO, BOTS)
        self.truth += 1500 - self.truth[ANCHOR]

    def play(self, lineup: list[int], *, rotate: bool = True) -> Match:
        seats = self.seats
        tables = np.arange(MATCH_TABLES)
        deals = tables // seats if rotate else tables
        seat_of_entrant = (np.arange(seats)[None, :] + tables[:, None]) % seats
        cards = self._numbers.normal(size=(MATCH_TABLES, seats))[deals[:, None], seat_of_entrant]
        chance = self._numbers.normal(size=cards.shape)
        noise = LUCK_SHARE**0.5 * cards + (1 - LUCK_SHARE) ** 0.5 * chance
        performance = self.truth[lineup] / ELO_PER_LOGIT - np.log(-np.log(ndtr(noise)))
        places = 1 + np.argsort(np.argsort(-performance, axis=1), axis=1)
        return lineup, list(map(Placing, deals.tolist(), places.tolist()))

    def random_matches(self, tables: int, *, rotate: bool = True) -> Iterator[Match]:
        for _ in range(tables // MATCH_TABLES):
            yield self.play(self._rng.sample(range(BOTS), self.seats), rotate=rotate)

    def chosen_matches(self, tables: int) -> Iterator[Match]:
        """As Matchmaking would choose them, refitting after each, a match taking a second."""
        totals = Totals()
        pool = [
            Entrant(bot, bot, BotKind.HOUSE, table_seconds=0.01, anchor=bot == ANCHOR)
            for bot in range(BOTS)
        ]
        for _ in range(tables // MATCH_TABLES):
            lineup = choose_lineup(max(pool, key=urgency), pool, self.seats, self._rng)
            match = self.play([each.version_id for each in lineup])
            yield match
            totals.add(match_evidence(*match))
            for row in rate(totals, ANCHOR, range(BOTS)):
                each = pool[row["version_id"]]
                each.rating, each.deviation = row["rating"], row["deviation"]
                each.rated_tables, each.gain = row["tables"], row["gain"]
                each.rival_gains = {int(bot): gain for bot, gain in row["rival_gains"].items()}
                each.idle_seconds = 0 if each in lineup else each.idle_seconds + 1

    def misordered(self, estimates: "np.ndarray") -> float:
        """The share of pairs whose order is wrong."""
        pairs = np.triu_indices(BOTS, 1)
        guessed = np.subtract.outer(estimates, estimates)[pairs]
        return float(np.mean(guessed * np.subtract.outer(self.truth, self.truth)[pairs] <= 0))


def totals_of(matches: list[Match]) -> Totals:
    totals = Totals()
    for match in matches:
        totals.add(match_evidence(*match))
    return totals


def column(rows: list[RatingRow], name: str, missing: float = 1500.0) -> "np.ndarray":
    values = np.full(BOTS, missing)
    for row in rows:
        values[row["version_id"]] = row[name]
    return values
