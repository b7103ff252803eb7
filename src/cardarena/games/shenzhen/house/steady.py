# Compiled with mypyc.
"""Play without lookahead, by moves that cannot be undone and so cannot go round in circles."""

from cardarena.games.shenzhen.board import BUILD, DRAGONS, PARK, RESIGN, UNPARK, Board, run_length
from cardarena.games.shenzhen.deck import DRAGON, EMPTY, FLOWER, is_next, stacks


def useful_moves(board: Board, legal: list[int]) -> list[int]:
    """Each collects cards, uncovers a card that was not part of a run, or frees a place."""
    useful: list[int] = []
    for action in legal:
        if action < PARK:
            column = board.columns[action >> 6]
            size = (action & 7) + 1
            onto_card = len(board.columns[action >> 3 & 7]) > 0
            helps = size == run_length(column) and (onto_card or size < len(column))
        elif action < UNPARK:
            helps = run_length(board.columns[action - PARK]) == 1
        elif action < BUILD:
            helps = len(board.columns[action & 7]) > 0
        else:
            helps = action != RESIGN
        if helps:
            useful.append(action)
    return useful


def best_move(board: Board, legal: list[int]) -> int:
    best = RESIGN
    best_merit = -1000
    exposed = board.exposed()
    for action in useful_moves(board, legal):
        if action < PARK:
            merit = _promise(board, action >> 6, (action & 7) + 1, exposed)
            merit += 50 if board.columns[action >> 3 & 7] else 0
        elif action < UNPARK:
            merit = _promise(board, action - PARK, 1, exposed)
            merit += 6 if exposed[action - PARK] >= DRAGON else -2
        elif action < DRAGONS:
            merit = 60 if action < BUILD else 45
        else:
            merit = 200
        if merit > best_merit:
            best, best_merit = action, merit
    return best


def _promise(board: Board, source: int, size: int, exposed: list[int]) -> int:
    """How much is gained by digging in a column: the nearer a useful card, the more."""
    column = board.columns[source]
    left = len(column) - size
    if left == 0:
        return 4
    promise = 12 // left
    for at in range(left):
        card = column[at]
        if card == FLOWER or is_next(card, board.foundations):
            promise += 30 // (left - at)
    uncovered = column[left - 1]
    if DRAGON <= uncovered < FLOWER:
        return promise + 2 * exposed.count(uncovered) ** 2
    for card in exposed:
        if card < EMPTY and (stacks(uncovered, card) or stacks(card, uncovered)):
            promise += 10
    return promise
