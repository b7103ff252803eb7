"""Keeps any one rival from deciding a rating.

A rival's sway is how much better a version does with it at the table than without, once their
strengths are allowed for. The one that passes the limit furthest is brought back to it: results
with that rival are drawn towards the version's mean without it. Then the next is. They are taken
in turn because, in a small field, to be without one rival is to be with all the others.
"""

from dataclasses import dataclass

import numpy as np

from cardarena.ranking.evidence import Floats, Indices
from cardarena.ranking.field import Results

_LUCK_ALLOWED = 2.0
"""In deviations. A sway that luck could explain is left alone, as limiting it adds only noise."""
_MOST_STEPS, _NEAR_ENOUGH = 30, 1.02
_OFFSET = 1.25
"""A little over 1, or whichever of two nearly even sways was the larger would tip a rating."""
_MOST_OFFSET = 3.0
"""In limits, for a gain in score at a large table. There a third bot can intercept part of a gift,
and the loss to that bot would offset the gift itself."""
_TINY = 1e-9
_USUAL_TABLES = 48
"""A lineup is taken to vary as its version usually does, with the weight of this many tables."""


@dataclass(frozen=True)
class Sways:
    """For each version and rival that have met. Rivals are as `Results.kin` has them."""

    own: Indices
    rival: Indices
    size: Floats
    """In strength, as it stood before it was limited. 0 unless they have also been apart."""
    luck: Floats
    """Its deviation, were the version as steady with the rival as it is without."""
    weights: Floats
    """For each row of the results: with these, no sway passes the limit."""
    doubt: Floats
    """By version: the variance left by sways that may or may not pass it."""
    limit: float


class Company:
    """Whom each row of the results was played with."""

    def __init__(self, results: Results, *, by_score: bool) -> None:
        self._interceptable = by_score and results.width > 3
        self._results, rivals = results, results.kin[results.rivals]
        rows, seats = np.nonzero((results.parts > 0) & (results.rivals != results.own[:, None]))
        # A house bot in several seats is there once.
        once = np.unique(rows * (results.size + 1) + rivals[rows, seats])
        self._rows, rival = np.divmod(once, results.size + 1)
        cells = results.own[self._rows] * (results.size + 1) + rival
        pairs, self._pairs = np.unique(cells, return_inverse=True)
        self._own, self._rival = np.divmod(pairs, results.size + 1)

    def limited(
        self, weights: Floats, residuals: Floats, slopes: Floats, limit: float, usual: Floats
    ) -> Sways:
        """A version's slope is what a unit of strength adds to its results. `usual` is the
        variance of its result at a table."""
        results, own = self._results, self._results.own
        totals = results.by_version(weights)[own] + 1e-300
        weights, residuals = weights / totals, residuals / slopes[own]
        a_table = (results.scatter + _USUAL_TABLES * usual[own]) / (results.tables + _USUAL_TABLES)
        variances = a_table / results.tables * (weights / slopes[own]) ** 2
        (share, rest), (tables, tables_apart) = self._split(weights), self._split(results.tables)
        known = (share > _TINY) & (rest > _TINY)
        share, rest, steps = np.maximum(share, _TINY), np.maximum(rest, _TINY), []
        sizes, lucks, left = np.zeros(len(known)), np.zeros(len(known)), np.ones(len(known))
        for _ in range(_MOST_STEPS):
            beside, apart = self._split(weights * residuals)
            size = known * (beside / share - apart / rest)
            # Not from their scatter together, which a pair could swell to hide in.
            luck = np.sqrt(np.abs(self._split(variances)[1]) * (1 + tables_apart / tables)) / rest
            sizes, lucks = np.where(left < 1, sizes, size), np.where(left < 1, lucks, luck)
            offset = self._offset(size, share, limit)
            allowed = np.maximum(np.maximum(limit, _LUCK_ALLOWED * luck), offset)
            worst = self._worst(share * (np.abs(size) - _NEAR_ENOUGH * allowed))
            if not len(worst):
                break
            met = np.zeros(len(own), dtype=np.bool_)
            met[self._rows[np.isin(self._pairs, worst)]] = True
            kept = np.ones(results.size)
            kept[self._own[worst]] = allowed[worst] / np.abs(size[worst])
            left[worst] *= kept[self._own[worst]]
            kept, others = np.where(met, kept[own], 1), weights * ~met
            others /= results.by_version(others)[own] + 1e-300
            mean_apart = results.by_version(others * residuals)[own]
            residuals, variances = mean_apart + kept * (residuals - mean_apart), variances * kept**2
            steps.append((kept, others))
        # To draw results towards others is to hand those their weight.
        for kept, others in reversed(steps):
            weights = weights * kept + others * results.by_version(weights * (1 - kept))[own]
        # Past the limit a rating rests on the other tables alone, whatever weight is left here.
        unsure = np.clip(np.abs(sizes) - np.maximum(limit, lucks), 0, lucks)
        doubt = np.zeros(results.size)
        np.add.at(doubt, self._own, (share * unsure) ** 2 * left * (2 - left))
        return Sways(self._own, self._rival, sizes, lucks, weights * totals, doubt, limit)

    def _offset(self, size: Floats, share: Floats, limit: float) -> Floats:
        """What the version's largest sway the other way makes up for, as in a circle of bots."""
        largest, way = np.zeros((self._results.size, 2)), (size > 0).astype(np.int64)
        np.maximum.at(largest, (self._own, way), share * np.abs(size))
        offset = _OFFSET * largest[self._own, 1 - way] / share
        return np.where(way & self._interceptable, np.minimum(offset, _MOST_OFFSET * limit), offset)

    def _split(self, values: Floats) -> tuple[Floats, Floats]:
        """For each pair: the version's sum over the rows that have the rival, and over the rest."""
        beside = np.bincount(self._pairs, values[self._rows], len(self._own)).astype(np.float64)
        return beside, self._results.by_version(values)[self._own] - beside

    def _worst(self, excess: Floats) -> Indices:
        """Each version's pair with the most, if that is any."""
        past = np.flatnonzero(excess > 0)
        past = past[np.argsort(-excess[past], kind="stable")]
        return past[np.unique(self._own[past], return_index=True)[1]]
