"""Draws any game's scene as lines of plain text, readable without colour."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby, zip_longest
from textwrap import wrap
from typing import Any

from cardarena.kit.game import HIDDEN, Game
from cardarena.text import printable
from cardarena.v1.scene_pb2 import LAYOUT_COLUMN, LAYOUT_SLOTS, LAYOUT_STACK, Fact, Scene, Zone

FACE_DOWN = "##"
EMPTY = "--"
_INDENT = "    "
_COLUMN_WIDTH = 6


def scene_lines(
    game: Game[Any, Any], scene: Scene, names: Sequence[str], width: int = 80
) -> list[str]:
    """The facts, the middle of the table, each seat and the prompt. `names` goes by seat."""
    glyphs = {card.code: card.glyph for card in game.cards} | {HIDDEN: FACE_DOWN, "": EMPTY}
    about = _facts([*scene.facts, *scene.pots])
    lines = list(_wrapped("", about, width, gap="   ")) if about else []
    lines += _zones([zone for zone in scene.zones if not zone.HasField("seat")], glyphs, width)
    lines += text_lines(scene, width)
    for seat, panel in enumerate(scene.seats):
        heading = f"{'>' if panel.active else ' '} {names[seat]}"
        heading += "".join(f" ({marker})" for marker in panel.markers)
        stake = f"{'Takes' if panel.winner else 'Bet'}: {panel.stake:,}" if panel.stake else ""
        lines += [
            "",
            "   ".join(filter(None, [heading, *_facts(panel.facts), stake, panel.status])),
        ]
        own = [zone for zone in scene.zones if zone.HasField("seat") and zone.seat == seat]
        lines += _zones(own, glyphs, width)
    return [*lines, "", scene.prompt] if scene.prompt else lines


def text_lines(scene: Scene, width: int) -> Iterator[str]:
    for text in scene.texts:
        yield f"{text.label}:"
        for line in printable(text.value).splitlines():
            yield from wrap(line, width, initial_indent="  ", subsequent_indent="  ") or [""]


def _facts(facts: Iterable[Fact]) -> list[str]:
    return [f"{fact.label}: {fact.value}" for fact in facts]


def _zones(zones: list[Zone], glyphs: Mapping[str, str], width: int) -> Iterator[str]:
    label_width = max((len(zone.label) for zone in zones), default=0)
    by_row = sorted(zones, key=lambda zone: zone.row)
    for (_, upright), group in groupby(by_row, lambda z: (z.row, z.layout == LAYOUT_COLUMN)):
        if upright:
            yield from _columns(list(group), glyphs)
            continue
        for zone in group:
            label = f"{_INDENT}{zone.label:{label_width}}  "
            yield from _wrapped(label, _cards(zone, glyphs), width)


def _cards(zone: Zone, glyphs: Mapping[str, str]) -> list[str]:
    faces = [glyphs[code] for code in zone.cards]
    if zone.marked:
        return [*faces, "  playing:", *(faces[at] for at in zone.marked)]
    if not any(zone.cards) and len(faces) < 2:
        return [EMPTY]
    if zone.layout == LAYOUT_STACK:
        return [faces[-1], f"({len(faces)})"]
    if zone.layout == LAYOUT_SLOTS:
        return [f"{slot}:{face}" for slot, face in enumerate(faces, 1) if face != EMPTY] or [EMPTY]
    if len(faces) > 5 and set(faces) == {FACE_DOWN}:
        return [FACE_DOWN, f"({len(faces)})"]
    return faces


def _columns(zones: list[Zone], glyphs: Mapping[str, str]) -> Iterator[str]:
    columns = [[zone.label, *([glyphs[code] for code in zone.cards] or [EMPTY])] for zone in zones]
    yield ""
    for row in zip_longest(*columns, fillvalue=""):
        yield (_INDENT + "".join(f"{cell:{_COLUMN_WIDTH}}" for cell in row)).rstrip()


def _wrapped(label: str, words: list[str], width: int, gap: str = " ") -> Iterator[str]:
    line = label + words[0]
    for word in words[1:]:
        if len(line) + len(gap) + len(word) > width:
            yield line
            line = " " * len(label) + word
        else:
            line += gap + word
    yield line
