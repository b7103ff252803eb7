"""All 1,326 hands at once, as arrays. A range is a weight for each."""

from collections.abc import Sequence
from functools import cache
from itertools import combinations, combinations_with_replacement
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardarena.games.holdem.strength import ALL_RANKS, BIT, COUNT, DECK_SIZE, RANK, strength

Array = NDArray[Any]

PAIRS = np.array(list(combinations(range(DECK_SIZE), 2)))
INDEX = np.zeros((DECK_SIZE, DECK_SIZE), int)
"""Of the hand of two cards."""
INDEX[*PAIRS.T] = INDEX[*PAIRS.T[::-1]] = range(len(PAIRS))
_BIT, _RANK, _SHIFTS = np.array(BIT), np.array(RANK), np.arange(0, DECK_SIZE, 13)
_BITS = _BIT[PAIRS].sum(axis=1)
_IN_SUIT = (_BITS >> _SHIFTS[:, None] & ALL_RANKS).astype(np.int16)
_RANK_PAIRS, _RANK_PAIR = np.unique(np.sort(_RANK[PAIRS]), axis=0, return_inverse=True)


def without(cards: Sequence[int]) -> Array:
    """Whether each hand has none of these cards."""
    return np.asarray(_BITS & _BIT[list(cards)].sum() == 0)


def runouts(board: Sequence[int]) -> Array:
    """Every board of five that this one could become."""
    deck = [card for card in range(DECK_SIZE) if card not in board]
    return np.array([[*board, *rest] for rest in combinations(deck, 5 - len(board))])


def strengths(boards: Array) -> Array:
    """By board of five and by hand, a number that is greater for the winner, or 0 if they clash."""
    bits, ranks = _BIT[boards].sum(axis=1, keepdims=True), np.sort(_RANK[boards]).tolist()
    unsuited = np.array([_with_each_pair(tuple(each)) for each in ranks])[:, _RANK_PAIR]
    suits = bits >> _SHIFTS & ALL_RANKS
    longest = np.bitwise_count(suits).argmax(axis=1)
    suited = _tables()[1][np.take_along_axis(suits, longest[:, None], 1) | _IN_SUIT[longest]]
    return np.asarray(np.maximum(unsuited, suited) * (bits & _BITS == 0))


def standings(strength: Array, weights: Array) -> Array:
    """In each row, the share of a range that each hand beats, with ties halved."""
    present = np.cumsum(np.bincount(strength.ravel()) > 0)
    width = present[-1] + 1
    cells = present[strength] + width * np.arange(len(strength))[:, None]
    mass = np.bincount(cells.ravel(), (weights * (strength > 0)).ravel(), width * len(strength))
    below = mass.reshape(-1, width).cumsum(axis=1)
    return np.asarray((below.ravel() - mass / 2)[cells] / below[:, -1:])


def _unsuited(ranks: Sequence[int]) -> int:
    return strength(sum({1 << at % 4 * 13 + rank for at, rank in enumerate(sorted(ranks))}))


@cache
def _tables() -> tuple[Array, Array]:
    """Every strength in order, and the place there of the flush in each set of ranks."""
    flushes = [strength(ranks) * (COUNT[ranks] >= 5) for ranks in range(ALL_RANKS + 1)]
    order = np.unique([*flushes, *map(_unsuited, combinations_with_replacement(range(13), 5))])
    return order, order.searchsorted(np.array(flushes)).astype(np.int16)


@cache
def _with_each_pair(ranks: tuple[int, ...]) -> Array:
    values = [_unsuited([*ranks, *pair]) for pair in _RANK_PAIRS.tolist()]
    return _tables()[0].searchsorted(values).astype(np.int16)


def canonical(flop: Sequence[int]) -> tuple[int, Array]:
    """With the suits renamed to a set order: a number for the flop, and what each hand becomes."""
    suits = _BIT[list(flop)].sum() >> _SHIFTS & ALL_RANKS
    renamed = 13 * suits.argsort(kind="stable").argsort()[PAIRS // 13] + PAIRS % 13
    return int((np.sort(suits) << _SHIFTS).sum()), INDEX[*renamed.T]
