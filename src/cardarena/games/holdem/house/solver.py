"""Solves the rest of a hand from the turn or the river, given both seats' ranges.

It is discounted CFR in sequence form, so that an iteration is a few products of matrices: a row
is one of a seat's moves, and a column is a kind of hand.
"""

from typing import NamedTuple

import numpy as np

from cardarena.games.holdem.house.hands import Array, runouts, standings, strengths
from cardarena.games.holdem.house.heads_up import SHOWDOWN, Line, Position

_SIZES = ((0.33, 0.75, 1.6), (0.8,))
"""In pots, to bet and to raise."""
_LARGEST_ALL_IN = 5
"""A larger one would take most of the iterations to settle, and gain little."""
_LATER_BET = 0.75
"""The only one that the river has, as seen from the turn."""
_ITERATIONS = {4: 50, 5: 100}
"""By the cards on the board."""
_RIVER_LEVELS, _TURN_LEVELS = 40, 14
_LATER_CLASSES = [0.35, 0.62, 0.82, 0.94]
_TREMBLE = 1e-4
_RARE = 0.04
"""A choice that is made less often than this is mostly noise, and is dropped."""


class Solution(NamedTuple):
    buckets: Array
    """By hand."""
    choices: dict[Line, dict[int, Array]]
    """After each line of this street's betting, each action's chance by bucket."""


class _Move(NamedTuple):
    line: Line | None
    total: int
    path: list[int]
    """The rows of the seat's moves that lead to it, and its own. Row 0 stands for none yet."""
    later: bool = False


def choices_at(position: Position) -> list[int]:
    return [each for each in position.choices(_SIZES) if position.size_of(each) < _LARGEST_ALL_IN]


def solve(root: Position, board: tuple[int, ...], ranges: Array, bet: int | None) -> Solution:
    """`ranges` has a row for each seat. A `bet` is the only raise of the seat to act."""
    moves, endings = [[_Move(None, 0, [0])] for _ in ranges], {}

    def grow(position: Position, line: Line, paths: list[list[int]]) -> None:
        seat, later = position.seat, position.street > root.street
        choices = choices_at(position)
        if later:
            other = position.level if position.raises else position.raised(_LATER_BET)
            choices = [position.own, other]
        elif bet and not line:
            choices = sorted({position.own, position.level, bet})
        for total in choices:
            after, rows = position.after(total), paths.copy()
            rows[seat] = [*paths[seat], len(moves[seat])]
            moves[seat].append(_Move(line, total, rows[seat], later))
            if total < position.level:
                endings[0, rows[0][-1], rows[1][-1]] = total if seat else -total
            elif after.street == SHOWDOWN:
                endings[1, rows[0][-1], rows[1][-1]] = total
            else:
                grow(after, (*line, total), rows)

    grow(root, (), [[0], [0]])
    # What the first seat wins by folds and by showdowns, and how each pair of kinds shares in it.
    pays = np.zeros((2, *map(len, moves)), np.float32)
    pays[*np.array(list(endings)).T] = np.array(list(endings.values())) / root.level
    buckets, of_kinds, cards = _kinds_of_hand(board, ranges)
    first = _Seat(moves[0], of_kinds, pays, cards.swapaxes(1, 2))
    second = _Seat(moves[1], of_kinds, -pays.swapaxes(1, 2), cards)
    for iteration in range(1, _ITERATIONS[len(board)] + 1):
        first.learn(second.reach, iteration)
        second.learn(first.reach, iteration)
    return Solution(buckets, first.average() | second.average())


