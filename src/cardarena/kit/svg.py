"""Short ways to write the parts of a card's picture, which is 100 wide and 140 high."""

import re
from html import escape
from importlib.resources import files

INK = "#1f2328"
PAPER = "#fffdf7"
WHITE = "#fff"
RED = "#c1272d"
GREEN = "#17703c"
BLUE = "#1f4fa3"
GOLD = "#e9b530"
INKS = {"red": RED, "black": INK, "green": GREEN, "blue": BLUE, "gold": "#8a6100"}
"""For each `Card.colour`, an ink that can be read on paper."""

_STAR = "M0-10 2.9-4 9.5-3.1 4.8 1.5 5.9 8.1 0 5-5.9 8.1-4.8 1.5-9.5-3.1-2.9-4z"


def pieces_of(package: str) -> dict[str, str]:
    """The drawings in a package's pieces.svg, by id."""
    sheet = (files(package) / "pieces.svg").read_text(encoding="utf-8")
    return dict(re.findall(r'(?m)^<g id="(.+?)".*?>(.*)</g>$', sheet))


def shape(outline: str, fill: str, edge: str = "") -> str:
    stroke = f' stroke="{edge}"' if edge else ""
    return f'<path d="{outline}" fill="{fill}"{stroke}/>'


def line(course: str, colour: str = INK, width: float = 1.5) -> str:
    return f'<path d="{course}" fill="none" stroke="{colour}" stroke-width="{width:g}"/>'


def disc(x: float, y: float, radius: float, fill: str, edge: str = "") -> str:
    stroke = f' stroke="{edge}"' if edge else ""
    return f'<circle cx="{x:g}" cy="{y:g}" r="{radius:g}" fill="{fill}"{stroke}/>'


def box(x: float, y: float, width: float, height: float, fill: str, corner: float = 0) -> str:
    size = f'width="{width:g}" height="{height:g}" rx="{corner:g}"'
    return f'<rect x="{x:g}" y="{y:g}" {size} fill="{fill}"/>'


def text(
    words: str,
    x: float,
    y: float,
    size: float,
    fill: str = INK,
    *,
    anchor: str = "middle",
    heavy: bool = True,
    squeeze: float = 0,
) -> str:
    """`squeeze` fixes the width, whatever font the reader has."""
    style = f'font-size="{size:g}" text-anchor="{anchor}" font-weight="{700 if heavy else 400}"'
    if squeeze:
        style += f' textLength="{squeeze:g}" lengthAdjust="spacingAndGlyphs"'
    return f'<text x="{x:g}" y="{y:g}" fill="{fill}" {style}>{escape(words)}</text>'


def at(x: float, y: float, *parts: str, scale: float = 1, turn: float = 0) -> str:
    """Parts drawn about the origin, put at a point."""
    moves = f"translate({x:g} {y:g}) rotate({turn:g}) scale({scale:g})"
    return f'<g transform="{moves}">{"".join(parts)}</g>'


def mirrored(*parts: str) -> str:
    """Parts and their reflection in the line x = 0."""
    half = "".join(parts)
    return f'{half}<g transform="scale(-1 1)">{half}</g>'


def two_way(*parts: str) -> str:
    """Parts, and the same again upside down, as on a card that reads from either end."""
    return "".join(parts) + at(100, 140, *parts, turn=180)


def rosette(petal: str, petals: int) -> str:
    return "".join(at(0, 0, petal, turn=round(360 * step / petals)) for step in range(petals))


def window(x: float, y: float, width: float, height: float, *parts: str) -> str:
    """Parts cut off at a rectangle. It needs no id, so cards can share a page."""
    frame = f'x="{x:g}" y="{y:g}" width="{width:g}" height="{height:g}"'
    return f'<svg {frame} viewBox="{x:g} {y:g} {width:g} {height:g}">{"".join(parts)}</svg>'


def star(fill: str) -> str:
    return shape(_STAR, fill)


def blank(bold: bool, fill: str = "") -> str:
    """The card itself."""
    edge = f'stroke="{INK}" stroke-width="2"' if bold else 'stroke="#8c877c"'
    paper = fill or (WHITE if bold else PAPER)
    return f'<rect x="1" y="1" width="98" height="138" rx="7" fill="{paper}" {edge}/>'


def corner_index(index: str, ink: str, bold: bool) -> str:
    """A rank in the top left corner, no wider when it has two figures."""
    x, y, size = (19, 34, 36) if bold else (13, 22, 21)
    return text(index, x, y, size, ink, squeeze=size * 0.86 if len(index) > 1 else 0)
