"""Pictures of the standard deck: pips, court cards and Jokers."""

from cardarena.kit import svg
from cardarena.kit.game import Card
from cardarena.kit.svg import GOLD, INK, RED, at, blank, disc, line, shape, text

_PIECES = svg.pieces_of(__package__)


def _sides(*heights: int) -> list[tuple[int, int]]:
    return [(x, y) for y in heights for x in (35, 65)]


_PIPS = {
    "2": [(50, 32), (50, 108)],
    "3": [(50, 32), (50, 70), (50, 108)],
    "4": _sides(32, 108),
    "5": [*_sides(32, 108), (50, 70)],
    "6": _sides(32, 70, 108),
    "7": [*_sides(32, 70, 108), (50, 51)],
    "8": [*_sides(32, 70, 108), (50, 51), (50, 89)],
    "9": [*_sides(28, 56, 84, 112), (50, 70)],
    "10": [*_sides(28, 56, 84, 112), (50, 42), (50, 98)],
}


def face(card: Card, bold: bool) -> str:
    if card.code.startswith("X"):
        return joker(bold)
    return ranked(card.code[:-1], card.code[-1], svg.INKS[card.colour], bold)


def ranked(rank: str, suit: str, ink: str, bold: bool) -> str:
    """A number, court card or Ace. With no suit, its pips are plain counters."""
    pip = _PIECES[f"pip-{suit or 'plain'}"].replace("currentColor", ink)
    index = svg.corner_index(rank, ink, bold)
    if bold:
        marks = at(19, 54, pip, scale=1.3) + at(80, 21, pip, scale=1.2) if suit else ""
        large = at(60, 100, pip, scale=2.7) if suit else text(rank, 56, 120, 62, ink)
        head = _PIECES.get(f"head-{rank}")
        return blank(bold) + index + marks + (at(60, 104, head, scale=1.7) if head else large)
    marks = svg.two_way(index, at(13, 34, pip, scale=0.7) if suit else "")
    top_edge = at(87, 14, pip, scale=0.62) if suit else ""
    return blank(bold) + _middle(rank, pip, ink) + marks + top_edge


def joker(bold: bool) -> str:
    ink = "#6a2c91"
    letters = (text(letter, 13, 42 + 14 * row, 14, ink) for row, letter in enumerate("JOKER"))
    index = at(17, 20, svg.star(ink), scale=1.4) if bold else at(13, 16, svg.star(ink), scale=0.9)
    title = text("JOKER", 63, 27, 18, ink, squeeze=58) if bold else "".join(letters)
    return blank(bold) + index + title + at(56, 86, _PIECES["jester"], scale=1.35)


def _middle(rank: str, pip: str, ink: str) -> str:
    if rank == "A":
        return disc(50, 70, 30, "none", GOLD) + at(50, 70, pip, scale=2.1)
    if rank in _PIPS:
        return "".join(at(x, y, pip, scale=0.92, turn=180 * (y > 70)) for x, y in _PIPS[rank])
    robe = shape("M-25 30Q-24 12 0 10 24 12 25 30z", RED if ink == RED else svg.BLUE, INK)
    trim = line("M-11 13-4 30M11 13 4 30", GOLD, 3)
    figure = at(50, 40, robe, trim, _PIECES[f"head-{rank}"], _PIECES[f"regalia-{rank}"])
    panel = svg.window(24, 14, 52, 112, svg.box(24, 14, 52, 112, "#f7edd2"), svg.two_way(figure))
    frame, medal = line("M24 14h52v112h-52z", ink, 1), disc(50, 70, 7, svg.WHITE, INK)
    return panel + frame + medal + at(50, 70, pip, scale=0.45)
