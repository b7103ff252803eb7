"""Sets of starting hands, in poker's usual notation."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import product

from cardarena.errors import BadInput
from cardarena.games.holdem.odds import read_cards
from cardarena.games.holdem.strength import RANK
from cardarena.kit.standard_deck import CODES

_RANKS = "23456789TJQKA"
_PART = re.compile(r"([2-9TJQKA]{2})([SO]?)(?:(\+)|-([2-9TJQKA]{2})\2)?")
_OF_RANK = [[card for card, rank in enumerate(RANK) if rank == each] for each in range(13)]


class Range:
    """Hands with weights, from text such as "QQ+, AKs, A2s-A5s, KQ:0.5, 7h6h".

    A hand that is named twice has its later weight, and one of weight 0 is left out.
    """

    def __init__(self, text: str) -> None:
        parts = map(_weights_in, str(text).replace(",", " ").split())
        weights = {hand: weight for part in parts for hand, weight in part.items()}
        self.weights = {hand: weight for hand, weight in weights.items() if weight}
        """By hand, such as ("AS", "KS"), with the higher card first."""

    def __contains__(self, hand: Iterable[str]) -> bool:
        return _key(read_cards(hand)) in self.weights

    def __iter__(self) -> Iterator[tuple[str, ...]]:
        return iter(self.weights)

    def __len__(self) -> int:
        return len(self.weights)


def _key(cards: Iterable[int]) -> tuple[str, ...]:
    return tuple(CODES[card] for card in sorted(cards, key=lambda card: (-RANK[card], card)))


def _weights_in(part: str) -> dict[tuple[str, ...], float]:
    name, colon, given = part.upper().partition(":")
    with suppress(ValueError, BadInput):
        match, weight = _PART.fullmatch(name.replace("10", "T")), float(given if colon else 1)
        hands = _hands_in(*match.groups()) if match else [read_cards(name)]
        if hands and len({*hands[0]}) == len(hands[0]) == 2 and 0 <= weight <= 1:
            return dict.fromkeys(map(_key, hands), weight)
    raise BadInput(f"{part[:40]!r} is not hands such as QQ+, AKs, A2s-A5s, 7h6h or KQo:0.5")


def _hands_in(first: str, suits: str, plus: str | None, last: str | None) -> list[list[int]]:
    """From one end to the other the lower card rises, and the higher stays or rises with it."""
    ends = [sorted(map(_RANKS.index, each)) for each in (first, last or first)]
    (low, high), (top, peak) = sorted(ends)
    if plus:
        top, peak = (12, 12) if low == high else (high - 1, high)
    if peak - high not in (0, top - low) or (low == high) != (top == peak):
        return []
    return [
        [one, other]
        for rank in range(low, top + 1)
        for one, other in product(_OF_RANK[rank], _OF_RANK[high + (rank - low) * (peak > high)])
        if one != other and suits != ("O" if one // 13 == other // 13 else "S")
    ]
