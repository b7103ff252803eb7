"""The rule that an illegal action breaks. Columns and cells count from 0, as in action names."""

from cardarena.games.shenzhen.board import BUILD, DRAGONS, PARK, UNPARK, Board, run_length
from cardarena.games.shenzhen.deck import CODES, COLUMNS, DRAGON, EMPTY

_STACKING = "only a number stacks, on the next higher number of another colour"


def broken_rule(board: Board, action: int) -> str:
    exposed = board.exposed()
    if action < PARK:
        return _run_fault(board, action >> 6, action >> 3 & 7, (action & 7) + 1)
    if action < UNPARK:
        column = action - PARK
        return f"column {column} is empty" if exposed[column] == EMPTY else "no cell is free"
    if action >= DRAGONS:
        showing = exposed.count(DRAGON + action - DRAGONS)
        if showing < 4:
            return f"all four of those dragons must be exposed, not {showing}"
        return "dragons need a cell that is free or holds one of them"
    card = exposed[action - BUILD if action >= BUILD else COLUMNS + (action - UNPARK) // 8]
    if card >= EMPTY:
        return "there is no card there to move"
    if action >= BUILD:
        return f"{CODES[card]} is not next on a foundation, which rises from 1 to 9 in one colour"
    return f"{CODES[card]} cannot go on {CODES[exposed[action & 7]]}: {_STACKING}"


def _run_fault(board: Board, source: int, target: int, size: int) -> str:
    column = board.columns[source]
    if source == target:
        return "cards must move to another column"
    if size > len(column):
        return f"column {source} has {len(column)} cards"
    if size > run_length(column):
        return f"cards move together only if each stacks on the one beneath: {_STACKING}"
    return f"{CODES[column[-size]]} cannot go on {CODES[board.columns[target][-1]]}: {_STACKING}"
