"""Where things lie on a board of 80 by 24 cells."""

from cardarena.games.shenzhen.deck import COLUMNS
from cardarena.terminal.shenzhen.patience import CELL_PLACES, PLACES

WIDTH = 80
CARD_WIDTH = 8
CARD_HEIGHT = 4
COLUMNS_TOP = 6
_PITCH = 10
DRAGON_BUTTONS = (3 * _PITCH, 0)


def corner(place: int, depth: int = 0) -> tuple[int, int]:
    """The top left of the card that has `depth` cards beneath it."""
    if place < COLUMNS:
        return 1 + _PITCH * place, COLUMNS_TOP + depth
    # The dragons' buttons take the room of one card, after the cells.
    return 1 + _PITCH * (place - COLUMNS + (place not in CELL_PLACES)), 0


def place_at(x: int, y: int) -> int | None:
    """The place that a card dropped here is meant for. A column reaches the foot of the screen."""
    for place in PLACES:
        if 0 <= x - corner(place)[0] + 1 < _PITCH and (place < COLUMNS) == (y >= COLUMNS_TOP - 1):
            return place
    return None
