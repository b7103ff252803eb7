"""Rich Man's cards: the standard deck's ranks, without the suits that the game ignores."""

from cardarena.kit.game import Card
from cardarena.kit.standard_art import joker, ranked
from cardarena.kit.svg import INK


def face(card: Card, bold: bool) -> str:
    return joker(bold) if card.code == "X" else ranked(card.code, "", INK, bold)
