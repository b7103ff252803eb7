# Compiled with mypyc.
"""Places and cards. A number is 9 × suit + rank - 1; then come the three dragons and the flower."""

from typing import Final

COLUMNS: Final = 8
CELLS: Final = 3
PLACE_NAMES: Final[list[str]] = [
    *[f"column-{column}" for column in range(COLUMNS)],
    *[f"cell-{cell}" for cell in range(CELLS)],
]
DECK_SIZE: Final = 40

DRAGON: Final = 27
"""The red dragon. Add a suit for the others."""
FLOWER: Final = 30
EMPTY: Final = 31
"""In place of a card."""
LOCKED: Final = 32
"""In place of a cell's card. Add the suit of the dragons that lock it."""

CODES: Final[list[str]] = [
    *[f"{suit}{rank}" for suit in "RGB" for rank in range(1, 10)],
    *["RD", "GD", "BD", "FL"],
]
CARD_IDS: Final[dict[str, int]] = {code: card for card, code in enumerate(CODES)}
DECK: Final[list[int]] = sorted([*range(FLOWER + 1), *list(range(DRAGON, FLOWER)) * 3])


def stacks(card: int, base: int) -> bool:
    """Whether `card` may lie on `base`."""
    return base < DRAGON and card < DRAGON and base % 9 == card % 9 + 1 and base != card + 1


def is_next(card: int, foundations: list[int]) -> bool:
    return card < DRAGON and foundations[card // 9] == card % 9


def leaves_unasked(card: int, foundations: list[int]) -> bool:
    """Whether an exposed card is collected automatically."""
    if card >= DRAGON:
        return card == FLOWER
    below = card % 9
    return foundations[card // 9] == below and (
        below < 2
        or (foundations[0] >= below and foundations[1] >= below and foundations[2] >= below)
    )
