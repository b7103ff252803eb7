# Compiled with mypyc.
"""How good a hand is: its share of the pot at a showdown, and where it stands now."""

import re
from collections.abc import Iterable
from itertools import combinations
from math import comb
from typing import Any, Final

from mypy_extensions import i64

from cardarena.errors import BadInput
from cardarena.games.holdem.strength import (
    ALL_RANKS,
    BIT,
    CATEGORY_SHIFT,
    COUNT,
    DECK_SIZE,
    FLUSH,
    STRAIGHT,
    bits_of,
    straights,
    strength,
)
from cardarena.kit.chance import Chance, secret_from
from cardarena.kit.standard_deck import CARD_OF, CODES

_MOST_OPPONENTS: Final = 8
_CARD: Final = re.compile(r"(?:10|[2-9TJQKA])[CDHS]")
_PIPS: Final = str.maketrans("♣♦♥♠", "CDHS")


def equity(
    cards: Iterable[str],
    board: Iterable[str] = (),
    opponents: int | Iterable[Iterable[str]] = 1,
    *,
    samples: int = 5000,
    seed: int = 0,
) -> float:
    """The share of the pot, from 0 to 1, that two cards win on average at a showdown.

    `opponents` is a number of random hands, or their hands, of which any may be short of cards.
    Cards are written "10H" or "Th", in a list or run together as in "AsKd". The answer is exact
    if the unknown cards can fall in no more than `samples` ways, and is otherwise the mean of
    that many deals, which follow from `seed`.
    """
    own, shared = read_cards(cards), read_cards(board)
    rivals = _rivals(opponents)
    if len(own) != 2 or any(len(hole) > 2 for hole in rivals):
        raise BadInput("a hand is two cards")
    if len(shared) > 5:
        raise BadInput(f"a board has at most five cards, not {len(shared)}")
    if samples < 1:
        raise BadInput(f"samples must be 1 or more, not {samples}")
    known = own + shared + [card for hole in rivals for card in hole]
    for card in known:
        if known.count(card) > 1:
            raise BadInput(f"the card {CODES[card]} is given twice")
    groups = [shared, *rivals]
    lacking = [5 - len(shared)] + [2 - len(hole) for hole in rivals]
    held, deck = [bits_of(group) for group in groups], deck_without(bits_of(known))
    ways, left = 1, len(deck)
    for count in lacking:
        ways, left = ways * comb(left, count), left - count
    if ways <= samples:
        return _every_deal(bits_of(own), held, lacking, deck, 0) / ways
    chance = Chance(secret_from(seed), "equity")
    return _some_deals(bits_of(own), held, lacking, deck, samples, chance) / samples


def read_cards(given: Iterable[str]) -> list[int]:
    text = given if isinstance(given, str) else " ".join([str(each) for each in given])
    upper = text.upper().translate(_PIPS)
    if _CARD.sub("", upper).strip(" ,\t\n"):
        raise BadInput(f"{text[:60]!r} is not cards such as 'AS', '10H' or 'Th'")
    return [CARD_OF[code.replace("T", "10")] for code in _CARD.findall(upper)]


def _rivals(opponents: Any) -> list[list[int]]:
    if isinstance(opponents, str):
        opponents = [opponents]
    hands = [read_cards(hole) for hole in opponents] if isinstance(opponents, Iterable) else None
    count = opponents if hands is None else len(hands)
    if count not in range(1, _MOST_OPPONENTS + 1):
        raise BadInput(f"there are 1 to {_MOST_OPPONENTS} opponents, not {count!r}")
    return hands or [[] for _ in range(int(count))]


def deck_without(gone: int) -> list[int]:
    """Each of the other cards as its bit."""
    return [BIT[card] for card in range(DECK_SIZE) if not gone & BIT[card]]


def any_cards(count: int, deck: list[int], gone: i64, chance: Chance) -> i64:
    """So many of the deck's that are not gone."""
    cards: i64 = 0
    while count:
        card: i64 = deck[chance.below(len(deck))]
        if not card & (gone | cards):
            cards |= card
            count -= 1
    return cards


def _share(own: i64, held: list[int]) -> float:
    """`held` is the board, and then each rival's cards."""
    board: i64 = held[0]
    mine, winners = strength(own | board), 1
    for at in range(1, len(held)):
        theirs = strength(board | held[at])
        if theirs > mine:
            return 0.0
        if theirs == mine:
            winners += 1
    return 1.0 / winners


def _every_deal(own: int, held: list[int], lacking: list[int], deck: list[int], at: int) -> float:
    if at == len(held):
        return _share(own, held)
    total, known = 0.0, held[at]
    later = sum(lacking[at + 1 :])
    for cards in combinations(deck, lacking[at]):
        bits: int = sum(cards)
        held[at] = known | bits
        rest = [card for card in deck if not card & bits] if later else deck
        total += _every_deal(own, held, lacking, rest, at + 1)
    held[at] = known
    return total


def _some_deals(
    own: int, held: list[int], lacking: list[int], deck: list[int], deals: int, chance: Chance
) -> float:
    total, dealt = 0.0, held.copy()
    for _ in range(deals):
        gone: i64 = 0
        for at in range(len(held)):
            cards = any_cards(lacking[at], deck, gone, chance)
            gone |= cards
            dealt[at] = cards | held[at]
        total += _share(own, dealt)
    return total


def standing(hole: i64, board: i64) -> float:
    """The share of all other pairs of cards that a hand beats as the board lies, ties halved."""
    suit: i64 = 0
    for shift in range(0, DECK_SIZE, 13):
        if COUNT[board >> shift & ALL_RANKS] >= 3:
            suit = ALL_RANKS << shift
    # Unseen cards of one rank are alike, bar one that could make a flush.
    kinds: list[int] = []
    for rank in range(13):
        unseen: i64 = (1 | 1 << 13 | 1 << 26 | 1 << 39) << rank & ~(hole | board)
        if unseen & suit:
            kinds.append(unseen & suit)
        if unseen & ~suit:
            kinds.append(unseen & ~suit)
    sizes = [kind.bit_count() for kind in kinds]
    mine = strength(hole | board)
    halves: i64 = 0
    hands: i64 = 0
    for first in range(len(kinds)):
        kind: i64 = kinds[first]
        one = kind & -kind
        size: i64 = sizes[first]
        for second in range(first, len(kinds)):
            other: i64 = kind ^ one if second == first else kinds[second]
            ways: i64 = size * (size - 1) >> 1 if second == first else size * sizes[second]
            if ways:
                theirs = strength(board | one | other & -other)
                hands += ways
                if mine >= theirs:
                    halves += 2 * ways if mine > theirs else ways
    return int(halves) / int(2 * hands)


def outs(hole: i64, board: i64) -> int:
    """About how many cards would give the hand a straight or a flush that the board lacks."""
    cards = hole | board
    category = strength(cards) >> CATEGORY_SHIFT
    ranks, shared = ranks_in(cards), ranks_in(board)
    to_flush = False
    for shift in range(0, DECK_SIZE, 13):
        if COUNT[cards >> shift & ALL_RANKS] == 4 and hole >> shift & ALL_RANKS:
            to_flush = category < FLUSH
    found = 9 if to_flush else 0
    for rank in range(13 if category < STRAIGHT else 0):
        if straights(ranks | 1 << rank) > straights(shared | 1 << rank):
            found += 3 if to_flush else 4
    return found


def ranks_in(cards: i64) -> i64:
    return (cards | cards >> 13 | cards >> 26 | cards >> 39) & ALL_RANKS
