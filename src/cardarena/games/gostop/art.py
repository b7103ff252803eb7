"""Hwatu cards: the month's number and a sign for the kind in the corner, over the month's plant."""

from cardarena.games.gostop import deck
from cardarena.games.gostop.faces import MONTHS
from cardarena.games.gostop.plants import PLANTS
from cardarena.kit.game import Card
from cardarena.kit.svg import (
    BLUE,
    GOLD,
    GREEN,
    INK,
    PAPER,
    RED,
    WHITE,
    at,
    blank,
    box,
    disc,
    line,
    mirrored,
    shape,
    star,
    text,
    window,
)

_BROWN = "#8a5a2b"


def _bird(coat: str) -> str:
    return (
        shape("M-14-4Q-12-12-5-8L6-3 22-4 17 1 21 6 6 5Q-10 10-14-4z", coat, INK)
        + shape("M-3-3Q2-18 14-19 11-6 5 1z", coat, INK)
        + shape("M-13-7-20-5-14-3z", RED)
        + disc(-10, -6, 1.1, INK)
    )


def _ribbon(colour: str, marks: str) -> str:
    return at(56, 78, shape("M-10-36h20Q6 0 12 36H-8Q-14 0-10-36z", colour, WHITE), marks, turn=12)


# The writing, ring and blades tell the three sets of ribbons apart without their colours.
_WRITING = line("M-5-26h9M0-29v10q-6 2-4 6M-5-6q10-3 6 4t-5 6M-4 13h9M1 10q4 10-4 15", WHITE, 1.6)
_RINGS = "".join(disc(-0.5, y, 4.5, "none", WHITE) for y in (-18, 0, 18))
_BLADES = line("M0 24V-22M0 8-5-6M0 16 5 0", WHITE, 1.4)
_BUTTERFLY = mirrored(
    shape("M0 0C4-18 22-12 12 0 20 10 4 16 0 0", GOLD, INK), disc(9, -6, 2, BLUE)
) + line("M0-7V8", INK, 2.5)

# What lies behind the plant, and what lies before it.
_BEHIND = {
    "01B": disc(68, 50, 20, RED),
    "04A": shape("M74 92a17 17 0 1 0 16 26 15 15 0 0 1-16-26", RED),
    "08B": box(0, 0, 100, 140, RED) + disc(56, 60, 22, WHITE),
    "11D": box(0, 92, 100, 48, RED),
    "12D": box(0, 0, 100, 140, RED),
}
_BEFORE = {
    "01B": line("M54 104v24M61 104l3 24")
    + shape("M66 88 84 106 62 104z", INK)
    + shape("M46 56Q54 52 53 62L50 80Q70 76 74 98 50 112 43 90z", WHITE, INK)
    + line("M46 58 34 62", INK, 2)
    + disc(49, 55, 2.5, RED),
    "02A": at(62, 68, _bird("#a8bf3a"), scale=1.35),
    "03B": shape("M6 92Q50 104 94 92v34Q50 140 6 126z", RED, INK)
    + line("M20 98v30M40 101v30M60 101v30M80 98v30", WHITE, 7)
    + line("M6 92Q50 104 94 92", "#4b2f8a", 6),
    "04A": at(48, 92, _bird(GOLD), scale=1.45, turn=-12),
    "05A": shape("M0 108 56 98 62 108 0 120zM40 116 100 104v12L46 128z", "#e08a2a", INK)
    + line("M16 118v16M54 127v9M84 120v14", _BROWN, 4),
    "06A": at(44, 62, _BUTTERFLY, turn=-20, scale=1.1) + at(74, 46, _BUTTERFLY, turn=25, scale=0.9),
    "07A": line("M40 110l-5 13M50 112v11M70 112l-2 11M78 106l6 15", INK, 4)
    + shape("M16 102 32 88 34 78 41 84Q84 72 84 100 82 116 44 113L18 109z", _BROWN, INK)
    + line("M26 107q-5-3-3-9", WHITE, 2.4)
    + line("M48 88l4 6m6-8 4 7m6-6 3 7", GOLD)
    + disc(33, 96, 1.6, INK),
    "08A": "".join(at(x, y, _bird(GOLD), scale=0.85) for x, y in ((70, 48), (44, 68), (72, 78))),
    "09A": shape("M38 120h20l3 8H35z", INK)
    + shape("M20 102Q24 122 48 122T76 102z", RED, INK)
    + shape("M20 102a28 9 0 0 1 56 0 28 9 0 0 1-56 0", "#f7d9a0", RED)
    + line("M38 102q5-4 10 0t10 0", RED),
    "10A": line(
        "M44 106l-3 24M50 108v22M70 108v22M76 104l4 26M38 66l-6-16m3 8-8-2M43 66l6-16m-3 8 8-2",
        "#4a3226",
        2.6,
    )
    + shape("M24 76 36 65h9l5 23Q82 84 80 102 78 112 46 110 36 104 37 80z", "#d9a04a", INK)
    + "".join(disc(x, y, 1.6, WHITE) for x, y in ((54, 95), (63, 94), (72, 97), (59, 101)))
    + disc(37, 72, 1.4, INK),
    "11B": line("M62 70Q88 66 86 36M62 72Q96 78 92 52", RED, 4)
    + line("M62 70Q76 58 72 34", GREEN, 4)
    + at(50, 72, _bird(GOLD), line("M-9-10l-3-7m4 7 1-8", RED, 1.6), scale=1.5),
    "12B": shape("M46 88h16l10 40H36z", RED, INK)
    + disc(53, 84, 6.5, "#f6d7b5", INK)
    + line("M60 66 64 104M44 131h7m6 0h7", INK, 2)
    + shape("M30 76Q54 44 88 68z", GOLD, INK)
    + line("M57 57 46 73M57 57l13 13", INK, 0.8),
    "12A": at(52, 98, _bird("#f0b23c"), shape("M17-3 31-8 20 1 31 9 17 5z", RED, INK), scale=1.35),
    "12D": shape("M60 48 34 92h16l-10 36 32-48H55l15-32z", GOLD, INK),
}

