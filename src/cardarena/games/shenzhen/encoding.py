"""A Shenzhen Solitaire view as numbers, for `cardarena.rl.encode`."""

from cardarena.games.shenzhen.rules import MAX_MOVES
from cardarena.kit.features import Features, numbered
from cardarena.v1.games.shenzhen_pb2 import ShenzhenView

_COLOURS = numbered("RGBF")
_RANKS = numbered("123456789D")
# Five cards dealt, the last a nine, and a run down to one.
_TALLEST_COLUMN = 13


def features(view: ShenzhenView) -> Features:
    out = Features()
    # Columns are read from the exposed end, as moves count their cards.
    places = [
        column.cards[-depth] if depth <= len(column.cards) else ""
        for column in view.columns
        for depth in range(1, _TALLEST_COLUMN + 1)
    ]
    for card in (*places, *view.cells, *view.locks):
        out.choice(card[:1], _COLOURS)
        out.choice(card[1:], _RANKS)
    out.amounts(built >= rank for built in view.foundations for rank in range(1, 10))
    out.amounts((view.collected / 40, view.moves / MAX_MOVES))
    return out
