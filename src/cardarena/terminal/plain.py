"""Any game's scene, its cards and a bot's reasons as plain text, readable without colour."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby, zip_longest
from textwrap import fill, wrap
from typing import Any

from cardarena.kit.game import HIDDEN, Card, Game
from cardarena.match.persons_table import Reasons
from cardarena.text import printable
from cardarena.v1.scene_pb2 import LAYOUT_COLUMN, LAYOUT_SLOTS, LAYOUT_STACK, Fact, Scene, Zone

FACE_DOWN = "##"
EMPTY = "--"
_INDENT = "    "
_COLUMN_WIDTH = 6
_WIDTH = 75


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
        parts = [heading, *_facts(panel.facts), stake, panel.status]
        lines += ["", "   ".join(filter(None, parts))]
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


def card_guide(game: Game[Any, Any]) -> str:
    """The game in a sentence, then each ability under the cards that have it."""
    sharing: dict[str, list[Card]] = {}
    for card in game.cards:
        if card.ability:
            sharing.setdefault(card.ability, []).append(card)
    entries = [fill(game.summary, _WIDTH), ""]
    for ability, cards in sharing.items():
        glyphs = " ".join(dict.fromkeys(card.glyph for card in cards))
        entries.append(fill(f"{glyphs}  {cards[0].name}" if len(cards) == 1 else glyphs, _WIDTH))
        entries.append(fill(ability, _WIDTH, initial_indent="    ", subsequent_indent="    "))
    return "\n".join(entries)


def reasons_given(latest: Iterable[tuple[str, Reasons]]) -> str:
    told = []
    for name, why in list(latest):
        votes = (f"  {vote.behaviour:<12}{vote.weight:>z8.4g}  {vote.move}" for vote in why.votes)
        told.append("\n".join([f"{name}: {why.move}", *votes]))
    if told:
        heading = "Newest first. Each line weighs a move, and the highest total wins."
        return "\n\n".join([heading, *reversed(told)])
    return "No bot has given a reason. Only house bots that search, or are made of behaviours, do."
