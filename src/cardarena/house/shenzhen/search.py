# Compiled with mypyc.
"""One best-first search over positions."""

from heapq import heappop, heappush
from typing import Final

from cardarena.games.shenzhen.deck import COLUMNS, DRAGON, FLOWER, LOCKED, stacks
from cardarena.house.shenzhen.positions import JOINT, neighbours

# Estimates of work left are in tenths of a move.
W: Final[list[int]] = [2, 8, 6, 8, 4, 2, 6, 0]
_INDEX_BITS: Final = 36


class Search:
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
        """Search until a win, the end of the positions, or the first beyond `budget`."""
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
                work += W[6]
        for at in range(1, len(columns)):
            column = columns[at]
            known = self._column_work.get(column, -1)
            if known < 0:
                known = self._column_work[column] = column_work(column)
            work += known
        return work


def column_work(column: bytes) -> int:
    """Mostly, a move for each card or run that lies on a card which must leave before it."""
    work = W[4] if column else 0
    lowest = 9
    for at in range(len(column)):
        card = column[at]
        work += W[0]
        if card == FLOWER:
            continue
        if card >= DRAGON:
            work += W[2] + (W[5] * (9 - lowest) // 4 if lowest < 9 else 0) + (W[3] if at else 0)
        elif card % 9 <= lowest:
            lowest = card % 9
            if at and not stacks(card, column[at - 1]):
                work += W[7]
        elif not stacks(card, column[at - 1]):
            work += W[1] + W[5] * (9 - lowest) // 4
    return work


def _cards_left(position: bytes) -> int:
    cards = len(position) - COLUMNS
    for cell in range(3):
        if position[cell] == LOCKED:
            cards -= 1
    return cards
