"""Finds versions that beat each other in a circle, which no order can show."""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy.sparse.csgraph import connected_components, shortest_path


def circles_among(ids: Sequence[int], beats: Iterable[tuple[int, int]]) -> list[list[int]]:
    """The shortest circle in each tangle of them. Each beats the next, and the last the first."""
    places = {version: at for at, version in enumerate(ids)}
    graph = np.zeros((len(ids), len(ids)))
    for winner, loser in beats:
        graph[places[winner], places[loser]] = 1
    if not graph.any():
        return []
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
