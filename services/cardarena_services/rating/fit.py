"""The batch fit: Bradley-Terry on pairwise places, with intervals that allow for shared luck."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cardarena.stats import ELO_PER_LOGIT

Floats = NDArray[np.float64]
Indices = NDArray[np.int64]

ANCHOR_RATING = 1500.0
PRIOR_DEVIATION_ELO = 500.0
"""Wide enough to leave real results alone, yet it keeps a bot that never lost finite."""
PRIOR_PRECISION = (ELO_PER_LOGIT / PRIOR_DEVIATION_ELO) ** 2
_COIN_TOSS_VARIANCE = 0.25
_MAX_STEPS = 100


@dataclass(frozen=True)
class Pairs:
    """Pair totals as columns, with versions numbered from 0."""

    versions: int
    first: Indices
    second: Indices
    games: Floats
    first_wins: Floats
    spread: Floats


@dataclass(frozen=True)
class Fit:
    ratings: Floats
    covariance: Floats
    """Of the ratings, in Elo squared. The anchor's row is zero."""
    linked: NDArray[np.bool_]
    """Whether a chain of games leads from each version to the anchor."""

    @property
    def deviations(self) -> Floats:
        return np.sqrt(np.maximum(np.diag(self.covariance), 0.0))


def fit_ratings(pairs: Pairs, anchor: int) -> Fit:
    prior = PRIOR_PRECISION * np.eye(pairs.versions)
    strengths = np.zeros(pairs.versions)
    for _ in range(_MAX_STEPS):
        chances = 1 / (1 + np.exp(strengths[pairs.second] - strengths[pairs.first]))
        surprise = pairs.first_wins - pairs.games * chances
        gradient = _net(pairs, surprise) - PRIOR_PRECISION * strengths
        curvature = _laplacian(pairs, pairs.games * chances * (1 - chances)) + prior
        step = np.linalg.solve(curvature, gradient)
        longest = float(np.abs(step).max())
        # Newton's method overshoots on one-sided results unless its steps are held back.
        strengths += step / max(1.0, longest)
        if longest < 1e-7:
            break
    # The sandwich estimate. One coin toss is added to each pair, so that a few
    # results that happen to agree do not pass for certainty.
    scatter = _laplacian(pairs, pairs.spread + _COIN_TOSS_VARIANCE) + prior
    response = np.linalg.inv(curvature)
    response -= response[anchor].copy()
    return Fit(
        ratings=ANCHOR_RATING + ELO_PER_LOGIT * (strengths - strengths[anchor]),
        covariance=ELO_PER_LOGIT**2 * (response @ scatter @ response.T),
        linked=_linked_to(anchor, pairs),
    )


def _net(pairs: Pairs, values: Floats) -> Floats:
    size = pairs.versions
    gained = np.bincount(pairs.first, values, size) - np.bincount(pairs.second, values, size)
    return gained.astype(np.float64)


def _laplacian(pairs: Pairs, weights: Floats) -> Floats:
    matrix = np.zeros((pairs.versions, pairs.versions))
    matrix[pairs.first, pairs.second] = matrix[pairs.second, pairs.first] = -weights
    np.fill_diagonal(matrix, -matrix.sum(axis=1))
    return matrix


def _linked_to(anchor: int, pairs: Pairs) -> NDArray[np.bool_]:
    linked = np.zeros(pairs.versions, dtype=np.bool_)
    linked[anchor] = True
    while (crossing := linked[pairs.first] != linked[pairs.second]).any():
        linked[pairs.first[crossing]] = linked[pairs.second[crossing]] = True
    return linked
