# Compiled with mypyc.
"""Where the cards lie, and how they may move."""

from __future__ import annotations

from typing import Final

from mypy_extensions import mypyc_attr

from cardarena.games.shenzhen.deck import (
    CELLS,
    COLUMNS,
    DECK_SIZE,
    DRAGON,
    EMPTY,
    FLOWER,
    LOCKED,
    is_next,
    leaves_unasked,
    stacks,
)
from cardarena.kit.state import ALONE, Happening

# Action ids. Below PARK, 64 × source + 8 × target + cards - 1 moves a run between columns.
PARK: Final = 512
"""Add a column."""
UNPARK: Final = 520
"""Add 8 × cell + column."""
BUILD: Final = 544
"""Add a place: a column, or 8 + a cell."""
DRAGONS: Final = 555
"""Add a suit."""
RESIGN: Final = 558

PLACES: Final = 11
PLACE_NAMES: Final[list[str]] = [
    *[f"column-{column}" for column in range(COLUMNS)],
    *[f"cell-{cell}" for cell in range(CELLS)],
]
# By the card at a column's end: a mask of those that may go on it.
_FITTING: Final = [
    sum([1 << card for card in range(EMPTY) if base == EMPTY or stacks(card, base)])
    for base in range(EMPTY + 1)
]
_ROUTES: Final = [[f"{source} {target}" for target in PLACE_NAMES] for source in PLACE_NAMES]


def run_length(column: list[int]) -> int:
    """How many cards at the end of a column can move together."""
    start = len(column) - 1
    while start > 0 and stacks(column[start], column[start - 1]):
        start -= 1
    return len(column) - max(start, 0)


@mypyc_attr(serializable=True)
class Board:
    def __init__(self, columns: list[list[int]], cells: list[int], foundations: list[int]) -> None:
        self.columns = columns
        self.cells = cells
        self.foundations = foundations

    def copy(self) -> Board:
        columns = [column.copy() for column in self.columns]
        return Board(columns, self.cells.copy(), self.foundations.copy())

    def cards(self) -> list[int]:
        """Those not yet collected."""
        cards = [card for card in self.cells if card < EMPTY]
        for column in self.columns:
            cards.extend(column)
        return cards

    def collected(self) -> int:
        left = 0
        for card in self.cells:
            left += card < EMPTY
        for column in self.columns:
            left += len(column)
        return DECK_SIZE - left

    def exposed(self) -> list[int]:
        """By place: the last card of each column, then what is in each cell."""
        return [column[-1] if column else EMPTY for column in self.columns] + self.cells

    def moves(self) -> list[int]:
        """The legal actions other than resigning, sorted."""
        exposed = self.exposed()
        # The columns that can take a card, so that most pairs of columns are never compared.
        open_columns = [at for at in range(COLUMNS) if not DRAGON <= exposed[at] < EMPTY]
        # A mask of the cards that could go on any of them.
        wanted = 0
        for target in open_columns:
            wanted |= _FITTING[exposed[target]]
        moves: list[int] = []
        for source in range(COLUMNS):
            column = self.columns[source]
            run = run_length(column)
            for depth in range(1, run + 1):
                if wanted >> column[-depth] & 1:
                    self._add_runs(moves, source, run, exposed, open_columns)
                    break
        has_free_cell = EMPTY in self.cells
        if has_free_cell:
            for source in range(COLUMNS):
                if exposed[source] != EMPTY:
                    moves.append(PARK + source)
        for cell in range(CELLS):
            card = self.cells[cell]
            if card < EMPTY and wanted >> card & 1:
                for target in open_columns:
                    if exposed[target] == EMPTY or stacks(card, exposed[target]):
                        moves.append(UNPARK + 8 * cell + target)
        dragons = [0, 0, 0]
        for place in range(PLACES):
            card = exposed[place]
            if is_next(card, self.foundations):
                moves.append(BUILD + place)
            elif DRAGON <= card < FLOWER:
                dragons[card - DRAGON] += 1
        for suit in range(3):
            if dragons[suit] == 4 and (has_free_cell or DRAGON + suit in self.cells):
                moves.append(DRAGONS + suit)
        return moves

    def make(self, action: int, log: list[Happening]) -> None:
        """Carry out one of `moves()`, and all the collecting that follows."""
        if action < PARK:
            source, target = action >> 6, action >> 3 & 7
            column = self.columns[source]
            start = len(column) - 1 - (action & 7)
            run = column[start:]
            self.columns[source] = column[:start]
            self.columns[target].extend(run)
            _note(log, "move", run, source, target)
        elif action < UNPARK:
            cell = self.cells.index(EMPTY)
            self.cells[cell] = self._lift(action - PARK)
            _note(log, "park", ALONE[self.cells[cell]], action - PARK, COLUMNS + cell)
        elif action < BUILD:
            source, target = COLUMNS + (action - UNPARK) // 8, action & 7
            card = self._lift(source)
            self.columns[target].append(card)
            _note(log, "unpark", ALONE[card], source, target)
        elif action < DRAGONS:
            self._send_up(action - BUILD, "build", log)
        else:
            self._lock(action - DRAGONS, log)
        self.auto_collect(log)

    def auto_collect(self, log: list[Happening]) -> None:
        place = 0
        while place < PLACES:
            if place < COLUMNS:
                column = self.columns[place]
                card = column[-1] if column else EMPTY
            else:
                card = self.cells[place - COLUMNS]
            if leaves_unasked(card, self.foundations):
                self._send_up(place, "collect", log)
                place = 0
            else:
                place += 1

    def _add_runs(
        self, moves: list[int], source: int, run: int, exposed: list[int], open_columns: list[int]
    ) -> None:
        column = self.columns[source]
        top = exposed[source]
        for target in open_columns:
            base = exposed[target]
            if base == EMPTY:
                for extra in range(run):
                    moves.append(64 * source + 8 * target + extra)
            else:
                size = base % 9 - top % 9
                if 0 < size <= run and stacks(column[-size], base):
                    moves.append(64 * source + 8 * target + size - 1)

    def _lift(self, place: int) -> int:
        if place < COLUMNS:
            return self.columns[place].pop()
        card = self.cells[place - COLUMNS]
        self.cells[place - COLUMNS] = EMPTY
        return card

    def _send_up(self, place: int, kind: str, log: list[Happening]) -> None:
        card = self._lift(place)
        if card != FLOWER:
            self.foundations[card // 9] += 1
        log.append(Happening(kind, 0, ALONE[card], detail=PLACE_NAMES[place]))

    def _lock(self, suit: int, log: list[Happening]) -> None:
        dragon = DRAGON + suit
        cell = self.cells.index(dragon if dragon in self.cells else EMPTY)
        places = [place for place, card in enumerate(self.exposed()) if card == dragon]
        cards = [self._lift(place) for place in places]
        self.cells[cell] = LOCKED + suit
        route = " ".join([PLACE_NAMES[place] for place in [*places, COLUMNS + cell]])
        log.append(Happening("dragons", 0, cards, detail=route))


def _note(log: list[Happening], kind: str, cards: list[int], source: int, target: int) -> None:
    log.append(Happening(kind, 0, cards, detail=_ROUTES[source][target]))
