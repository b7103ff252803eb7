# Compiled with mypyc.
"""Boards packed for searching, and the positions one move away.

A position is its sorted cells and then its sorted columns, joined by a byte that is no card.
The order of columns or cells never decides what can be won, so boards that differ only in
that are one position. Nothing else is merged and no move is left out, which is what makes
a search that runs out of positions a proof.
"""

from typing import Final

from cardarena.games.shenzhen import deck
from cardarena.games.shenzhen.board import Board
from cardarena.games.shenzhen.deck import DRAGON, EMPTY, FLOWER, LOCKED, stacks

JOINT: Final = b"|"
_SINGLE: Final[list[bytes]] = [bytes([card]) for card in range(LOCKED + 1)]


def position_of(board: Board) -> bytes:
    cells = bytes(sorted([min(card, LOCKED) for card in board.cells if card != EMPTY]))
    return _pack([bytes(column) for column in board.columns], cells)


def neighbours(position: bytes) -> list[bytes]:
    columns = position.split(JOINT)
    cells = columns.pop(0)
    foundations = _foundations(position)
    tops = [column[len(column) - 1] if column else EMPTY for column in columns]
    found: list[bytes] = []
    for source in range(len(columns)):
        if tops[source] != EMPTY:
            _add_column_moves(found, columns, cells, foundations, tops, source)
    for cell in range(len(cells)):
        card = cells[cell]
        if card == LOCKED:
            break
        others = cells[:cell] + cells[cell + 1 :]
        if deck.is_next(card, foundations):
            found.append(_settle(columns.copy(), others, _raised(foundations, card)))
        for target in range(len(columns)):
            # Empty columns sort first, and one is as good as another.
            if stacks(card, tops[target]) or (target == 0 and tops[0] == EMPTY):
                after = columns.copy()
                after[target] = columns[target] + _SINGLE[card]
                found.append(_pack(after, others))
    _add_dragon_moves(found, columns, cells, foundations, tops)
    return found


def _add_column_moves(
    found: list[bytes],
    columns: list[bytes],
    cells: bytes,
    foundations: list[int],
    tops: list[int],
    source: int,
) -> None:
    column = columns[source]
    start = len(column) - 1
    top = tops[source]
    while True:
        card = column[start]
        beneath = column[start - 1] if start else EMPTY
        frees = deck.leaves_unasked(beneath, foundations)
        for target in range(len(columns)):
            if stacks(card, tops[target]) or (target == 0 and start > 0 and tops[0] == EMPTY):
                after = columns.copy()
                after[source] = column[:start]
                after[target] = columns[target] + column[start:]
                found.append(
                    _settle(after, cells, foundations.copy()) if frees else _pack(after, cells)
                )
        if card == top and len(cells) < 3:
            after = columns.copy()
            after[source] = column[:start]
            fuller = _with_card(cells, card)
            found.append(
                _settle(after, fuller, foundations.copy()) if frees else _pack(after, fuller)
            )
        if not stacks(card, beneath):
            break
        start -= 1
    if deck.is_next(top, foundations):
        after = columns.copy()
        after[source] = column[: len(column) - 1]
        found.append(_settle(after, cells, _raised(foundations, top)))


def _add_dragon_moves(
    found: list[bytes], columns: list[bytes], cells: bytes, foundations: list[int], tops: list[int]
) -> None:
    for dragon in range(DRAGON, FLOWER):
        showing = 0
        for top in tops:
            if top == dragon:
                showing += 1
        if showing == 0:
            continue
        others = cells.replace(_SINGLE[dragon], b"")
        if showing + len(cells) - len(others) == 4 and len(others) < 3:
            after = [c[:-1] if tops[at] == dragon else c for at, c in enumerate(columns)]
            found.append(_settle(after, others + _SINGLE[LOCKED], foundations.copy()))


def _foundations(position: bytes) -> list[int]:
    foundations = [9, 9, 9]
    for at in range(len(position)):
        card = position[at]
        if card < DRAGON and card % 9 < foundations[card // 9]:
            foundations[card // 9] = card % 9
    return foundations


def _raised(foundations: list[int], card: int) -> list[int]:
    raised = foundations.copy()
    raised[card // 9] += 1
    return raised


def _with_card(cells: bytes, card: int) -> bytes:
    at = 0
    while at < len(cells) and cells[at] < card:
        at += 1
    return cells[:at] + _SINGLE[card] + cells[at:]


def _settle(columns: list[bytes], cells: bytes, foundations: list[int]) -> bytes:
    """Collect all that leaves unasked. It changes both lists."""
    busy = True
    while busy:
        busy = False
        for at in range(len(columns)):
            column = columns[at]
            last = len(column) - 1
            if last >= 0 and _collects(column[last], foundations):
                columns[at] = column[:last]
                busy = True
        for at in range(len(cells)):
            if _collects(cells[at], foundations):
                cells = cells[:at] + cells[at + 1 :]
                busy = True
                break
    return _pack(columns, cells)


def _collects(card: int, foundations: list[int]) -> bool:
    if not deck.leaves_unasked(card, foundations):
        return False
    if card != FLOWER:
        foundations[card // 9] += 1
    return True


def _pack(columns: list[bytes], cells: bytes) -> bytes:
    """It takes over `columns`."""
    columns.sort()
    columns.insert(0, cells)
    return JOINT.join(columns)
