"""Holds each lineup's mean score within a limit, so that fleecing one rival wins no title."""

import math

import numpy as np

from cardarena.ranking.evidence import SCATTER, TABLES, TOTALS, Floats

_BENEFIT_OF_DOUBT = 1.0
"""In deviations: a mean this far past the limit may well lie within it."""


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
