"""Shenzhen's cards. Red is coins, green is bamboo and black is peaks, so shape tells the suit."""

from cardarena.kit.game import Card
from cardarena.kit.svg import (
    GOLD,
    GREEN,
    INK,
    INKS,
    PAPER,
    RED,
    at,
    blank,
    box,
    corner_index,
    disc,
    line,
    rosette,
    shape,
    text,
    two_way,
)

_PIPS = {
    "R": disc(0, 0, 9, RED) + box(-3, -3, 6, 6, PAPER),
    "G": box(-3, -9, 6, 18, GREEN) + line("M-4.5-9h9M-4.5 0h9M-4.5 9h9", GREEN, 2.6),
    "B": shape("M0-9 10 8h-20z", INK) + shape("M0 0 3 5h-6z", PAPER),
}
# For each rank, the pips in each row.
_ROWS = ("1", "11", "12", "22", "212", "222", "232", "323", "333")
_BLOSSOM = rosette(shape("M0 0C-9-5-5-13 0-10 5-13 9-5 0 0", "#e0679a", "#8f2455"), 5) + disc(
    0, 0, 2.6, GOLD
)


def face(card: Card, bold: bool) -> str:
    if card.code == "FL":
        stem = line("M52 80Q46 104 56 126", GREEN, 3) + shape(
            "M51 112Q60 96 76 100 68 116 51 112", GREEN
        )
        title = text("FLOWER", 63, 22, 13, "#8f2455", squeeze=56)
        return blank(bold) + at(17, 18, _BLOSSOM) + title + stem + at(52, 68, _BLOSSOM, scale=2.4)
    suit, rank = card.code[0], card.code[1]
    pip, ink = _PIPS[suit], INKS[card.colour]
    if rank == "D":
        band = box(4, 4, 92, 32 if bold else 24, ink, 4)
        y = 20 if bold else 16
        badge = disc(16, y, 10.5, PAPER) + at(16, y, pip, scale=0.75)
        return (
            blank(bold)
            + band
            + badge
            + text("DRAGON", 61, y + 5, 14, PAPER, squeeze=60)
            + _dragon(ink)
        )
    index = corner_index(rank, ink, bold)
    if bold:
        return blank(bold) + index + at(47, 21, pip, scale=1.3) + at(50, 90, pip, scale=3)
    rows = _ROWS[int(rank) - 1]
    pips = (
        at(
            50 + 23 * (place - (int(count) - 1) / 2),
            70 + 25 * (row - (len(rows) - 1) / 2),
            pip,
            scale=2.2 if rank == "1" else 1,
        )
        for row, count in enumerate(rows)
        for place in range(int(count))
    )
    return blank(bold) + two_way(index, at(28, 14.5, pip, scale=0.7)) + "".join(pips)


def _dragon(ink: str) -> str:
    body = "M52 58C84 50 88 84 54 88 20 92 26 124 56 120 68 118 72 110 78 110"
    return "".join(
        (
            shape(
                "M60 54l8-9 3 10 11-3-3 11 9 4-9 6zM36 90l-13-1 5 9-10 6 10 4-4 10 12-3z", GOLD, ink
            ),
            line("M62 86l6 12m-4 3 4-3 5 1M44 120l-4 10m-5 0h9", ink, 3),
            line(body, ink, 12),
            line(body, GOLD, 1.5),
            shape("M74 104 92 100 82 118z", GOLD, ink),
            line("M48 52 55 41M42 51l3-10", GOLD, 3),
            shape("M56 52Q42 46 34 54l-14 1-1 7 17 1-12 6 4 4 26-6z", ink),
            disc(41, 56, 2.4, PAPER),
            line("M21 57Q10 56 13 70", ink, 1.2),
        )
    )
