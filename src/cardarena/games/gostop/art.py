"""Hwatu cards: the month's number and a sign for the kind in the corner, over the month's plant."""

from cardarena.games.gostop import deck
from cardarena.games.gostop.scene import MONTHS, kind_of
from cardarena.kit import svg
from cardarena.kit.game import Card
from cardarena.kit.svg import at, box, text

_PIECES = svg.pieces_of(__package__)


def face(card: Card, bold: bool) -> str:
    number = deck.CARD_IDS[card.code]
    month, word = number // 4, kind_of(number)["word"]
    colour = "#5b6068" if word == "JUNK" else svg.INKS[card.colour]
    kind, plant = word.lower().replace(" ×", "-"), _PIECES[f"plant-{month + 1}"]
    if card.code.endswith("K"):  # A month's second junk is the first in a mirror.
        plant = f'<g transform="matrix(-1 0 0 1 100 0)">{plant}</g>'
    behind, before = (_PIECES.get(f"{layer}-{card.code}", "") for layer in ("behind", "before"))
    picture = behind + plant + _PIECES.get(f"ribbon-{kind}", "") + before
    paper = svg.WHITE if bold else svg.PAPER
    tab, size = (34, 31) if bold else (25, 21)
    middle = 4 + tab / 2
    parts = [
        svg.blank(bold, colour if bold else "#b3232a"),
        box(4, 4, 92, 132, paper, 4),
        svg.window(4, 26, 92, 98 if bold else 108, picture),
        box(4, 4, 92, tab - 3, paper, 4),
        box(4, 4, tab, tab * 2 - 4, paper, 4),
        text(str(month + 1), middle, size + 1, size, squeeze=tab - 4 if month > 8 else 0),
        at(middle, tab * 1.48, svg.disc(0, 0, 10, colour), _PIECES[f"sign-{kind}"], scale=tab / 24),
        text(word, 93, tab * 0.5 + 7, 12.5, colour, anchor="end"),
    ]
    if bold:
        parts.append(text(MONTHS[month], 50, 133, 10))
    return "".join(parts)
