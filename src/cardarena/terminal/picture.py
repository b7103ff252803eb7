"""Text placed on a grid of cells, and ways to arrange it. Nothing here touches a terminal."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from textwrap import wrap
from typing import NamedTuple

from rich.cells import cell_len

from cardarena.terminal.palette import ACCENT, BAR, TEXT


class Piece(NamedTuple):
    x: int
    y: int
    text: str
    style: str = TEXT
    """As Rich spells one. With no background, the felt shows."""
    target: Hashable = None
    """What a click here means."""


@dataclass
class Picture:
    """Later pieces cover earlier ones."""

    pieces: list[Piece] = field(default_factory=list)

    @property
    def width(self) -> int:
        return max((piece.x + cell_len(piece.text) for piece in self.pieces), default=0)

    @property
    def height(self) -> int:
        return max((piece.y + 1 for piece in self.pieces), default=0)

    def put(self, other: "Picture", x: int, y: int) -> "Picture":
        self.pieces += (Piece(p.x + x, p.y + y, p.text, p.style, p.target) for p in other.pieces)
        return self

    def target_at(self, x: int, y: int) -> Hashable:
        for piece in reversed(self.pieces):
            if piece.y == y and piece.x <= x < piece.x + cell_len(piece.text):
                return piece.target
        return None


def rows(lines: Iterable[str], style: str = TEXT, target: Hashable = None) -> Picture:
    return Picture([Piece(0, y, line, style, target) for y, line in enumerate(lines)])


def words(text: str, style: str = TEXT, target: Hashable = None) -> Picture:
    return rows([text], style, target)


def paragraph(text: str, width: int, style: str = TEXT) -> Picture:
    return rows(wrap(text, width), style)


def outline(width: int, height: int) -> list[str]:
    inside = width - 2
    if height == 1:
        return [f"[{' ' * inside}]"]
    return [f"╭{'─' * inside}╮", *[f"│{' ' * inside}│"] * (height - 2), f"╰{'─' * inside}╯"]


def stack(parts: Iterable[Picture], gap: int = 0) -> Picture:
    whole, y = Picture(), 0
    for part in parts:
        if part.pieces:
            whole.put(part, 0, y)
            y += part.height + gap
    return whole


def flow(parts: Iterable[Picture], width: int, gap: int = 1, line_gap: int = 0) -> Picture:
    """Side by side, starting a new line at `width`."""
    whole, x, y = Picture(), 0, 0
    for part in parts:
        if x and x + part.width > width:
            x, y = 0, whole.height + line_gap
        whole.put(part, x, y)
        x += part.width + gap if part.pieces else 0
    return whole


def beside(*parts: Picture) -> Picture:
    return flow(parts, sum(part.width for part in parts), gap=0)


def key_bar(keys: dict[str, str], width: int) -> Picture:
    """Buttons, each named after its key. A click on one has that key as its target."""
    lit, plain = f"bold {ACCENT} on {BAR}", f"{TEXT} on {BAR}"
    buttons = (
        beside(words(f" {key}", lit, key), words(f" {label} ", plain, key))
        for key, label in keys.items()
    )
    return words(" " * width, f"on {BAR}").put(flow(buttons, width, gap=0), 0, 0)
