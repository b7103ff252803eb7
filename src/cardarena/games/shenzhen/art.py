"""Shenzhen's cards. Red is coins, green is bamboo and black is peaks, so shape tells the suit."""

from cardarena.kit import svg
from cardarena.kit.game import Card
from cardarena.kit.svg import PAPER, at, blank, text

_PIECES = svg.pieces_of(__package__)
# For each rank, the pips in each row.
_ROWS = ("1", "11", "12", "22", "212", "222", "232", "323", "333")


def face(card: Card, bold: bool) -> str:
    if card.code == "FL":
        stem, blossom = _PIECES["stem"], _PIECES["blossom"]
        title = text("FLOWER", 63, 22, 13, "#8f2455", squeeze=56)
        return blank(bold) + at(17, 18, blossom) + title + stem + at(52, 68, blossom, scale=2.4)
    suit, rank = card.code[0], card.code[1]
    pip, ink = _PIECES[f"pip-{suit}"], svg.INKS[card.colour]
    if rank == "D":
        band = svg.box(4, 4, 92, 32 if bold else 24, ink, 4)
        y = 20 if bold else 16
        badge = svg.disc(16, y, 10.5, PAPER) + at(16, y, pip, scale=0.75)
        title = text("DRAGON", 61, y + 5, 14, PAPER, squeeze=60)
        return blank(bold) + band + badge + title + _PIECES[f"dragon-{suit}"]
    index = svg.corner_index(rank, ink, bold)
    if bold:
        return blank(bold) + index + at(47, 21, pip, scale=1.3) + at(50, 90, pip, scale=3)
    rows = _ROWS[int(rank) - 1]
    pips = ""
    for row, count in enumerate(map(int, rows)):
        down = 70 + 25 * (row - (len(rows) - 1) / 2)
        for place in range(count):
            across = 50 + 23 * (place - (count - 1) / 2)
            pips += at(across, down, pip, scale=2.2 if rank == "1" else 1)
    return blank(bold) + svg.two_way(index, at(28, 14.5, pip, scale=0.7)) + pips