def _kinds_of_hand(board: tuple[int, ...], ranges: Array) -> tuple[Array, Array, Array]:
    """A kind is a bucket now, with a class of strength on the river. The best are cut finest.

    Gives each hand's bucket, each kind's, and for each pair of kinds the chance that the seats
    hold them, and that times the first seat's edge. It ignores that two hands may share a card.
    """
    strength = strengths(runouts(board))
    possible, ranges = strength > 0, ranges / ranges.sum(axis=1, keepdims=True)
    finals = standings(strength, ranges.sum(axis=0)) * possible
    levels = (np.sqrt(1 - finals) * (_RIVER_LEVELS - 0.01)).astype(int)
    buckets, classes = levels[0], np.zeros_like(levels)
    if len(board) < 5:
        means = finals.sum(axis=0, keepdims=True)
        standing = standings((20 * means).astype(int), ranges.sum(axis=0))[0]
        draws = ((finals > 0.82).mean(axis=0) > 0.12) & (standing < 0.75)
        buckets = 2 * (np.sqrt(1 - standing) * (_TURN_LEVELS - 0.01)).astype(int) + draws
        classes = np.digitize(finals, _LATER_CLASSES)
    kinds = buckets * (width := len(_LATER_CLASSES) + 1) + classes
    used = np.bincount(kinds.ravel()) > 0
    shape = used.sum(), len(strength), _RIVER_LEVELS
    rows = (used.cumsum() - 1)[kinds] * len(strength) + np.arange(len(strength))[:, None]
    cells = (rows * _RIVER_LEVELS + levels).ravel()
    first, second = (
        np.bincount(cells, (each * possible).ravel(), np.prod(shape)).reshape(shape).astype("f4")
        for each in ranges
    )
    worse = np.sign(np.subtract.outer(*[np.arange(_RIVER_LEVELS, dtype="f4")] * 2))
    edge = np.tensordot(first, second @ worse, axes=([1, 2], [1, 2]))
    cards = np.stack([first.sum(axis=2) @ second.sum(axis=2).T, edge])
    return buckets, np.flatnonzero(used) // width, cards


class _Seat:
    def __init__(self, moves: list[_Move], buckets: Array, pays: Array, cards: Array) -> None:
        self.moves, self.buckets, self.pays, self.cards = moves, buckets, pays.copy(), cards.copy()
        points: dict[Line | None, int] = {}
        point = np.array([points.setdefault(move.line, len(points)) for move in moves])
        self.siblings = (point == point[:, None]).astype("f4")
        self.paths = np.zeros_like(self.siblings)
        for row, move in enumerate(moves):
            self.paths[row, move.path] = 1
        self.now = np.flatnonzero([not move.later for move in moves])
        self.alike = (buckets == buckets[:, None]).astype("f4")
        self.regrets, self.total = np.zeros((2, len(moves), len(buckets)), "f4")
        self._follow_regrets()

    def learn(self, rivals_reach: Array, iteration: int) -> None:
        gains = (self.pays @ rivals_reach @ self.cards).sum(axis=0)
        values = self.paths.T @ (self.reach * gains) / self.reach
        # The river's card is not known yet, so a bucket's kinds must play alike until then.
        values[self.now] = values[self.now] @ self.alike
        self.regrets += values - self.siblings @ (self.strategy * values)
        kept = 1 - 1 / (iteration**1.5 + 1)
        self.regrets = np.maximum(kept * self.regrets, 0.5 * self.regrets)
        self._follow_regrets()
        self.total += iteration**2 * self.reach

    def _follow_regrets(self) -> None:
        positive = np.maximum(self.regrets, 1e-15)
        self.strategy = positive / (self.siblings @ positive) + _TREMBLE
        self.reach = np.exp(self.paths @ np.log(self.strategy))

    def average(self) -> dict[Line, dict[int, Array]]:
        total = self.total * (self.total >= _RARE * (self.siblings @ self.total))
        columns = self.buckets.searchsorted(np.arange(self.buckets[-1] + 1))
        chances = (total / (self.siblings @ total))[:, columns]
        choices: dict[Line, dict[int, Array]] = {}
        for move, row in zip(self.moves, chances, strict=True):
            if move.line is not None and not move.later:
                choices.setdefault(move.line, {})[move.total] = row
        return choices
