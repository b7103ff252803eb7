"""Strategies that tools/train_holdem.py found for smaller games, carried over to the real one.

A smaller game has a few sizes of bet, and sorts hands into buckets, which it plays alike.
"""

import math
from bisect import bisect
from collections import defaultdict
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from cardarena.games.holdem.betting import PREFLOP, RIVER
from cardarena.games.holdem.house.hands import Array
from cardarena.games.holdem.house.heads_up import Line, Position, read_as
from cardarena.games.holdem.house.reading import Holding, Spot
from cardarena.games.holdem.house.rules_of_thumb import steady

_FURTHEST_DEPTH = 10 / 3
"""A blueprint serves stacks that are up to so many times deeper or shallower than its own."""

_MADE = [0.12, 0.22, 0.32, 0.42, 0.5, 0.57, 0.63, 0.69, 0.75, 0.8, 0.85, 0.89, 0.92, 0.945, 0.965]
_MADE += [0.98, 0.992]
_DRAWS = ((12, (0.6,)), (8, (0.3, 0.55, 0.8)), (4, (0.2, 0.4, 0.6)))
"""The fewest outs of each kind of draw, and the standings that divide it."""
_RIVER = [*(step / 20 for step in range(1, 16)), 0.79, 0.83, 0.86, 0.89, 0.915, 0.935, 0.955]
_RIVER += [0.97, 0.98, 0.988, 0.994, 0.998]


def bucket_of(holding: Holding, street: int) -> int:
    """For `search`. A change here needs a new blueprint."""
    if street == PREFLOP:
        return holding.starting_hand
    if street == RIVER:
        return bisect(_RIVER, holding.standing)
    first = len(_MADE) + 1
    for outs, edges in _DRAWS:
        if holding.outs >= outs and holding.standing < (0.92 if outs >= 8 else 0.75):
            return first + bisect(edges, holding.standing)
        first += len(edges) + 1
    return bisect(_MADE, holding.standing)


def search(spot: Spot, holding: Holding) -> dict[str, float]:
    if not spot.heads_up or not (choices := planned("search", *spot.heads_up)):
        return steady(spot, holding)
    bucket = bucket_of(holding, max(len(spot.board) - 2, PREFLOP))
    return spot.named({total: each.item(bucket) for total, each in choices.items()})


def file_of(bot: str) -> Path:
    return Path(__file__).with_name(f"{bot}.npz")


@cache
def stored(bot: str, name: str) -> Array:
    with np.load(file_of(bot)) as arrays:
        return np.asarray(arrays[name])


@lru_cache(maxsize=4096)
def planned(bot: str, start: Position, line: Line) -> dict[int, Array]:
    """Each action's chance by bucket. Empty where the hand has left the smaller game.

    The line is read as several at once, each as often as a random mapping of its bets would be.
    """
    blinds = start.stack / start.big_blind
    depth = min(stored(bot, "depths").tolist(), key=lambda each: abs(math.log(each / blinds)))
    if max(depth / blinds, blinds / depth) > _FURTHEST_DEPTH:
        return {}
    nodes, sizes, chances = (stored(bot, f"{it}{depth}") for it in ("nodes", "sizes", "chances"))
    readings, position, size = {0: 1.0}, start, 0.0
    for total in line:
        size, position = position.size_of(total), position.after(total)
        readings = {
            first + at: weight * share
            for node, weight in readings.items()
            for first, count in [nodes[node, :2].tolist()]
            for at, share in read_as(size, sizes[first : first + count].tolist()).items()
            if share > 1e-6 and nodes[first + at, 1]
        }
    choices: dict[int, Array] = defaultdict(lambda: np.zeros(1))
    read_price = 0.0
    for node, weight in readings.items():
        first, count, offset, buckets = nodes[node].tolist()
        rows = chances[offset : offset + count * buckets].reshape(count, buckets)
        weight /= sum(readings.values())
        read_price += weight * sizes[node] / (1 + sizes[node])
        for each, row in zip(sizes[first:][:count].tolist(), rows / rows.sum(axis=0), strict=True):
            total = position.raised(each) if each > 0 else position.own if each else position.level
            choices[total] = choices[total] + weight * row
    if size and (price := size / (1 + size)) < read_price - 1e-6:
        # A bet below the least known is in part read as a check, to which nothing folds.
        spared = choices[position.own] * (1 - price / read_price)
        choices[position.own] -= spared
        choices[position.level] += spared
    return dict(sorted(choices.items()))
