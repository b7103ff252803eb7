# Compiled with mypyc.
"""Ranks poker hands.

A set of cards is 13 bits for each suit, with the 2 lowest and the Ace highest. A strength is a
category, the ranks that make it, and its kickers, so that the greater number wins.
"""

from typing import Final

from mypy_extensions import i64

from cardarena.kit.standard_deck import RANK_NAMES

DECK_SIZE: Final = 52
RANK: Final[list[int]] = [(card - 1) % 13 for card in range(DECK_SIZE)]
"""By card: 0 for a 2, and 12 for an Ace."""
BIT: Final[list[int]] = [1 << (card // 13 * 13 + RANK[card]) for card in range(DECK_SIZE)]
COUNT: Final = bytes([ranks.bit_count() for ranks in range(1 << 13)])

CATEGORIES: Final = [
    *("high card", "pair", "two pair", "three of a kind", "straight"),
    *("flush", "full house", "four of a kind", "straight flush"),
]
ALL_RANKS: Final = 8191
CATEGORY_SHIFT: Final = 26
STRAIGHT: Final = 4
FLUSH: Final = 5


def bits_of(cards: list[int]) -> int:
    bits = 0
    for card in cards:
        bits |= BIT[card]
    return bits


def strength(cards: i64) -> i64:
    """Of the best five among any number of cards."""
    clubs, diamonds = cards & ALL_RANKS, cards >> 13 & ALL_RANKS
    hearts, spades = cards >> 26 & ALL_RANKS, cards >> 39
    ranks = clubs | diamonds | hearts | spades
    flush: i64 = 0
    if COUNT[clubs] >= 5 or COUNT[diamonds] >= 5 or COUNT[hearts] >= 5 or COUNT[spades] >= 5:
        flush = _suited(clubs, _suited(diamonds, _suited(hearts, _suited(spades, 0))))
        if flush >> CATEGORY_SHIFT > FLUSH:
            return flush
    twice = clubs & diamonds | hearts & spades | (clubs | diamonds) & (hearts | spades)
    thrice = clubs & diamonds & (hearts | spades) | hearts & spades & (clubs | diamonds)
    if thrice:
        four = clubs & diamonds & hearts & spades
        if four:
            four = _highest(four, 1)
            return 7 << CATEGORY_SHIFT | four << 13 | _highest(ranks ^ four, 1)
        three = _highest(thrice, 1)
        if twice != three:
            return 6 << CATEGORY_SHIFT | three << 13 | _highest(twice ^ three, 1)
    if flush:
        return flush
    run = straights(ranks)
    if run:
        return STRAIGHT << CATEGORY_SHIFT | _highest(run, 1) << 16
    if thrice:
        return 3 << CATEGORY_SHIFT | thrice << 13 | _highest(ranks ^ thrice, 2)
    pairs = _highest(twice, 2)
    count: i64 = COUNT[pairs]
    return count << CATEGORY_SHIFT | pairs << 13 | _highest(ranks ^ pairs, 5 - 2 * count)


def straights(ranks: i64) -> i64:
    """A bit for each straight in these ranks, with bit 0 for the one that ends in a 5."""
    low = ranks << 1 | ranks >> 12
    return low & low >> 1 & low >> 2 & low >> 3 & low >> 4


def _suited(ranks: i64, best: i64) -> i64:
    """The strength of one suit's flush, if it has one that beats `best`."""
    if COUNT[ranks] < 5:
        return best
    run = straights(ranks)
    value: i64 = FLUSH << CATEGORY_SHIFT | _highest(ranks, 5)
    if run:
        value = 8 << CATEGORY_SHIFT | _highest(run, 1) << 16
    return value if value > best else best


def _highest(ranks: i64, wanted: i64) -> i64:
    extra: i64 = COUNT[ranks]
    while extra > wanted:
        ranks &= ranks - 1
        extra -= 1
    return ranks


def best_five(hole: list[int], board: list[int]) -> list[int]:
    """With as few of the hole cards as will do."""
    kept = board + hole
    best = strength(bits_of(kept))
    for card in reversed(board + hole):
        if len(kept) > 5 and strength(bits_of(kept) ^ BIT[card]) == best:
            kept.remove(card)
    return kept


def in_words(value: int) -> str:
    """Such as "two pair, Kings and 7s"."""
    category = value >> CATEGORY_SHIFT
    made, kickers = _rank_names(value >> 13), _rank_names(value)
    if category == 0:
        return f"{kickers[0]} high"
    if category == 1:
        return f"a pair of {made[0]}s"
    if category == 2:
        return f"two pair, {made[0]}s and {made[1]}s"
    if category in (3, 7):
        return f"{CATEGORIES[category].split()[0]} {made[0]}s"
    if category == 6:
        return f"a full house, {made[0]}s over {kickers[0]}s"
    if category == 8 and made[0] == "Ace":
        return "a royal flush"
    return f"a {CATEGORIES[category]}, {(made or kickers)[0]} high"


def told_apart(value: int, others: list[int]) -> str:
    """In words, with the card that parts it from the nearest of those that read the same."""
    words = in_words(value)
    alike = [each for each in others if each and each != value and in_words(each) == words]
    if not alike:
        return words
    return f"{words}, {_rank_names(value & ~min(alike, key=lambda each: each ^ value))[0]} kicker"


def _rank_names(ranks: int) -> list[str]:
    return [RANK_NAMES[(rank + 1) % 13] for rank in range(12, -1, -1) if ranks >> rank & 1]
