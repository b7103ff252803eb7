# Compiled with mypyc.
"""From a board to its view, and back."""

from typing import Final

from cardarena.games.shenzhen.board import Board
from cardarena.games.shenzhen.deck import CARD_IDS, CELLS, CODES, DRAGON, EMPTY, FLOWER, LOCKED
from cardarena.games.shenzhen.rules import ShenzhenState
from cardarena.v1.games.shenzhen_pb2 import ShenzhenView

# Each by what is in a cell.
_LOOSE: Final[list[str]] = [*CODES, "", "", "", ""]
_LOCKS: Final[list[str]] = [""] * LOCKED + CODES[DRAGON:FLOWER]


def view_of(state: ShenzhenState) -> ShenzhenView:
    board = state.board
    view = ShenzhenView(
        cells=[_LOOSE[card] for card in board.cells],
        locks=[_LOCKS[card] for card in board.cells],
        foundations=board.foundations,
        collected=board.collected(),
        moves=state.moves,
        deal=state.deal,
        history=state.history,
    )
    add = view.columns.add
    for column in board.columns:
        add(cards=[CODES[card] for card in column])
    return view


def board_of(view: ShenzhenView) -> Board:
    cells = [CARD_IDS.get(code, EMPTY) for code in view.cells]
    for cell in range(CELLS):
        if view.locks[cell]:
            cells[cell] = LOCKED + CARD_IDS[view.locks[cell]] - DRAGON
    columns = [[CARD_IDS[code] for code in column.cards] for column in view.columns]
    return Board(columns, cells, list(view.foundations))
