"""What a fit leaves in doubt, and which games would settle most of it."""

import math
from dataclasses import dataclass

import numpy as np

from cardarena.ranking.fit import Fit, Floats, Indices
from cardarena.ranking.scale import ELO_PER_LOGIT, Z_95

_RIVALS_KEPT = 12
_SCALE_WEIGHT = 0.003
"""How much a rating's own interval counts beside its order among its neighbours."""


@dataclass(frozen=True)
class Uncertainty:
    """About one listed version."""

    best_rank: int
    worst_rank: int
    beats_next: float | None
    gain: float
    """What its most telling games would teach about it."""
    rivals: dict[int, float]
    """What a game against each of its most telling opponents would."""


def uncertainties(fit: Fit, listed: Indices) -> dict[int, Uncertainty]:
    """By version, best first.

    A game's gain is how far it would shrink a weighted sum of the variances of rating
    gaps, where a gap weighs most when its sign is in doubt. Each of the two is credited only
    its own share, or every bot would seem urgent while any one rating was rough.
    """
    order = listed[np.argsort(-fit.ratings[listed], kind="stable")]
    ratings, covariance = fit.ratings[order], fit.covariance[np.ix_(order, order)]
    gaps = ratings[:, None] - ratings[None, :]
    variances = np.maximum(_of_differences(covariance), 1e-9)
    scores = gaps / np.sqrt(variances)

    weights = np.exp(-(scores**2) / 4) / np.sqrt(variances)
    np.fill_diagonal(weights, 0.0)
    concern = np.diag(weights.sum(axis=1) + _SCALE_WEIGHT) - weights
    shrinkage = _of_differences(covariance @ concern @ covariance)
    # What a version's least telling game would teach is nearly all about itself.
    own = np.partition(shrinkage, min(1, len(order) - 1), axis=1)[:, :2].max(axis=1) + 1e-12
    shares = own[:, None] / (own[:, None] + own[None, :])
    gains = shrinkage * shares / np.cosh(gaps / ELO_PER_LOGIT / 2) ** 2
    telling = np.argsort(-gains, axis=1)[:, :_RIVALS_KEPT]

    surely_above, surely_below = (scores < -Z_95).sum(axis=1), (scores > Z_95).sum(axis=1)
    return {
        int(version): Uncertainty(
            best_rank=1 + int(surely_above[at]),
            worst_rank=len(order) - int(surely_below[at]),
            beats_next=_normal_cdf(scores[at, at + 1]) if at + 1 < len(order) else None,
            gain=float(gains[at, telling[at, :2]].mean()),
            rivals={int(order[to]): float(gains[at, to]) for to in telling[at] if to != at},
        )
        for at, version in enumerate(order)
    }


def _of_differences(matrix: Floats) -> Floats:
    """Entry (i, j) is the quadratic form of unit vector i minus unit vector j."""
    diagonal = np.diag(matrix)
    differences: Floats = np.maximum(diagonal[:, None] + diagonal[None, :] - 2 * matrix, 0.0)
    return differences


def _normal_cdf(score: float) -> float:
    return 0.5 * math.erfc(-score / math.sqrt(2))
