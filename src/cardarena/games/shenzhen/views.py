# Compiled with mypyc.
"""From a board to its view, and back."""

from typing import Final

from cardarena.games.shenzhen.board import Board
from cardarena.games.shenzhen.deck import CARD_IDS, CELLS, CODES, DRAGON, EMPTY, FLOWER, LOCKED
from cardarena.games.shenzhen.rules import ShenzhenState
from cardarena.kit.packing import Form
from cardarena.v1.games.shenzhen_pb2 import ShenzhenView

# Each by what is in a cell.
_LOOSE: Final[list[str]] = [*CODES, "", "", "", ""]
_LOCKS: Final[list[str]] = [""] * LOCKED + CODES[DRAGON:FLOWER]
_VIEW: Final = Form(ShenzhenView, cells=_LOOSE, locks=_LOCKS)
_COLUMN: Final = Form(ShenzhenView.Column, cards=CODES)


def view_of(state: ShenzhenState, seat: int) -> bytes:
    board = state.board
    view = _VIEW.blank()
    for cards in board.columns:
        column = _COLUMN.blank()
        column.words("cards", cards)
        view.part("columns", column)
    view.words("cells", board.cells)
    view.words("locks", board.cells)
    view.numbers("foundations", board.foundations)
    view.number("collected", board.collected())
    view.number("moves", state.moves)
    view.text("deal", state.deal)
    view.text("history", state.history)
    return view.packed()


def board_of(view: ShenzhenView) -> Board:
    cells = [CARD_IDS.get(code, EMPTY) for code in view.cells]
    for cell in range(CELLS):
        if view.locks[cell]:
            cells[cell] = LOCKED + CARD_IDS[view.locks[cell]] - DRAGON
    columns = [[CARD_IDS[code] for code in column.cards] for column in view.columns]
    return Board(columns, cells, list(view.foundations))
