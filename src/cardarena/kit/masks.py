# Compiled with mypyc.
"""Sets of cards as masks, in which card n is bit n."""

from typing import Final

_PLACES: Final[list[list[int]]] = [
    [place for place in range(8) if byte >> place & 1] for byte in range(256)
]


def mask_of(cards: list[int]) -> int:
    mask = 0
    for card in cards:
        mask |= 1 << card
    return mask


def cards_in(mask: int) -> list[int]:
    """In rising order."""
    cards: list[int] = []
    first = 0
    while mask:
        if mask & 255:
            for place in _PLACES[mask & 255]:
                cards.append(first + place)
        mask >>= 8
        first += 8
    return cards


def count(mask: int) -> int:
    # Compiled, this is quicker than `bit_count` on the few cards of a hand or a kind.
    cards = 0
    while mask:
        mask &= mask - 1
        cards += 1
    return cards
