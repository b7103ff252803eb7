"""A fit as a table of standings: what is sure, and what is still in doubt."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np

from cardarena.ranking.fit import Fit
from cardarena.ranking.scale import Z_95

PROVISIONAL_TABLES = 100
_OWN_INTERVAL = 0.2
"""How much a rating's own interval matters, beside one neighbour whose order is in doubt."""


@dataclass
class Line:
    """One version's."""

    version_id: int
    rating: float
    deviation: float
    strength: float
    tables: int
    provisional: bool
    best_rank: int | None = None
    worst_rank: int | None = None
    """The ranks that are plausible. Like `beats_next`, only for a version that is ranked."""
    beats_next: float | None = None
    gain: float = 0.0
    """What another of its tables would teach. Only ratios mean anything."""


def lines_of(
    fit: Fit, tables: Mapping[int, int], listed: Collection[int], *, rank_provisional: bool = False
) -> list[Line]:
    """Best first, for each version that has played. Only those `listed` are ranked."""
    lines, ranked = [], {}
    deviations = fit.deviations
    for at in np.argsort(-fit.ratings, kind="stable").tolist():
        version = fit.ids[at]
        if played := tables.get(version):
            figures = float(fit.ratings[at]), float(deviations[at]), float(fit.strengths[at])
            provisional = played < PROVISIONAL_TABLES or not fit.linked[at]
            lines.append(Line(version, *figures, played, provisional, gain=played**-1.5))
            if version in listed and (rank_provisional or not provisional):
                ranked[at] = lines[-1]
    _compare(fit, ranked)
    return lines


def _compare(fit: Fit, ranked: Mapping[int, Line]) -> None:
    order = list(ranked)
    ratings, covariance = fit.ratings[order], fit.covariance[np.ix_(order, order)]
    variances = np.diag(covariance)[:, None] + np.diag(covariance)[None, :] - 2 * covariance
    scores = (ratings[:, None] - ratings[None, :]) / np.sqrt(np.maximum(variances, 1e-18))
    surely_above, surely_below = (scores < -Z_95).sum(axis=1), (scores > Z_95).sum(axis=1)
    in_doubt = np.exp(-(scores**2) / 4).sum(axis=1) - 1
    for at, line in enumerate(ranked.values()):
        line.best_rank = 1 + int(surely_above[at])
        line.worst_rank = len(order) - int(surely_below[at])
        line.gain *= _OWN_INTERVAL + math.log1p(in_doubt[at])
        if at + 1 < len(order):
            line.beats_next = 0.5 * math.erfc(-scores[at, at + 1] / math.sqrt(2))
