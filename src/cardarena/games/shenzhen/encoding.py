# Compiled with mypyc.
"""A board of Shenzhen Solitaire as numbers: from its view, or straight from the table."""

from typing import Final

from cardarena.games.shenzhen.board import Board
from cardarena.games.shenzhen.deck import CODES, DECK_SIZE, DRAGON, EMPTY, LOCKED
from cardarena.games.shenzhen.rules import MAX_MOVES, ShenzhenState
from cardarena.games.shenzhen.views import board_of
from cardarena.kit.features import Features
from cardarena.v1.games.shenzhen_pb2 import ShenzhenView

_COLOURS: Final = 4
_RANKS: Final = 10
# By card. The flower has a colour of its own, and no rank.
_COLOUR: Final = ["RGBF".find(code[0]) for code in CODES]
_RANK: Final = ["123456789D".find(code[1]) for code in CODES]
# Five cards dealt, the last a nine, and a run down to one.
_TALLEST_COLUMN: Final = 13


def features(view: ShenzhenView) -> Features:
    out = Features()
    _lay_out(out, board_of(view), view.moves)
    return out


def observe(state: ShenzhenState, seat: int, out: Features) -> None:
    _lay_out(out, state.board, state.moves)


def _lay_out(out: Features, board: Board, moves: int) -> None:
    for column in board.columns:
        # Columns are read from the exposed end, as moves count their cards.
        shown = min(len(column), _TALLEST_COLUMN)
        for depth in range(shown):
            _card(out, column[-1 - depth])
        out.skip((_TALLEST_COLUMN - shown) * (_COLOURS + _RANKS))
    for cell in board.cells:
        _card(out, cell)
    for cell in board.cells:
        _card(out, cell - LOCKED + DRAGON if cell >= LOCKED else EMPTY)
    for built in board.foundations:
        out.bits((1 << built) - 1, 9)
    out.amount(board.collected(), DECK_SIZE)
    out.amount(moves, MAX_MOVES)


def _card(out: Features, card: int) -> None:
    if card < EMPTY:
        out.one_of(_COLOUR[card], _COLOURS)
        out.one_of(_RANK[card], _RANKS)
    else:
        out.skip(_COLOURS + _RANKS)
