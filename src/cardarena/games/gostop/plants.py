"""The plant of each month, filling a card's picture from (6, 26) to (94, 134)."""

from cardarena.kit.svg import GOLD, INK, RED, WHITE, at, disc, line, rosette, shape

_LEAF = "#2f6b3a"
_BARK = "#4a3226"
_VIOLET = "#6a4bb0"


def _strewn(part: str, *places: tuple[int, int], scale: float = 1) -> str:
    return "".join(at(x, y, part, scale=scale, turn=(x * 7 + y * 3) % 50 - 25) for x, y in places)


def _leaves(*places: tuple[int, int]) -> str:
    leaf = shape("M-13 0Q0-12 13 0 0 12-13 0", _LEAF) + line("M-10 0h20", "#a9cf9a", 0.8)
    return _strewn(leaf, *places)


def _pine() -> str:
    needles = line("M0 4-14-4M0 4-8-10M0 4V-13M0 4 8-10M0 4 14-4", "#8fc08a", 0.9)
    tuft = shape("M-19 6C-20-20 20-20 19 6Q0 11-19 6", "#1d4527") + needles
    trunk = line("M30 136Q38 110 26 80M33 116 70 102", _BARK, 5)
    return trunk + _strewn(tuft, (25, 80), (74, 100), (22, 110), (54, 126), (88, 128))


def _plum() -> str:
    blossom = rosette(disc(0, -5, 4, RED), 5) + disc(0, 0, 2.5, GOLD)
    bough = line("M14 136 34 108 26 84 42 56M34 108 64 112 84 84M64 112l16 16", _BARK, 4)
    return bough + _strewn(blossom, (26, 86), (42, 56), (50, 110), (82, 86), (20, 122), (80, 124))


def _cherry() -> str:
    petal = shape("M0 0C-8-5-5-12-2-11L0-9 2-11C5-12 8-5 0 0", "#f9c3d2", "#d2577e")
    blossom = rosette(petal, 5) + disc(0, 0, 1.8, RED)
    places = (20, 66), (44, 52), (76, 62), (34, 88), (62, 84), (82, 104), (18, 114), (52, 118)
    return line("M6 100Q50 84 94 50M40 86l20 48", _BARK, 2.5) + _strewn(blossom, *places)


def _wisteria() -> str:
    florets = (
        disc(side * (6 - step * 0.7), step * 7.5, 4.4 - step * 0.35, _VIOLET, "#ddd0f5")
        for step in range(8)
        for side in (-1, 1)
    )
    raceme = line("M0-40V56", _LEAF, 1) + "".join(florets)
    return (
        at(22, 66, raceme)
        + at(50, 52, raceme)
        + at(78, 72, raceme)
        + _leaves((20, 34), (48, 32), (78, 36), (66, 48))
    )


def _iris() -> str:
    blades = "".join(
        shape(f"M{x} 136q-2-34 {lean}-58 0 30 {7 - lean} 58z", _LEAF)
        for x, lean in ((12, -4), (26, 8), (42, -6), (56, 8), (70, -5), (82, 8))
    )
    fall = shape("M0 0C-10 6-7 18 0 19 7 18 10 6 0 0", "#3b46b5", WHITE) + line("M0 3v8", GOLD, 2)
    flower = shape("M0 0Q-8-10 0-19 8-10 0 0", _VIOLET) + "".join(
        at(0, 0, fall, turn=turn) for turn in (-70, 70, 0)
    )
    return blades + line("M30 80v54M70 62v72", _LEAF, 2) + at(30, 78, flower) + at(70, 58, flower)


def _peony() -> str:
    ring = rosette(disc(0, -11, 8, "#c81e4b", "#7d0f2c"), 7)
    bloom = ring + at(0, 0, ring, scale=0.55, turn=25) + disc(0, 0, 3.5, GOLD)
    return (
        _leaves((18, 124), (44, 128), (76, 126), (80, 106), (18, 90), (56, 84))
        + at(42, 106, bloom)
        + at(76, 82, bloom, scale=0.65)
    )


def _bush_clover() -> str:
    leaflets = "".join(
        disc(step * step * 0.5 + side * 4, -step * 9, 3, "#a3273f" if step > 4 else _LEAF)
        for step in range(1, 10)
        for side in (-1, 1)
    )
    spray = line("M0 0Q0-40 40-81", _BARK, 1.2) + leaflets
    return at(18, 138, spray, turn=-12) + at(38, 140, spray) + at(58, 150, spray, turn=4)


def _pampas() -> str:
    grass = "".join(f"M{x} 136q0-18 7-{30 - abs(x - 46) // 4}" for x in range(10, 92, 8))
    return shape("M0 108Q50 66 100 108V140H0z", "#26282c") + line(grass, "#c9c6bb", 1)


def _chrysanthemum() -> str:
    ring = rosette(shape("M0 0C-5-12-3-17 0-17S5-12 0 0", "#f4b81f", "#a86a00"), 14)
    bloom = ring + disc(0, 0, 4, RED)
    stems = line("M40 136 32 84M56 136 70 62", _LEAF, 2)
    return (
        stems
        + _leaves((22, 114), (44, 124), (76, 88), (52, 96))
        + _strewn(bloom, (30, 82), (70, 56), (74, 116))
    )


def _maple() -> str:
    outline = "M0-15 4-5 13-9 8 0 15 4 5 5 6 11 0 7-6 11-5 5-15 4-8 0-13-9-4-5z"
    bough = line("M94 36Q50 60 20 126M60 60l18 60", _BARK, 2)
    red, amber = shape(outline, "#d0361f", "#7d1a0c"), shape(outline, "#ee9420", "#7d1a0c")
    return (
        bough
        + _strewn(red, (74, 46), (28, 84), (76, 116), (20, 120))
        + _strewn(amber, (44, 56), (72, 82), (48, 112))
    )


def _paulownia() -> str:
    leaf = shape("M0-14C-24-24-24 10 0 20 24 10 24-24 0-14", "#263b2c") + line(
        "M0-12v28M0-4l-10-4M0-4l10-4M0 6l-10-5M0 6l10-5", "#a9cf9a", 0.9
    )
    spike = line("M0 0v-34", _LEAF) + "".join(
        disc(x, y, 3.2, "#8f7ad6", WHITE)
        for x, y in ((0, -35), (-5, -27), (5, -27), (-5, -18), (5, -18))
    )
    return (
        at(26, 106, spike)
        + at(50, 96, spike)
        + at(74, 106, spike)
        + at(24, 116, leaf, turn=40)
        + at(76, 116, leaf, turn=-40)
        + at(50, 116, leaf)
    )


def _willow() -> str:
    rain = "".join(f"M{x} {y}l-4 12" for x in range(18, 96, 18) for y in (84 + x % 7, 110 + x % 11))
    fronds = "".join(
        line(f"M{x} 26v{length}", _LEAF, 1)
        + "".join(
            shape(f"M{x} {y}q-7 3-6 10zq7 3 6 10z", _LEAF, _LEAF) for y in range(28, 26 + length, 9)
        )
        for x, length in ((16, 70), (33, 44), (50, 30), (67, 40), (84, 62))
    )
    return line(rain, "#5f86b5", 1.2) + fronds + shape("M0 20H100V30Q50 42 0 30z", INK)


PLANTS = (
    *(_pine, _plum, _cherry, _wisteria, _iris, _peony),
    *(_bush_clover, _pampas, _chrysanthemum, _maple, _paulownia, _willow),
)
