"""Cards as SVG. A game draws its own with `face(card, bold)` in the part `art`."""

from html import escape
from typing import Any

from cardarena.errors import unknown
from cardarena.kit import svg
from cardarena.kit.game import HIDDEN, Card, Game

STYLES: tuple[str, ...] = ("classic", "bold")
"""The first is the default. The second has large indices and high contrast, for small screens."""
_PIECES = svg.pieces_of(__package__)


def card_svg(kind: type[Game[Any, Any]], code: str, style: str) -> str:
    """A standalone picture, 100 by 140, that needs no style sheet. The code "?" gives the back."""
    if style not in STYLES:
        raise unknown("card style", style, STYLES)
    cards = {card.code: card for card in kind.cards}
    bold = style == "bold"
    if code == HIDDEN:
        name, picture = "face-down card", _PIECES["back-bold" if bold else "back"]
    elif code in cards:
        face = kind.parts.module("art").face if kind.parts.art else plain_face
        name, picture = cards[code].name, face(cards[code], bold)
    else:
        raise unknown(f"{kind.name} card", code, cards)
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 140" role="img" '
        f'aria-label="{escape(name)}" font-family="Helvetica, Arial, sans-serif" '
        f'stroke-linecap="round" stroke-linejoin="round">{picture}</svg>'
    )


def plain_face(card: Card, bold: bool) -> str:
    """The face of a card whose game has no art."""
    ink = svg.INKS[card.colour]
    index = svg.text(card.glyph, 6, 30 if bold else 22, 28 if bold else 19, ink, anchor="start")
    return svg.blank(bold) + index + svg.text(card.glyph, 50, 92, 32, ink)
