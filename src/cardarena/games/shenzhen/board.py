# Compiled with mypyc.
"""Where the cards lie, and how they may move."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64, mypyc_attr

from cardarena.games.shenzhen import deck
from cardarena.games.shenzhen.deck import CELLS, COLUMNS, DRAGON, EMPTY, FLOWER, LOCKED
from cardarena.kit.masks import count, mask_of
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
# By the card at a column's end: a mask of those that may go on it.
_FITTING: Final = [
    mask_of([card for card in range(EMPTY) if base == EMPTY or deck.stacks(card, base)])
    for base in range(EMPTY + 1)
]
_ROUTES: Final = [[f"{start} {end}" for end in deck.PLACE_NAMES] for start in deck.PLACE_NAMES]


def run_length(column: list[int]) -> int:
    """How many cards at the end of a column can move together."""
    return count(_run_of(column))


def _run_of(column: list[int]) -> i64:
    """A mask of those cards."""
    if not column:
        return 0
    at: i64 = len(column) - 1
    card: i64 = column[at]
    run = 1 << card
    while at:
        at -= 1
        base: i64 = column[at]
        if not _fits(card, base):
            break
        run |= 1 << base
        card = base
    return run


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
        return deck.DECK_SIZE - left

    def exposed(self) -> list[int]:
        """By place: the last card of each column, then what is in each cell."""
        return [self._exposed_at(place) for place in range(PLACES)]

    def moves(self) -> list[int]:
        """The legal actions other than resigning, sorted."""
        # The card at each column's end in five bits, and a mask of all that could go on one.
        ends: i64 = 0
        wanted: i64 = 0
        at: i64
        for at in range(COLUMNS):
            card = self._exposed_at(at)
            ends |= card << 5 * at
            wanted |= _FITTING[card]
        moves: list[int] = []
        for at in range(COLUMNS):
            run = _run_of(self.columns[at])
            if run & wanted:
                _add_runs(moves, at, run, ends)
        cells: i64 = mask_of(self.cells)
        if cells >> EMPTY & 1:
            for at in range(COLUMNS):
                if _end_of(at, ends) != EMPTY:
                    moves.append(PARK + at)
        for cell in range(CELLS):
            card = self.cells[cell]
            if wanted >> card & 1:
                for at in range(COLUMNS):
                    if _fits(card, _end_of(at, ends)):
                        moves.append(UNPARK + 8 * cell + at)
        # For each suit, four bits count its exposed dragons.
        dragons: i64 = 0
        for at in range(PLACES):
            card = _end_of(at, ends) if at < COLUMNS else self._exposed_at(at)
            if deck.is_next(card, self.foundations):
                moves.append(BUILD + at)
            elif DRAGON <= card < FLOWER:
                dragons += 1 << 4 * (card - DRAGON)
        for suit in range(3):
            if dragons >> 4 * suit & 4 and (cells >> EMPTY | cells >> DRAGON + suit) & 1:
                moves.append(DRAGONS + suit)
        return moves

    def make(self, action: int, log: list[Happening]) -> None:
        """Carry out one of `moves()`, and all the collecting that follows."""
        if action >= DRAGONS:
            self._lock(action - DRAGONS, log)
        elif action >= BUILD:
            self._send_up(action - BUILD, "build", log)
        else:
            # Nothing was due to go up before, and only the source shows a new card.
            source = self._carry(action, log)
            if not deck.leaves_unasked(self._exposed_at(source), self.foundations):
                return
        self.auto_collect(log)

    def auto_collect(self, log: list[Happening]) -> None:
        place = 0
        while place < PLACES:
            if deck.leaves_unasked(self._exposed_at(place), self.foundations):
                self._send_up(place, "collect", log)
                place = 0
            else:
                place += 1

    def _carry(self, action: int, log: list[Happening]) -> int:
        """Move cards between columns and cells, and give the place that they left."""
        if action < PARK:
            source, target = action >> 6, action >> 3 & 7
            column = self.columns[source]
            run = [column.pop() for _ in range(1 + (action & 7))]
            run.reverse()
            self.columns[target].extend(run)
            _note(log, "move", run, source, target)
        elif action < UNPARK:
            source, cell = action - PARK, self.cells.index(EMPTY)
            self.cells[cell] = self._lift(source)
            _note(log, "park", ALONE[self.cells[cell]], source, COLUMNS + cell)
        else:
            source, target = COLUMNS + (action - UNPARK) // 8, action & 7
            card = self._lift(source)
            self.columns[target].append(card)
            _note(log, "unpark", ALONE[card], source, target)
        return source

    def _exposed_at(self, place: i64) -> i64:
        if place >= COLUMNS:
            return self.cells[place - COLUMNS]
        column = self.columns[place]
        return column[-1] if column else EMPTY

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
        log.append(Happening(kind, 0, ALONE[card], detail=deck.PLACE_NAMES[place]))

    def _lock(self, suit: int, log: list[Happening]) -> None:
        dragon = DRAGON + suit
        cell = self.cells.index(dragon if dragon in self.cells else EMPTY)
        places = [place for place, card in enumerate(self.exposed()) if card == dragon]
        cards = [self._lift(place) for place in places]
        self.cells[cell] = LOCKED + suit
        route = " ".join([deck.PLACE_NAMES[place] for place in [*places, COLUMNS + cell]])
        log.append(Happening("dragons", 0, cards, detail=route))


def _fits(card: i64, base: i64) -> bool:
    fitting: i64 = _FITTING[base]
    return fitting >> card & 1 == 1


def _end_of(column: i64, ends: i64) -> i64:
    return ends >> 5 * column & 31


def _add_runs(moves: list[int], source: i64, run: i64, ends: i64) -> None:
    target: i64
    for target in range(COLUMNS):
        base = _end_of(target, ends)
        if run & _FITTING[base]:
            one_card = 64 * source + 8 * target
            if base == EMPTY:
                for extra in range(count(run)):
                    moves.append(one_card + extra)
            else:
                moves.append(one_card + base % 9 - _end_of(source, ends) % 9 - 1)


def _note(log: list[Happening], kind: str, cards: list[int], source: int, target: int) -> None:
    log.append(Happening(kind, 0, cards, detail=_ROUTES[source][target]))
