"""Boils a match down to totals for its lineup. They add up, in any order.

An entrant's result at a table is the share of its rivals that it finished ahead of, or its
score. Totals give the ratings, and their scatter gives the intervals. Scatter is measured
between groups of tables that share their luck: a deal with all its rotations, or all the
tables lost to one timeout, crash or disconnect.
"""

from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass
from itertools import combinations
from operator import add
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardarena.ranking.places import ahead, shares_beaten

Floats = NDArray[np.float64]
Indices = NDArray[np.int64]
Flags = NDArray[np.bool_]

Lineup = tuple[int, ...]
"""Version ids in rising order. A house bot that fills seats is there more than once."""

TABLES, TOTALS, SCATTER = 0, 1, slice(2, None)
"""The rows of a lineup's sums, which have a column for each member. The scatter is the
covariance of the totals."""


@dataclass(frozen=True)
class Placing:
    """One table's result, by entrant."""

    luck: Hashable
    """The same for tables that are not independent. None for all that a fault cut short."""
    places: Sequence[int]
    scores: Sequence[float] | None = None
    """Given only to rank by score. Higher is better."""


class HeadToHead(NamedTuple):
    """How one version did against another with a higher id."""

    games: int
    first_wins: float
    first_lead: float
    """In score, where that ranks them."""
    spread: float
    """The variance of `first_lead` where scores rank them, and otherwise of `first_wins`."""


@dataclass(frozen=True)
class Evidence:
    lineup: Lineup
    sums: Floats
    pairs: dict[tuple[int, int], HeadToHead]
    """A version paired with itself counts its tables, and has its own scores as its lead."""

    def __add__(self, other: "Evidence") -> "Evidence":
        """Of the same lineup."""
        pairs = self.pairs | other.pairs
        for pair in self.pairs.keys() & other.pairs.keys():
            pairs[pair] = HeadToHead(*map(add, self.pairs[pair], other.pairs[pair]))
        return Evidence(self.lineup, self.sums + other.sums, pairs)

    def to_json(self) -> list[Any]:
        return [self.lineup, self.sums.tolist(), list(self.pairs.items())]

    @classmethod
    def from_json(cls, stored: list[Any]) -> "Evidence":
        lineup, sums, pairs = stored
        records = {(first, second): HeadToHead(*record) for (first, second), record in pairs}
        return cls(tuple(lineup), np.array(sums), records)


def match_evidence(
    version_ids: Sequence[int],
    placings: Sequence[Placing],
    counts_for: Collection[int] | None = None,
) -> Evidence:
    """`version_ids` goes by entrant. A match may count for only some of them."""
    order = np.argsort(version_ids, kind="stable")
    lineup = tuple(version_ids[at] for at in order)
    places = np.array([placing.places for placing in placings])[:, order]
    wins = ahead(places[:, :, None], places[:, None, :])
    by_score = placings[0].scores is not None
    if by_score:
        results = np.array([placing.scores for placing in placings], dtype=np.float64)[:, order]
        leads = results[:, :, None] - results[:, None, :]
    else:
        results, leads = np.transpose(shares_beaten(list(places.T))), 0 * wins
    lucks = [placing.luck for placing in placings]
    counted = np.array([counts_for is None or version in counts_for for version in lineup])
    numbers = {luck: number for number, luck in enumerate(dict.fromkeys(lucks))}
    groups, cut_short = np.array([numbers[luck] for luck in lucks]), numbers.get(None)
    sizes = np.bincount(groups)

    def by_group(values: Floats) -> Floats:
        totals = np.zeros((len(sizes), *values.shape[1:]))
        np.add.at(totals, groups, values)
        return totals

    sums = lineup_sums(by_group(results), sizes, cut_short) * counted
    sums[SCATTER] *= counted[:, None]

    met = [(a, b) for a, b in combinations(np.flatnonzero(counted), 2) if lineup[a] != lineup[b]]
    spreads = (_strays(by_group(leads if by_score else wins), sizes, cut_short) ** 2).sum(axis=0)
    games = np.ones_like(wins).sum(axis=0)
    figures = np.stack([games, wins.sum(axis=0), leads.sum(axis=0), spreads])
    by_pair: dict[tuple[int, int], Floats] = {}
    for a, b in met:
        by_pair[lineup[a], lineup[b]] = by_pair.get((lineup[a], lineup[b]), 0) + figures[:, a, b]
    pairs = {pair: HeadToHead(int(own[0]), *own[1:].tolist()) for pair, own in by_pair.items()}
    for at in np.flatnonzero(counted):
        won = float(sums[TOTALS, np.equal(lineup, lineup[at])].mean()) if by_score else 0.0
        pairs[lineup[at], lineup[at]] = HeadToHead(len(placings), 0.0, won, 0.0)
    return Evidence(lineup, sums, pairs)


def lineup_sums(totals: Floats, sizes: Indices, cut_short: int | None = None) -> Floats:
    """From each group's total for each member, and its number of tables."""
    strays = _strays(totals, sizes, cut_short)
    return np.vstack([np.full(totals.shape[1], sizes.sum()), totals.sum(axis=0), strays.T @ strays])


def _strays(totals: Floats, sizes: Indices, cut_short: int | None) -> Floats:
    """How far each group's total fell from the other groups', scaled to have no bias."""
    if len(sizes) == 1:
        # With nothing to compare it with, an even result stands in.
        return np.asarray(totals - totals.mean())
    shares = sizes / sizes.sum()
    scales = (1 - shares) ** -0.5
    if cut_short is not None:
        scales[cut_short] **= 2
    return np.asarray(((totals - np.multiply.outer(shares, totals.sum(axis=0))).T * scales).T)
