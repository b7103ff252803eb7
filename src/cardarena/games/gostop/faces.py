"""How the cards are named and shown."""

from typing import Literal

from cardarena.games.gostop import deck
from cardarena.kit.game import Card

MONTHS = (
    *("pine", "plum", "cherry", "wisteria", "iris", "peony"),
    *("bush clover", "pampas", "chrysanthemum", "maple", "paulownia", "rain"),
)

_Colour = Literal["red", "black", "green", "blue", "gold"]
# The first row that holds a card describes it.
_KINDS: tuple[tuple[int, str, _Colour, str], ...] = (
    (deck.RAIN_BRIGHT, "bright", "gold", "By the standard rules, three with this score only 2."),
    (deck.BRIGHTS, "bright", "gold", "Three brights score 3, four score 4 and five score 15."),
    (deck.BIRDS, "bird", "green", "An animal. The three birds together score 5 more."),
    (deck.CUP, "sake cup", "green", "An animal or, by the standard rules, two junk."),
    (deck.ANIMALS, "animal", "green", "Five animals score 1, and each further one 1 more."),
    (deck.RED_RIBBONS, "red ribbon", "red", "By the standard rules, all three score 3."),
    (deck.GRASS_RIBBONS, "grass ribbon", "red", "By the standard rules, all three score 3."),
    (deck.BLUE_RIBBONS, "blue ribbon", "blue", "By the standard rules, all three score 3."),
    (deck.RIBBONS, "ribbon", "red", "Five ribbons score 1, and each further one 1 more."),
    (deck.DOUBLE_JUNK, "double junk", "black", "Counts as two junk."),
    (deck.PLAIN_JUNK, "junk", "black", "Ten junk score 1, and each further one 1 more."),
)


def _face(card: int, code: str) -> Card:
    _, kind, colour, ability = next(row for row in _KINDS if row[0] & 1 << card)
    return Card(
        code, f"{MONTHS[card // 4]} {kind} ({card // 4 + 1})", code.lstrip("0"), colour, ability
    )


CARDS = tuple(_face(card, code) for card, code in enumerate(deck.CODES))
