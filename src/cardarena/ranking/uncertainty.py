"""A fit as a table of standings: what is sure, and what is still in doubt."""

import math
from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from cardarena.ranking.evidence import Floats
from cardarena.ranking.field import Field, Totals
from cardarena.ranking.fit import Fit, fit_ratings
from cardarena.ranking.scale import NO_WIDTH, Z_95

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
    low: float = -math.inf
    high: float = math.inf
    """The 95% interval."""


@dataclass(frozen=True)
class Newcomers:
    """Versions that are playing their first tables, after which the field will be another."""

    versions: Collection[int] = ()
    owners: Mapping[int, Hashable] = field(default_factory=dict)
    """Of the field to come, by version. Some may not have played yet."""


def lines_of(
    fit: Fit, tables: Mapping[int, int], listed: Collection[int], *, rank_provisional: bool = False
) -> list[Line]:
    """Best first, for each version that has played. Only those `listed` are ranked."""
    lines, ranked = [], {}
    deviations, intervals = fit.deviations, fit.intervals
    for at in np.argsort(-fit.ratings, kind="stable").tolist():
        version = fit.ids[at]
        if played := tables.get(version):
            figures = float(fit.ratings[at]), float(deviations[at]), float(fit.strengths[at])
            provisional = played < PROVISIONAL_TABLES or not fit.linked[at]
            lines.append(Line(version, *figures, played, provisional, gain=played**-1.5))
            lines[-1].low, lines[-1].high = intervals[version]
            if version in listed and (rank_provisional or not provisional):
                ranked[at] = lines[-1]
    _compare(fit, ranked)
    return lines


def allow_for(newcomers: Newcomers, lines: Sequence[Line], totals: Totals, rated: Field) -> None:
    """Widens intervals and ranks so that they hold in the field to come as well as in this one."""
    if not (newcomers.versions and lines):
        return
    everyone = {**rated.owners, **rated.guests}
    members = {*newcomers.owners, rated.anchor}
    owners = {version: owner for version, owner in everyone.items() if version in members}
    guests = {version: owner for version, owner in everyone.items() if version not in owners}
    fit = fit_ratings(totals, replace(rated, owners=owners, guests=guests))
    intervals, unseen = fit.intervals, set(newcomers.versions) - everyone.keys()
    # An owner that has not played may do anything, for its share of each round robin. In Elo that
    # shifts everyone alike, and the anchor takes it out.
    coming = set(newcomers.owners.values())
    share = rated.by_score * len(coming - set(owners.values())) / max(len(coming) - 1, 1)
    reach = share * (2 * rated.widest_mean if rated.widest_mean else float(np.ptp(fit.ratings)))
    for line in lines:
        low, high = intervals[line.version_id]
        low, high = min(line.low, low - reach), max(line.high, high + reach)
        line.low, line.high = fit.bounds.interval(line.rating, low, high)
    ranked = [line for line in lines if line.best_rank]
    rivals = [*(line.version_id for line in ranked), *set(newcomers.versions) - unseen]
    places = {version: at for at, version in enumerate(fit.ids)}
    scores = _scores(fit, [places[version] for version in dict.fromkeys(rivals)], reach)
    for at, line in enumerate(ranked):
        best, worst = _ranks(scores[at])
        line.best_rank = min(line.best_rank or best, best)
        line.worst_rank = max(line.worst_rank or worst, worst + len(unseen))
        if line.beats_next is not None:
            line.beats_next = min(line.beats_next, _chance(scores[at, at + 1]))


def _compare(fit: Fit, ranked: Mapping[int, Line]) -> None:
    scores = _scores(fit, list(ranked))
    in_doubt = np.exp(-(scores**2) / 4).sum(axis=1) - 1
    for at, line in enumerate(ranked.values()):
        line.best_rank, line.worst_rank = _ranks(scores[at])
        line.gain *= _OWN_INTERVAL + math.log1p(in_doubt[at])
        if at + 1 < len(ranked):
            line.beats_next = _chance(scores[at, at + 1])


def _scores(fit: Fit, order: list[int], margin: float = 0.0) -> Floats:
    """How far each is above each other, in deviations. `margin` is further doubt of every gap."""
    ratings, covariance = fit.ratings[order], fit.covariance[np.ix_(order, order)]
    variances = np.diag(covariance)[:, None] + np.diag(covariance)[None, :] - 2 * covariance
    deviations = np.sqrt(np.maximum(variances + (margin / Z_95) ** 2, NO_WIDTH**2))
    return np.asarray((ratings[:, None] - ratings[None, :]) / deviations)


def _ranks(scores: Floats) -> tuple[int, int]:
    """The best and the worst that are plausible."""
    return 1 + int((scores < -Z_95).sum()), len(scores) - int((scores > Z_95).sum())


def _chance(score: float) -> float:
    return 0.5 * math.erfc(-score / math.sqrt(2))
