"""The rule that an illegal action, or a person's pick of cards, breaks."""

from cardarena.games.shenzhen.board import BUILD, DRAGONS, PARK, UNPARK, Board, run_length
from cardarena.games.shenzhen.deck import COLUMNS, DRAGON, EMPTY, PLACE_NAMES, is_next, stacks
from cardarena.games.shenzhen.scene import CARDS

_STACKING = "only a number stacks, on the next higher number of another colour"
_NO_RUN = f"cards move together only if each stacks on the one beneath: {_STACKING}"
_NO_CELL = "no cell is free"


def broken_rule(board: Board, action: int) -> str:
    exposed = board.exposed()
    if action < PARK:
        return _run_fault(board, action >> 6, action >> 3 & 7, (action & 7) + 1)
    if action < UNPARK:
        return "that column is empty" if exposed[action - PARK] == EMPTY else _NO_CELL
    if action >= DRAGONS:
        showing = exposed.count(DRAGON + action - DRAGONS)
        if showing < 4:
            return f"all four of those dragons must be exposed, not {showing}"
        return "dragons need a cell that is free or holds one of them"
    card = exposed[action - BUILD if action >= BUILD else COLUMNS + (action - UNPARK) // 8]
    if card >= EMPTY:
        return "there is no card there to move"
    return _not_next(card) if action >= BUILD else _no_fit(card, exposed[action & 7])


def misfit(board: Board, cards: list[int], target: str) -> str | None:
    """`cards` were lifted together, and dropped on the zone `target` if there is one."""
    first = cards[0]
    if first not in board.cards():
        return "a card that has been collected stays where it is"
    if run_length(cards) < len(cards):
        return _NO_RUN
    if target in PLACE_NAMES[:COLUMNS]:
        base = board.exposed()[PLACE_NAMES.index(target)]
        return None if base == EMPTY or stacks(first, base) else _no_fit(first, base)
    if target in ("cells", "foundations") and cards[1:]:
        return "cells and foundations take one card at a time"
    if target == "cells":
        return None if EMPTY in board.cells else _NO_CELL
    if target == "foundations":
        return None if is_next(first, board.foundations) else _not_next(first)
    return None if target else f"the {CARDS[first].name} has nowhere to go: {_STACKING}"


def _run_fault(board: Board, source: int, target: int, size: int) -> str:
    column = board.columns[source]
    if source == target:
        return "cards must move to another column"
    if size > len(column):
        return f"that column has only {len(column)} cards"
    if size > run_length(column):
        return _NO_RUN
    return _no_fit(column[-size], board.columns[target][-1])


def _no_fit(card: int, base: int) -> str:
    return f"the {CARDS[card].name} cannot go on the {CARDS[base].name}: {_STACKING}"


def _not_next(card: int) -> str:
    rule = "which rises from 1 to 9 in one colour"
    return f"the {CARDS[card].name} is not next on a foundation, {rule}"
