"""Who is rated, and the round robin that the ratings stand for."""

import math
from collections import Counter
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from math import comb

import numpy as np

from cardarena.ranking.evidence import SCATTER, TABLES, TOTALS, Flags, Floats, Indices, Lineup
from cardarena.ranking.scale import Bounds

_EMPTY = -1
_ALL_BUT_LUCK = 0.85
"""A rivalry that is measured as more is taken to be 1."""
_USUAL_TABLES = 12
"""A version is taken to vary as the field does, with the weight of this many tables."""
_BENEFIT_OF_DOUBT = 1.0
"""In deviations: a mean this far past the limit may well lie within it."""


@dataclass(frozen=True)
class Field:
    """By version id. Each owner takes one seat of the round robin, which its versions share."""

    owners: Mapping[int, Hashable]
    """Of the versions that make up the field."""
    guests: Mapping[int, Hashable] = field(default_factory=dict)
    """The owners of versions that are rated against the field without being part of it."""
    departed: Mapping[int, float] = field(default_factory=dict)
    """The strengths of versions that are no longer fitted. Games with any other are left out."""
    anchor: int | None = None
    """It fixes the scale, and fills the seats that a small field leaves. It is in `owners`."""
    by_score: bool = False
    widest_mean: float | None = None
    """With two seats: the most that a pair's mean score counts for, either way."""
    possible: Bounds = field(default_factory=Bounds)
    """Of a score at a table."""
    sitting_out: bool = False
    """Whether a field that one table could seat also has lineups without each of its owners."""

    @property
    def bounds(self) -> Bounds:
        """Of a rating."""
        return Bounds(-self.widest_mean, self.widest_mean) if self.widest_mean else self.possible


class Totals:
    """Each lineup's sums, stacked. Narrower lineups are padded."""

    def __init__(self, sums: Mapping[Lineup, Floats]) -> None:
        self.width = max(map(len, sums), default=2)
        self.members: Indices = np.full((len(sums), self.width), _EMPTY)
        self.sums: Floats = np.zeros((len(sums), self.width + 2, self.width))
        done = 0
        for width in set(map(len, sums)):
            alike = [lineup for lineup in sums if len(lineup) == width]
            rows = slice(done, done := done + len(alike))
            self.members[rows, :width] = alike
            self.sums[rows, : width + 2, :width] = [sums[lineup] for lineup in alike]


