# Compiled with mypyc.
"""The 48 cards. A card is 4 × month + its place in the month, and a pile is a mask of cards."""

from collections.abc import Iterable
from typing import Final

from cardarena.kit.masks import cards_in

_LETTERS: Final = "BRJK ARJK BRJK ARJK ARJK ARJK ARJK BAJK ARJK ARJK BDJK BARD"
CODES: Final[list[str]] = [
    f"{month + 1:02}{letter}"
    for month, letters in enumerate(_LETTERS.split())
    for letter in letters
]
CARD_IDS: Final[dict[str, int]] = {code: card for card, code in enumerate(CODES)}
DECK: Final = (1 << 48) - 1


def month_of(card: int) -> int:
    """The pile of all four cards of its month."""
    return 15 << (card & ~3)


def pile_of(codes: Iterable[str]) -> int:
    pile = 0
    for code in codes:
        pile |= 1 << CARD_IDS[code]
    return pile


def codes_in(pile: int) -> list[str]:
    return [CODES[card] for card in cards_in(pile)]


def whole_months(pile: int) -> int:
    """The cards of `pile` whose month lies in it complete."""
    return (pile & pile >> 1 & pile >> 2 & pile >> 3 & 0x111111111111) * 15


def _lettered(letters: str) -> int:
    return pile_of([code for code in CODES if code[2] in letters])


BRIGHTS: Final[int] = _lettered("B")
ANIMALS: Final[int] = _lettered("A")
RIBBONS: Final[int] = _lettered("R")
PLAIN_JUNK: Final[int] = _lettered("JK")
DOUBLE_JUNK: Final[int] = _lettered("D")
RAIN_BRIGHT: Final[int] = pile_of(["12B"])
CUP: Final[int] = pile_of(["09A"])
BIRDS: Final[int] = pile_of(["02A", "04A", "08A"])
RED_RIBBONS: Final[int] = pile_of(["01R", "02R", "03R"])
GRASS_RIBBONS: Final[int] = pile_of(["04R", "05R", "07R"])
BLUE_RIBBONS: Final[int] = pile_of(["06R", "09R", "10R"])
RIBBON_SETS: Final[list[int]] = [RED_RIBBONS, GRASS_RIBBONS, BLUE_RIBBONS]
