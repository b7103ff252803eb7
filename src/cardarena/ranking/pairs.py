"""Finds what no order shows: pairs whose results together stand out, and circles of wins."""

from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import dataclass, replace

import numpy as np

from cardarena.ranking.evidence import Floats
from cardarena.ranking.field import Field, Results, Totals, clipped
from cardarena.ranking.fit import fit_ratings
from cardarena.ranking.scale import ELO_PER_LOGIT

_FAR = 3.0


@dataclass(frozen=True)
class OddPair:
    gainer: int
    other: int
    gain: float
    others_gain: float
    """In the rating's unit: how much better each does with the other there than without."""


def odd_pairs(totals: Totals, field: Field) -> list[OddPair]:
    """The furthest out first.

    A sway is set against luck, and against the version's own third largest: some bots depend on
    their company far more than others do, and two rivals should not hide each other. Two weak bots
    often undo each other in a way of their own, so a pair that stays in the bottom third is passed.
    """
    # An owner's bots are one rival to a rating, but the organiser needs to know which it is.
    field = replace(field, owners={v: v for v in field.owners}, guests={v: v for v in field.guests})
    ids, sizes, noise = _sways(totals, field)
    gains = sizes * (1 if field.by_score else ELO_PER_LOGIT)
    if field.widest_mean:
        # How far past the cap each bot fleeces a weak one differs widely, and gains it nothing.
        capped = copy(totals)
        capped.sums = clipped(totals.sums, field.widest_mean)
        _, sizes, noise = _sways(capped, field)
    usual = np.sort(np.abs(sizes), axis=1)[:, -min(3, len(ids)), None]
    out = np.abs(sizes) / np.hypot(noise, usual)
    results = Results(totals, replace(field, widest_mean=None))
    tables = np.maximum(results.by_version(results.tables), 1)
    means = results.by_version(results.means * results.tables) / tables
    weak = means < np.quantile(means, 1 / 3)
    out = (out + out.T) / 2 * (sizes > sizes.T) * ~np.outer(weak, weak)
    found = sorted(np.argwhere(out > _FAR).tolist(), key=lambda pair: -out[pair[0], pair[1]])
    return [OddPair(ids[a], ids[b], float(gains[a, b]), float(gains[b, a])) for a, b in found]


def _sways(totals: Totals, field: Field) -> tuple[list[int], Floats, Floats]:
    """The versions, and by version and rival, each sway and one that would mean little."""
    fit = fit_ratings(totals, replace(field, widest_mean=None))
    sizes, noise = np.zeros((2, len(fit.ids), len(fit.ids) + 1))
    if sways := fit.sways:
        sizes[sways.own, sways.rival] = sways.size
        noise[sways.own, sways.rival] = np.hypot(sways.luck, sways.limit / 2)
        # Less what that rival does for everyone.
        for column in filter(np.any, sizes.T):
            column[column != 0] -= np.median(column[column != 0])
    return fit.ids, sizes[:, :-1], noise[:, :-1] + 1e-9


def circles_among(ids: Sequence[int], beats: Iterable[tuple[int, int]]) -> list[list[int]]:
    """The shortest circle in each tangle of them. Each beats the next, and the last the first."""
    places = {version: at for at, version in enumerate(ids)}
    graph = np.zeros((len(ids), len(ids)))
    for winner, loser in beats:
        graph[places[winner], places[loser]] = 1
    if not graph.any():
        return []
    from scipy.sparse.csgraph import connected_components, shortest_path  # Slow to load.

    _, tangles = connected_components(graph, connection="strong")
    steps, before = shortest_path(graph, return_predecessors=True, unweighted=True)
    closing = np.where(graph.T > 0, steps, np.inf)
    circles = []
    for tangle in dict.fromkeys(tangles[np.bincount(tangles)[tangles] > 1].tolist()):
        within = np.where((tangles == tangle)[:, None], closing, np.inf)
        first, last = np.unravel_index(within.argmin(), within.shape)
        circle = [last]
        while circle[0] != first:
            circle.insert(0, before[first, circle[0]])
        circles.append([ids[int(at)] for at in circle])
    return circles
