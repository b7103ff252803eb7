# Compiled with mypyc.
"""Sets of cards as masks, in which card n is bit n."""


def mask_of(cards: list[int]) -> int:
    mask = 0
    for card in cards:
        mask |= 1 << card
    return mask


def cards_in(mask: int) -> list[int]:
    """In rising order."""
    cards: list[int] = []
    while mask:
        rest = mask & (mask - 1)
        cards.append((mask - rest).bit_length() - 1)
        mask = rest
    return cards


def count(mask: int) -> int:
    # Compiled, this is quicker than `bit_count` on the few cards of a hand or a kind.
    cards = 0
    while mask:
        mask &= mask - 1
        cards += 1
    return cards