class Results:
    """A row for each rated version in each lineup, set beside its round robin.

    Versions are numbered from 0: the rated ones in `ids`, then the departed, then an empty seat.
    """

    def __init__(self, totals: Totals, rated: Field) -> None:
        owners = {**rated.owners, **rated.guests}
        self.ids = list(owners)
        self.size, self.width = len(owners), totals.width
        self.fixed = np.array([*rated.departed.values(), 0.0])
        self.anchor = None if rated.anchor is None else self.ids.index(rated.anchor)
        self.members = _numbered(totals.members, [*owners, *rated.departed, _EMPTY])
        self.sums = sums = totals.sums
        if rated.widest_mean is not None:
            self.sums = sums = clipped(sums, rated.widest_mean)
        usable = (self.members >= 0).all(axis=1, keepdims=True) & (self.members < self.size)
        self.at = np.nonzero(usable & (sums[:, TABLES] > 0))
        """Each row's lineup, and its column there."""
        lineup, column = self.at
        self.own: Indices = self.members[self.at]
        beside = (column[:, None] + np.arange(1, self.width)) % self.width
        self.rivals: Indices = self.members[lineup[:, None], beside]
        seated = totals.members[lineup[:, None], beside] != _EMPTY
        self.parts: Floats = seated / np.maximum(seated.sum(axis=1, keepdims=True), 1)
        """Each rival's part in the row's result."""
        self.tables: Floats = sums[lineup, TABLES, column]
        self.means: Floats = sums[lineup, TOTALS, column] / self.tables
        self.scatter = scatter = sums[lineup, 2 + column, column]
        self.table_variance = max(float(scatter.sum() / max(self.tables.sum(), 1)), 0.0)
        pooled = self.table_variance or 1.0
        own = (self.by_version(scatter) + _USUAL_TABLES * pooled) / pooled
        self.variability: Floats = own / (self.by_version(self.tables) + _USUAL_TABLES)
        """Each version's variance at a table, over the field's. A sure loser has little."""
        self._seat_round_robin(rated, list(owners.values()), seated)

    @property
    def rivalry(self) -> float:
        """How much of what luck gives one seat it takes from the rest: 1 in a game for chips."""
        tables, apart = self.sums[:, TABLES], ~np.eye(self.width, dtype=np.bool_)
        shared = np.minimum(tables[:, :, None], tables[:, None, :])
        # Every seat of a lineup weighs the same, though tie-breaks count for only some.
        weights = np.where(tables > 0, tables, tables.max(initial=0)).min(axis=1)
        weights = weights[:, None, None] * (shared > 0)
        moments = weights * self.sums[:, SCATTER] / np.maximum(shared, 1)
        if not (weights[:, apart].any() and self.table_variance):
            return 1.0
        covariance = moments[:, apart].sum() / weights[:, apart].sum()
        variance = moments[:, ~apart].sum() / weights[:, ~apart].sum()
        rivalry = -(self.width - 1) * covariance / variance
        return 1.0 if rivalry > _ALL_BUT_LUCK else max(float(rivalry), 0.0)

    def by_version(self, values: Floats) -> Floats:
        return np.bincount(self.own, values, self.size).astype(np.float64)

    def by_pair(self, values: Floats) -> Floats:
        """Sums a value for each rival of each row, by own version and rated rival."""
        cells = self.own[:, None] * (self.size + 1) + np.minimum(self.rivals, self.size)
        sums = np.bincount(cells.ravel(), values.ravel(), self.size * (self.size + 1))
        return sums.reshape(self.size, self.size + 1)[:, :-1].astype(np.float64)

    def _seat_round_robin(self, rated: Field, owners: list[Hashable], seated: Flags) -> None:
        versions = Counter(rated.owners.values())
        numbers = {owner: number for number, owner in enumerate(dict.fromkeys(owners))}
        owner = np.array([numbers[each] for each in owners] + [-1] * len(self.fixed))
        firsts = np.unique(owner[: self.size], return_index=True)[1]
        self.kin: Indices = np.append(firsts, self.size)[owner]
        """Each one's owner's first version, or `size` for all that have departed."""
        share = np.zeros(len(owner))
        share[: len(rated.owners)] = [1 / versions[each] for each in rated.owners.values()]
        rival_owners = np.array([len(versions) - (each in versions) for each in owners])

        seats = self.width - 1
        short = rated.sitting_out and self.anchor is not None and len(versions) <= self.width
        others = np.where(owner[self.rivals] == owner[self.own, None], -1, owner[self.rivals])
        distinct = (np.diff(np.sort(others, axis=1), prepend=-1) > 0).sum(axis=1)
        whole = distinct >= np.minimum(seated.sum(axis=1), rival_owners[self.own] - short)
        self.due: Floats = np.where(seated, share[self.rivals], 1.0).prod(axis=1) * whole
        """The row's weight in its version's round robin, which is 0 if it is no part of that."""
        lineups = [n if short else comb(n, min(seats, n)) for n in rival_owners.tolist()]
        self.lineups = np.maximum(np.array(lineups, dtype=np.float64), 1)
        """The sum of those weights, played or not."""
        self.lineups_squared = self.lineups * ((share**2).sum() / max(len(versions), 1)) ** seats
        apart = owner[: self.size, None] != owner[None, : self.size]
        opposition = np.maximum(rival_owners, max(seats, 1))
        self.even: Floats = apart * share[: self.size] / opposition[:, None]
        """How much of the row version's opposition the column version is, in its round robin."""
        if self.anchor is not None:
            self.even *= 1 - short / self.lineups[:, None]
            self.even[:, self.anchor] += 1 - self.even.sum(axis=1)


def _numbered(members: Indices, ids: list[int]) -> Indices:
    """Each member's place in `ids`, or -1."""
    order = np.argsort(ids)
    in_order = np.array(ids)[order]
    found = np.minimum(np.searchsorted(in_order, members), len(ids) - 1)
    return np.where(in_order[found] == members, order[found], -1)


def clipped(sums: Floats, widest_mean: float) -> Floats:
    """Of stacked lineups. A mean that is surely past the limit is then known exactly."""
    limits, totals = widest_mean * sums[:, TABLES], sums[:, TOTALS]
    deviations = np.sqrt(np.maximum(np.diagonal(sums[:, SCATTER], axis1=1, axis2=2), 1e-18))
    past = np.maximum((np.abs(totals) - limits) / deviations - _BENEFIT_OF_DOUBT, 0)
    doubt = np.sqrt(np.vectorize(math.erfc, otypes=[float])(past / math.sqrt(2)))
    held = sums.copy()
    held[:, TOTALS] = np.clip(totals, -limits, limits)
    held[:, SCATTER] *= doubt[:, :, None] * doubt[:, None, :]
    return held