_PAW = disc(0, 3, 4, WHITE) + "".join(
    disc(x, y, 1.9, WHITE) for x, y in ((-5.5, -2), (-2, -5), (2, -5), (5.5, -2))
)
_STRIP = shape("M-2-7h7L2 7h-7z", WHITE)
# The first row that holds a card gives its word, colour, sign and ribbon.
_KINDS = (
    (deck.BRIGHTS, "BRIGHT", "#8a6100", at(0, 0, star(WHITE), scale=0.8), ""),
    (deck.BIRDS, "BIRD", GREEN, line("M-7-2Q-2-5 0 3 2-5 7-2", WHITE, 2.4), ""),
    (deck.CUP, "CUP", GREEN, shape("M-7-4H7Q6 2 2 3v3h-4V3Q-6 2-7-4", WHITE), ""),
    (deck.ANIMALS, "ANIMAL", GREEN, _PAW, ""),
    (deck.RED_RIBBONS, "RED", RED, _STRIP + line("M-6-2 6 2", WHITE), _ribbon(RED, _WRITING)),
    (deck.BLUE_RIBBONS, "BLUE", BLUE, _STRIP + disc(0, 0, 2, BLUE), _ribbon(BLUE, _RINGS)),
    (
        deck.GRASS_RIBBONS,
        "GRASS",
        RED,
        line("M0 6V-7M0 6-5-3M0 6 5-3", WHITE, 2),
        _ribbon(RED, _BLADES),
    ),
    (deck.RIBBONS, "RIBBON", RED, _STRIP, _ribbon(RED, "")),
    (deck.DOUBLE_JUNK, "JUNK ×2", INK, text("×2", 0, 4.5, 12, WHITE), ""),
    (deck.PLAIN_JUNK, "JUNK", "#5b6068", disc(0, 0, 2.5, WHITE), ""),
)


def face(card: Card, bold: bool) -> str:
    number = deck.CARD_IDS[card.code]
    month = number // 4
    _, word, colour, sign, ribbon = next(row for row in _KINDS if row[0] & 1 << number)
    plant = PLANTS[month]()
    if card.code.endswith("K"):  # A month's second junk is the first in a mirror.
        plant = f'<g transform="matrix(-1 0 0 1 100 0)">{plant}</g>'
    picture = _BEHIND.get(card.code, "") + plant + ribbon + _BEFORE.get(card.code, "")
    paper = WHITE if bold else PAPER
    tab, size = (34, 31) if bold else (25, 21)
    middle = 4 + tab / 2
    parts = [
        blank(bold, colour if bold else "#b3232a"),
        box(4, 4, 92, 132, paper, 4),
        window(4, 26, 92, 98 if bold else 108, picture),
        box(4, 4, 92, tab - 3, paper, 4),
        box(4, 4, tab, tab * 2 - 4, paper, 4),
        text(str(month + 1), middle, size + 1, size, squeeze=tab - 4 if month > 8 else 0),
        at(middle, tab * 1.48, disc(0, 0, 10, colour), sign, scale=tab / 24),
        text(word, 93, tab * 0.5 + 7, 12.5, colour, anchor="end"),
    ]
    if bold:
        parts.append(text(MONTHS[month], 50, 133, 10))
    return "".join(parts)
