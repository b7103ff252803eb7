"""The batch fit: Bradley-Terry on pairwise places, with intervals that allow for shared luck."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cardarena.ranking.scale import ELO_PER_LOGIT

Floats = NDArray[np.float64]
Indices = NDArray[np.int64]

ANCHOR_RATING = 1500.0
PRIOR_DEVIATION_ELO = 500.0
"""Wide enough to leave real results alone, yet it keeps a bot that never lost finite."""
PRIOR_PRECISION = (ELO_PER_LOGIT / PRIOR_DEVIATION_ELO) ** 2
_LEAST_SCATTER = 0.5
_MAX_STEPS = 100


@dataclass(frozen=True)
class Pairs:
    """Pair totals as square matrices, with versions numbered from 0."""

    games: Floats
    wins: Floats
    """Of the row over the column."""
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
    """Always starts from even strengths, so the fit depends on the totals alone."""
    prior = PRIOR_PRECISION * np.eye(len(pairs.games))
    wins = pairs.wins.sum(axis=1)
    strengths = np.zeros(len(wins))
    for _ in range(_MAX_STEPS):
        odds = np.exp(strengths)
        chances = odds[:, None] / (odds[:, None] + odds[None, :])
        expected = pairs.games * chances
        gradient = wins - expected.sum(axis=1) - PRIOR_PRECISION * strengths
        curvature = _laplacian(expected * chances.T) + prior
        step = np.linalg.solve(curvature, gradient)
        longest = float(np.abs(step).max())
        # Newton's method overshoots on one-sided results unless its steps are held back.
        strengths += step / max(1.0, longest)
        if longest < 1e-5:
            break
    # The sandwich estimate. Each version is given a few coin tosses' worth of scatter,
    # so that a handful of results that happen to agree do not pass for certainty.
    met = pairs.games > 0
    shares = met / np.maximum(met.sum(axis=1), 1)[:, None]
    scatter = _laplacian(pairs.spread + _LEAST_SCATTER * (shares + shares.T) / 2) + prior
    response = np.linalg.inv(curvature)
    response -= response[anchor].copy()
    return Fit(
        ratings=ANCHOR_RATING + ELO_PER_LOGIT * (strengths - strengths[anchor]),
        covariance=ELO_PER_LOGIT**2 * (response @ scatter @ response.T),
        linked=_linked_to(anchor, met),
    )


def _laplacian(weights: Floats) -> Floats:
    laplacian: Floats = np.diag(weights.sum(axis=1)) - weights
    return laplacian


def _linked_to(anchor: int, met: NDArray[np.bool_]) -> NDArray[np.bool_]:
    linked = np.zeros(len(met), dtype=np.bool_)
    linked[anchor] = True
    while (reached := met[linked].any(axis=0) & ~linked).any():
        linked |= reached
    return linked
