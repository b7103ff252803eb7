"""Checks on a table, for the conformance suite."""

from collections import Counter

from cardarena.games.shenzhen.deck import CODES, DECK, DRAGON, FLOWER, LOCKED, leaves_unasked
from cardarena.games.shenzhen.rules import MAX_MOVES, ShenzhenState


def audit(state: ShenzhenState) -> list[str]:
    """For whole deals: a partial one may lack cards from the start."""
    board = state.board
    found = Counter(board.cards())
    for suit, height in enumerate(board.foundations):
        found.update(range(9 * suit, 9 * suit + height))
        found[DRAGON + suit] += 4 * board.cells.count(LOCKED + suit)
    found[FLOWER] = found[FLOWER] or 1
    faults = [
        f"there are {found[card]} of {CODES[card]}, not {copies}"
        for card, copies in Counter(DECK).items()
        if found[card] != copies
    ]
    faults += [
        f"{CODES[card]} should have been collected"
        for card in board.exposed()
        if leaves_unasked(card, board.foundations)
    ]
    if state.moves > MAX_MOVES:
        faults.append(f"{state.moves} moves were made")
    return faults
