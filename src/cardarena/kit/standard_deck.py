"""The 52 cards and two Jokers, numbered 13 × suit + rank, with the Jokers last."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Final

from cardarena.kit.game import Card

ART: Final = "cardarena.kit.standard_art"
SUITS: Final = ("C", "D", "H", "S")
SUIT_NAMES: Final = ("clubs", "diamonds", "hearts", "spades")
RANKS: Final = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
RANK_NAMES: Final = ("Ace", *RANKS[1:10], "Jack", "Queen", "King")

CARDS: Final = (
    *(
        Card(rank + suit, f"{name} of {suit_name}", rank + pip, "red" if suit in "DH" else "black")
        for suit, suit_name, pip in zip(SUITS, SUIT_NAMES, "♣♦♥♠", strict=True)
        for rank, name in zip(RANKS, RANK_NAMES, strict=True)
    ),
    Card("X1", "Joker", "Jkr", "gold"),
    Card("X2", "Joker", "Jkr", "gold"),
)
CODES: Final = [card.code for card in CARDS]
CARD_OF: Final = {code: card for card, code in enumerate(CODES)}


def with_abilities(by_ranks: Mapping[str, str]) -> tuple[Card, ...]:
    """The deck, given the ability of each group of ranks, such as "8 Q". The Jokers' rank is X."""
    by_rank = {rank: ability for ranks, ability in by_ranks.items() for rank in ranks.split()}
    return tuple(replace(card, ability=by_rank[card.code[:-1]]) for card in CARDS)
