# Compiled with mypyc.
"""One deal in play: a board, a count of moves and an end."""

from __future__ import annotations

from typing import Any, Final

from cardarena.games.shenzhen.board import RESIGN, Board
from cardarena.games.shenzhen.deck import CELLS, CODES, COLUMNS, DECK, DECK_SIZE, EMPTY, PLACE_NAMES
from cardarena.kit.chance import Chance
from cardarena.kit.game import Game
from cardarena.kit.state import NOBODY, Happening, State

MAX_MOVES: Final = 300
ACTIONS: Final[list[str]] = [
    *[
        f"move:{source}-{target}:{size}"
        for source in range(COLUMNS)
        for target in range(COLUMNS)
        for size in range(1, 9)
    ],
    *[f"park:{column}" for column in range(COLUMNS)],
    *[f"unpark:{cell}-{column}" for cell in range(CELLS) for column in range(COLUMNS)],
    *[f"build:{column}" for column in range(COLUMNS)],
    *[f"build:cell{cell}" for cell in range(CELLS)],
    *["dragons:RD", "dragons:GD", "dragons:BD", "resign"],
]


class ShenzhenState(State):
    def __init__(self, game: Game[Any, Any], secret: bytes, board: Board, deal: str) -> None:
        super().__init__(game, secret)
        self.board = board
        self.moves = 0
        # Both are kept as the text that a view shows. The history is written when it is read.
        self.deal = deal
        self._history = ""
        self._unwritten: list[str] = []

    @property
    def history(self) -> str:
        for name in self._unwritten:
            self._history = f"{self._history} {name}" if self._history else name
        self._unwritten.clear()
        return self._history

    @history.setter
    def history(self, text: str) -> None:
        self._history = text
        self._unwritten.clear()

    @property
    def won(self) -> bool:
        return self.board.collected() == DECK_SIZE

    def scores(self) -> list[int]:
        return [1000 * self.board.collected() + MAX_MOVES - self.moves]

    def copy(self) -> ShenzhenState:
        twin = ShenzhenState(self.game, self.secret, self.board.copy(), self.deal)
        self.share_progress_with(twin)
        twin.moves = self.moves
        twin.history = self.history
        return twin

    def find_legal(self) -> list[int]:
        legal = self.board.moves()
        legal.append(RESIGN)
        return legal

    def play(self, action: int) -> None:
        self._unwritten.append(ACTIONS[action])
        if action == RESIGN:
            self._end("resign")
        else:
            self.moves += 1
            self.board.make(action, self.log)
            self.end_if_finished()

    def begin(self) -> None:
        for at in range(COLUMNS):
            if column := self.board.columns[at]:
                self.log.append(Happening("deal", NOBODY, column.copy(), detail=PLACE_NAMES[at]))
        self.board.auto_collect(self.log)
        self.end_if_finished()

    def end_if_finished(self) -> None:
        if len(self._legal_now()) == 1:
            self._end("win" if self.won else "stuck")
        elif self.moves >= MAX_MOVES:
            self._end("out_of_moves")

    def _end(self, kind: str) -> None:
        self.over = True
        self._legal = None
        self.log.append(Happening(kind, 0, amount=self.moves))


def dealt(game: Game[Any, Any], secret: bytes) -> ShenzhenState:
    deck = DECK.copy()
    Chance(secret, "deck").shuffle(deck)
    columns = [deck[at : at + 5] for at in range(0, DECK_SIZE, 5)]
    lines = [" ".join([CODES[card] for card in column]) for column in columns]
    board = Board(columns, [EMPTY] * CELLS, [0, 0, 0])
    state = ShenzhenState(game, secret, board, "\n".join(lines) + "\n")
    state.begin()
    return state
