"""Oogaah's cards: the value and the people in the corner, a portrait, and the ability."""

from textwrap import wrap

from cardarena.games.oogaah.squads import CODES
from cardarena.kit import svg
from cardarena.kit.game import Card
from cardarena.kit.svg import at, text

_PORTRAITS = svg.pieces_of(__package__)
_SKIES = {"red": "#f6ddd0", "blue": "#dbe7f7", "gold": "#3a3358"}


def face(card: Card, bold: bool) -> str:
    people, _, calling = card.name.partition(" ")
    if card.code == "BEING":
        people, calling = "Energy", "Being"
    ink = svg.INKS[card.colour]
    top, bottom = (40, 134) if bold else (27, 96)
    figure = _PORTRAITS[card.code]
    portrait = at(54, 92, figure, scale=1.15) if bold else at(54, 61, figure)
    left = 38 if bold else 27
    squeeze = 94 - left if len(calling) > 8 else 0
    sky = svg.box(0, 0, 100, 140, _SKIES[card.colour])
    parts = [
        svg.blank(bold),
        svg.window(5, top, 90, bottom - top, sky, portrait),
        svg.corner_index(str(CODES.index(card.code) + 1), ink, bold),
        text(calling, left, top - 11, 12, anchor="start", squeeze=squeeze),
        text(people.upper(), left, top - 3, 7, ink, anchor="start"),
        svg.disc(13, top + 9, 7, ink, svg.WHITE),
        text(people[0], 13, top + 12.6, 10, svg.WHITE),
    ]
    if not bold:
        rows = wrap(card.ability.replace("size 1", "size\N{NO-BREAK SPACE}1"), 23)
        first = 119 - 4.5 * (len(rows) - 1)
        for step, row in enumerate(rows):
            parts.append(text(row, 50, first + 9 * step, 7.6, heavy=False))
    return "".join(parts)
