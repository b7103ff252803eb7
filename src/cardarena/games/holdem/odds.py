# Compiled with mypyc.
"""How good a hand is: its share of the pot at a showdown, and where it stands now."""

import re
from collections.abc import Iterable
from itertools import combinations, product
from math import comb, prod
from random import Random
from typing import Any, Final, NamedTuple

from mypy_extensions import i64

from cardarena.errors import BadInput
from cardarena.games.holdem import strength as ranking
from cardarena.games.holdem.strength import ALL_RANKS, BIT, COUNT, DECK_SIZE, bits_of, strength
from cardarena.kit.chance import Chance, secret_from
from cardarena.kit.standard_deck import CARD_OF, CODES

_MOST_OPPONENTS: Final = 8
_MOST_ROUNDS: Final = 200
_CARD: Final = re.compile(r"(?:10|[2-9TJQKA])[CDHS]")
_PIPS: Final = str.maketrans("♣♦♥♠", "CDHS")


class HandValue(NamedTuple):
    """The greater wins, and equals split the pot."""

    strength: int
    category: str
    description: str


def evaluate(cards: Iterable[str]) -> HandValue:
    """The best poker hand among five cards or more, which are written as for `equity`."""
    held = read_cards(cards)
    if len(held) < 5:
        raise BadInput(f"a poker hand needs five cards or more, not {len(held)}")
    value = strength(_distinct(held))
    category = ranking.CATEGORIES[value >> ranking.CATEGORY_SHIFT]
    return HandValue(value, category, ranking.in_words(value))


def equity(
    cards: Iterable[str],
    board: Iterable[str] = (),
    opponents: int | Iterable[Iterable[Any]] = 1,
    *,
    samples: int = 5000,
    seed: int = 0,
) -> float:
    """The share of the pot, from 0 to 1, that two cards win on average at a showdown.

    `opponents` is a number of random hands, or for each a Range or a hand, which may be short of
    cards. Cards are written "10H" or "Th", in a list or run together as in "AsKd". The answer is
    exact if the unknown cards can fall in no more than `samples` ways, and is otherwise the mean
    of that many deals, which follow from `seed`.
    """
    own, shared, given = read_cards(cards), read_cards(board), _rivals(opponents)
    rivals = [read_cards(each) for each in given if not hasattr(each, "weights")]
    if len(own) != 2 or any(len(hole) > 2 for hole in rivals):
        raise BadInput("a hand is two cards")
    if len(shared) > 5:
        raise BadInput(f"a board has at most five cards, not {len(shared)}")
    if samples < 1:
        raise BadInput(f"samples must be 1 or more, not {samples}")
    known = _distinct(own + shared + [card for hole in rivals for card in hole])
    ranges = [_left_of(each, known) for each in given if hasattr(each, "weights")]
    lacking = [5 - len(shared)] + [2 - len(hole) for hole in rivals] + [0] * len(ranges)
    held, deck = [bits_of(group) for group in [shared, *rivals]], deck_without(known)
    ways, left = 1, len(deck) - 2 * len(ranges)
    for count in lacking:
        ways, left = ways * comb(left, count), left - count
    mine, total, weights = bits_of(own), 0.0, 0.0
    if ways * prod([len(each) for each in ranges]) <= samples:
        for hands in product(*ranges):
            if (gone := sum(hands)).bit_count() == 2 * len(hands):
                weight = prod([each[hand] for each, hand in zip(ranges, hands, strict=True)])
                rest = deck_without(known | gone)
                total += weight * _every_deal(mine, held + list(hands), lacking, rest, 0)
                weights += weight * ways
    else:
        chance, drawn = Chance(secret_from(seed), "equity"), _drawn(ranges, samples, seed)
        weights = float(len(drawn))
        total = _some_deals(mine, held, lacking, deck, drawn, chance)
    if not weights:
        raise BadInput("the ranges have no hands that fit with each other and the known cards")
    return total / weights


def read_cards(given: Iterable[str]) -> list[int]:
    text = given if isinstance(given, str) else " ".join([str(each) for each in given])
    upper = text.upper().translate(_PIPS)
    if _CARD.sub("", upper).strip(" ,\t\n"):
        raise BadInput(f"{text[:60]!r} is not cards such as 'AS', '10H' or 'Th'")
    return [CARD_OF[code.replace("T", "10")] for code in _CARD.findall(upper)]


def _distinct(cards: list[int]) -> int:
    for card in cards:
        if cards.count(card) > 1:
            raise BadInput(f"the card {CODES[card]} is given twice")
    return bits_of(cards)


def _rivals(opponents: Any) -> list[Any]:
    if isinstance(opponents, str) or hasattr(opponents, "weights"):
        opponents = [opponents]
    hands = list(opponents) if isinstance(opponents, Iterable) else None
    count = opponents if hands is None else len(hands)
    if count not in range(1, _MOST_OPPONENTS + 1):
        raise BadInput(f"there are 1 to {_MOST_OPPONENTS} opponents, not {count!r}")
    return hands or [""] * int(count)


def _left_of(hands: Any, known: int) -> dict[int, float]:
    """A Range's weights by bits, without the hands that the known cards rule out."""
    weights = {BIT[CARD_OF[a]] | BIT[CARD_OF[b]]: each for (a, b), each in hands.weights.items()}
    return {hand: weight for hand, weight in weights.items() if not hand & known}


def _drawn(ranges: list[dict[int, float]], count: int, seed: int) -> list[tuple[int, ...]]:
    """A hand from each range, so many times, or fewer if they hardly ever fit together."""
    drawn: list[tuple[int, ...]] = [] if ranges else [()] * count
    for attempt in range(_MOST_ROUNDS if ranges else 0):
        if len(drawn) < count:
            rng = Random(f"{seed} {attempt}")
            each = [rng.choices(list(hands), list(hands.values()), k=count) for hands in ranges]
            drawn += [h for h in zip(*each, strict=True) if sum(h).bit_count() == 2 * len(h)]
    return drawn[:count]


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
    own: int, held: list[int], lacking: list[int], deck: list[int], drawn: list[Any], chance: Chance
) -> float:
    """One for each of `drawn`, which has the hands of the rivals who have ranges."""
    total, dealt = 0.0, held.copy()
    for hands in drawn:
        gone: i64 = 0
        if hands:
            gone, dealt = sum(hands), held + list(hands)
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
    category = strength(cards) >> ranking.CATEGORY_SHIFT
    ranks, shared = ranks_in(cards), ranks_in(board)
    to_flush = False
    for shift in range(0, DECK_SIZE, 13):
        if COUNT[cards >> shift & ALL_RANKS] == 4 and hole >> shift & ALL_RANKS:
            to_flush = category < ranking.FLUSH
    found = 9 if to_flush else 0
    for rank in range(13 if category < ranking.STRAIGHT else 0):
        if ranking.straights(ranks | 1 << rank) > ranking.straights(shared | 1 << rank):
            found += 3 if to_flush else 4
    return found


def ranks_in(cards: i64) -> i64:
    return (cards | cards >> 13 | cards >> 26 | cards >> 39) & ALL_RANKS
