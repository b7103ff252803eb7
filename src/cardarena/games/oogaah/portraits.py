"""Oogaah's thirteen characters, each drawn about the middle of its face."""

from cardarena.kit.svg import (
    BLUE,
    GOLD,
    INK,
    RED,
    WHITE,
    at,
    disc,
    line,
    mirrored,
    rosette,
    shape,
    star,
)

_STEEL = "#c3cad3"
_WOOD = "#7a4e26"
_VIOLET = "#5b3aa0"


def _torso(cloth: str) -> str:
    return shape("M-24 36Q-24 12 0 11 24 12 24 36z", cloth, INK)


def _goblin(cloth: str) -> str:
    skin = "#9cc54a"
    return (
        at(0, 0, _torso(cloth), scale=0.85)
        + mirrored(shape("M9-5 26-12Q22 4 10 5z", skin, INK))
        + shape("M-12-3C-12-17 12-17 12-3Q11 12 0 14-11 12-12-3", skin, INK)
        + mirrored(disc(5, -2, 3, "#fff3a0", INK), disc(5, -2, 1.1, INK))
        + shape("M-7 5Q0 13 7 5z", WHITE, INK)
    )


def _orc(cloth: str) -> str:
    return (
        at(0, -2, _torso(cloth), scale=1.15)
        + shape("M-12-8C-10-18 10-18 12-8l6-3-3 11Q18 16 0 16-18 16-15 0l-3-11z", "#5f9460", INK)
        + line("M-8 9H8")
        + mirrored(
            disc(5.5, -2, 1.7, INK), line("M2-4l8-3", INK, 2), shape("M5 9 9 1l1 8z", WHITE, INK)
        )
    )


def _human(cloth: str) -> str:
    eyes = mirrored(disc(4.3, -1, 1.3, INK))
    return _torso(cloth) + disc(0, 0, 12, "#f0c9a0", INK) + eyes + line("M-3 6q3 2 6 0")


def _staff(*head: str) -> str:
    return at(30, -12, line("M0 0v48", _WOOD, 3), *head)


_AXE = shape("M0-6Q7-6 10-12 16 0 10 12 7 6 0 5z", _STEEL, INK)
_HELM = shape("M-13-6C-13-23 13-23 13-6z", _STEEL, INK)

PORTRAITS = {
    "HORDE": at(-22, -8, _goblin(_WOOD), scale=0.7)
    + at(22, -8, _goblin(INK), scale=0.7)
    + at(0, 12, _goblin(RED), scale=0.85),
    "OVERSEER": _goblin(INK)
    + shape("M-14-9h28l-4-3-1-11H-9l-1 11z", RED, INK)
    + line("M22 30 30 8", _WOOD, 3.5)
    + line("M30 8C44-10 22-14 34-26"),
    "PEASANT": _human("#a98a55")
    + shape("M-21-5-9-11Q0-25 9-11L21-5z", GOLD, INK)
    + _staff(line("M-6-12v9q6 6 12 0v-9M0-13V0", "#59616b", 2)),
    "WARRIOR": _orc(_WOOD)
    + at(0, -2, _HELM)
    + shape("M28 18V-16l4-8 4 8v34z", _STEEL, INK)
    + line("M25 19h14M32 19v10", INK, 3)
    + disc(-22, 26, 13, RED, INK)
    + disc(-22, 26, 4, _STEEL, INK),
    "TECHNICIAN": _goblin("#d9822b")
    + line("M-12-4h24", _WOOD, 4)
    + mirrored(disc(5.5, -3, 5, "#bfe8f5", INK), disc(5.5, -3, 1.3, INK))
    + line("M30 34V10", "#59616b", 4)
    + line("M25-1v5q5 9 10 0v-5", "#59616b", 4),
    "SHAMAN": "".join(
        at(0, -6, shape("M0-5Q-6-16 0-24 6-16 0-5", colour, INK), turn=turn)
        for turn, colour in ((-50, RED), (-25, GOLD), (0, WHITE), (25, GOLD), (50, RED))
    )
    + _orc(_VIOLET)
    + mirrored(line("M8 1h5M2-12v4", WHITE))
    + _staff(disc(0, -2, 6.5, WHITE, INK), mirrored(disc(2.5, -2, 1.6, INK))),
    "CLERIC": _human(WHITE)
    + shape("M-11-7Q-12-19 0-27 12-19 11-7z", WHITE, INK)
    + line("M0-22v11M-4-17h8M-8 15v21M8 15v21", GOLD, 2.6)
    + _staff(line("M0 0C-12-6-2-18 5-11q3 5-3 6", "#b98700", 3)),
    "MAGE": _human(_VIOLET)
    + shape("M-11 3Q0 8 11 3 9 20 0 29-9 20-11 3", WHITE, INK)
    + shape("M-20-5-10-10 5-29 10-10 20-5z", _VIOLET, INK)
    + at(1, -14, star(GOLD), scale=0.4)
    + _staff(disc(0, -3, 6, "#7fdcf0", INK)),
    "KNIGHT": _torso(_STEEL)
    + shape("M0-15Q0-31 18-24 10-22 6-13z", BLUE, INK)
    + shape("M-12 12V-6C-12-20 12-20 12-6v18L0 16z", _STEEL, INK)
    + line("M-8-3H8M0-3V9", INK, 3)
    + _staff(shape("M0-16 4 0h-8z", _STEEL, INK)),
    "BERSERKER": _orc("#5f9460")
    + shape("M-6-12-8-24-3-20 0-28 3-20 8-24 6-12z", RED, INK)
    + shape("M-5 7H5Q0 18-5 7", RED, INK)
    + line("M-12 22l8 9M-6 21l8 9", RED, 2)
    + mirrored(at(-2, 6, _staff(_AXE))),
    "WARCHIEF": _orc(RED)
    + mirrored(
        shape("M10-14Q22-14 22-27 30-8 12-7z", WHITE, INK),
        shape("M14 16q16-6 18 14H16z", _STEEL, INK),
    )
    + shape("M-13-7-12-21-6-15 0-24 6-15 12-21 13-7z", GOLD, INK)
    + disc(0, 26, 5, GOLD, INK),
    "PALADIN": disc(0, -5, 21, "#fff1b8", GOLD)
    + _human(GOLD)
    + _HELM
    + _staff(shape("M-8-8H8V3H-8z", _STEEL, INK))
    + shape("M-35 10h24v12Q-12 32-23 37-34 32-35 22z", BLUE, INK)
    + at(-23, 22, star(WHITE), scale=0.7),
    "BEING": at(
        0,
        4,
        rosette(shape("M-6-16 0-32 6-16z", GOLD), 12),
        disc(0, 0, 19, "#ffe680", "#d98e04"),
        disc(0, 0, 13, WHITE),
    )
    + mirrored(shape("M2 3 10-1Q9 7 2 3", BLUE), shape("M36-22 29-9h5l-4 11 11-15h-6z", "#d98e04")),
}
