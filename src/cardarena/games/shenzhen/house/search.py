# Compiled with mypyc.
"""One best-first search over positions."""

from heapq import heappop, heappush
from typing import Final

from cardarena.games.shenzhen.deck import COLUMNS, DRAGON, FLOWER, LOCKED, stacks
from cardarena.games.shenzhen.house.positions import JOINT, neighbours

# What each thing adds to the estimate of work left. A move is worth about ten.
_CARD: Final = 1
_COLUMN_IN_USE: Final = 2
_CELL_IN_USE: Final = 8
_DRAGON: Final = 6
_DRAGON_ON_A_CARD: Final = 8
_BLOCKS_LOWER_CARD: Final = 7
_OUT_OF_RUN: Final = 2

_INDEX_BITS: Final = 36


class BestFirst:
    """Takes positions in order of `move_cost` × moves made + `greed` × the work that seems left.

    Each position is kept with the first route that reached it. With no greed that is a
    shortest route, so the search is then exact about `max_moves`.
    """

    def __init__(self, start: bytes, max_moves: int, move_cost: int, greed: int) -> None:
        self.max_moves = max_moves
        self.move_cost = move_cost
        self.greed = greed
        self.positions = [start]
        self.parents = [0]
        self.depths = [0]
        self.seen = {start}
        # A priority and an index in one number, which is smaller and quicker than a pair.
        self.queue = [0]
        self.best = 0
        self.fewest_cards = _cards_left(start)
        # Whether `max_moves` kept any position from being explored.
        self.cut_short = False
        self._column_work: dict[bytes, int] = {}

    def run(self, budget: int) -> None:
        """Stop at a win, at the end of the positions, or where more would pass `budget`."""
        while self.queue and self.fewest_cards > 0:
            index = self.queue[0] & ((1 << _INDEX_BITS) - 1)
            if self.depths[index] >= self.max_moves:
                self.cut_short = True
                heappop(self.queue)
                continue
            fresh = [p for p in neighbours(self.positions[index]) if p not in self.seen]
            if len(self.positions) + len(fresh) > budget:
                return
            heappop(self.queue)
            for position in fresh:
                if position not in self.seen:
                    self._add(position, index)

    def route(self) -> list[bytes]:
        """The positions after the start, up to the one with the most cards collected."""
        route: list[bytes] = []
        index = self.best
        while index:
            route.append(self.positions[index])
            index = self.parents[index]
        route.reverse()
        return route

    def _add(self, position: bytes, parent: int) -> None:
        index = len(self.positions)
        depth = self.depths[parent] + 1
        self.seen.add(position)
        self.positions.append(position)
        self.parents.append(parent)
        self.depths.append(depth)
        cards = _cards_left(position)
        if cards < self.fewest_cards or (
            cards == self.fewest_cards and depth < self.depths[self.best]
        ):
            self.best = index
            self.fewest_cards = cards
        priority = self.move_cost * depth + self.greed * self._work(position)
        heappush(self.queue, priority << _INDEX_BITS | index)

    def _work(self, position: bytes) -> int:
        columns = position.split(JOINT)
        cells = columns[0]
        work = 0
        for at in range(len(cells)):
            if cells[at] != LOCKED:
                work += _CELL_IN_USE
        for at in range(1, len(columns)):
            column = columns[at]
            known = self._column_work.get(column, -1)
            if known < 0:
                known = self._column_work[column] = _work_in(column)
            work += known
        return work


def _work_in(column: bytes) -> int:
    """Mostly, a move for each card or run that lies on a card which must leave before it."""
    work = _CARD * len(column) + (_COLUMN_IN_USE if column else 0)
    lowest = 9
    for at in range(len(column)):
        card = column[at]
        if card == FLOWER:
            continue
        # The lower the card that is buried, the sooner it is missed.
        urgency = 9 - lowest
        if card >= DRAGON:
            work += _DRAGON + urgency + (_DRAGON_ON_A_CARD if at else 0)
            continue
        if at and not stacks(card, column[at - 1]):
            work += _BLOCKS_LOWER_CARD + urgency if card % 9 > lowest else _OUT_OF_RUN
        lowest = min(lowest, card % 9)
    return work


def _cards_left(position: bytes) -> int:
    cards = len(position) - COLUMNS
    for cell in range(3):
        if position[cell] == LOCKED:
            cards -= 1
    return cards
