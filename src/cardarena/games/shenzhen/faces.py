"""How the cards are named and shown."""

from typing import Literal

from cardarena.games.shenzhen.deck import CODES, DRAGON, FLOWER
from cardarena.kit.game import Card

SUITS: tuple[Literal["red", "green", "black"], ...] = ("red", "green", "black")


def _face(card: int, code: str) -> Card:
    if card == FLOWER:
        return Card(code, "flower", code, "gold", "Leaves by itself as soon as it is exposed.")
    if card >= DRAGON:
        ability = "Stacks on nothing. Expose all four to collect them into a free cell."
        return Card(code, f"{SUITS[card - DRAGON]} dragon", code, SUITS[card - DRAGON], ability)
    return Card(code, f"{SUITS[card // 9]} {code[1]}", code, SUITS[card // 9])


CARDS = tuple(_face(card, code) for card, code in enumerate(CODES))
