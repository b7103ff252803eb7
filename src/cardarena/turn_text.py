"""A turn in words, for a language model or a person. Its only source is the turn itself."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import groupby
from typing import Any

from cardarena.kit.game import HIDDEN, Game
from cardarena.kit.options import option_text
from cardarena.kit.usual_texts import rules_page_of
from cardarena.kit.views import as_json
from cardarena.v1.event_pb2 import Event
from cardarena.v1.scene_pb2 import LAYOUT_COLUMN, LAYOUT_STACK, Fact, Scene, Zone

HOW_TO_ANSWER = (
    "You are playing this game to win. Give your reasoning in a sentence or two, and end with "
    'a JSON object that names one legal action: {"action": "..."}'
)
CHARACTERS_A_TOKEN = 3
_NO_HELP_IN_PLAY = ("events", "house bots", "deal files", "the solver")
"""Sections of a rules page."""


def described(
    game: Game[Any, Any], seat: int, view: Any, recent: Sequence[Event], legal: str, *, rules: bool
) -> str:
    """What stays the same comes first, so that a model's server can cache it."""
    scene = _scene(game, seat, view)
    names = [f"Seat {each}" + " (you)" * (each == seat) for each in range(game.seats)]
    sections = {
        "This table": _terms(game, seat),
        "The position": _position(game, scene, names),
        "All that you know, as data": _view(view),
        "Recent play, oldest first": _recent_play(game, recent, names),
        "Your move": _choice(game, scene, legal),
    }
    texts = {heading: "\n".join(lines) for heading, lines in sections.items()}
    parts = [f"# {heading}\n\n{text}" for heading, text in texts.items() if text]
    return "\n\n".join([_rules(type(game))] * rules + parts)


def legal_actions(legal: Sequence[str], amounts: Mapping[str, range]) -> str:
    ranges = (
        f"You may also answer {action}:N, for any whole N from {allowed[0]} to {allowed[-1]}.\n"
        for action, allowed in amounts.items()
    )
    return f"{''.join(ranges)}Legal actions: {', '.join(legal)}"


def labels_shown(game: Game[Any, Any], seat: int, view: Any) -> dict[str, str]:
    """What the text calls each action, beside its name."""
    own = as_json(view).get("labels")
    labels = {move.action: move.label for move in _scene(game, seat, view).moves}
    return labels | (own if isinstance(own, dict) else {})


def _scene(game: Game[Any, Any], seat: int, view: Any) -> Scene:
    """Of a table that fits the view. Whatever was dealt to fill it out lies face down."""
    imagines = _is_here(game) and game.has("imagine")
    return game.scene(game.sample(view, 0), seat) if imagines else Scene()


def _is_here(game: Game[Any, Any] | type[Game[Any, Any]]) -> bool:
    """A bot can play on an arena at a game whose code it lacks."""
    return bool(game.actions)


@cache
def _rules(kind: type[Game[Any, Any]]) -> str:
    if not _is_here(kind):
        return f"# {kind.title}\n\nThe rules of this game are not installed here."
    # A page that is made up for a game shows a sample deal, which could pass for this one.
    left_out = _NO_HELP_IN_PLAY if kind.parts.rules_page else ("the view",)
    title, _, page = rules_page_of(kind).partition("\n")
    sections = re.split(r"(?m)^(?=## )", f"{title}\n\n{kind.summary}\n\n{page.lstrip()}")
    kept = (part for part in sections if part.partition("\n")[0][3:].lower() not in left_out)
    return re.sub(r"\[([^\]]+)\]\([^)]+\)", r"\1", "".join(kept)).strip()


def _terms(game: Game[Any, Any], seat: int) -> Iterator[str]:
    if not game.solo:
        yield f"There are {game.seats} seats, numbered from 0. You are in seat {seat}."
    if game.options:
        options = (f"{name} = {option_text(value)}" for name, value in game.options.items())
        yield f"Options in force: {', '.join(options)}."
    if _is_here(game):
        yield f"The {'lowest' if game.low_score_wins else 'highest'} score wins."


def _position(game: Game[Any, Any], scene: Scene, names: Sequence[str]) -> Iterator[str]:
    if not game.has("scene"):  # It would only repeat the view.
        return
    # A game of memory turns down the cards that a seat has seen. Its view has them.
    zones = [] if game.tests_memory else scene.zones
    card_names = {card.code: card.name for card in game.cards}
    yield from _facts(scene.facts)
    yield from (_zone(zone, card_names) for zone in zones if not zone.HasField("seat"))
    yield from (f"{text.label}:\n{text.value}" for text in scene.texts)
    for seat, panel in enumerate(scene.seats):
        own = [zone for zone in zones if zone.HasField("seat") and zone.seat == seat]
        lines = _facts(panel.facts) + [_zone(zone, card_names) for zone in own]
        yield from [f"{names[seat]}:"] * bool(lines) + [f"  {line}" for line in lines]


def _facts(facts: Sequence[Fact]) -> list[str]:
    return [f"{fact.label}: {fact.value}" for fact in facts]


def _zone(zone: Zone, card_names: dict[str, str]) -> str:
    words = []
    for code, run in groupby(filter(None, zone.cards)):
        count = len(list(run))
        words += [f"{count} face down"] if code == HIDDEN else [card_names[code]] * count
    piled = zone.layout in (LAYOUT_STACK, LAYOUT_COLUMN) and len(words) > 1
    return f"{zone.label}{', from bottom to top' * piled}: {', '.join(words) or 'empty'}"


def _view(view: object) -> Iterator[str]:
    for field, value in as_json(view).items():
        several_lines = isinstance(value, str) and "\n" in value
        yield f"{field}:\n{value}" if several_lines else f"{field}: {_compact(value)}"


def _recent_play(game: Game[Any, Any], recent: Sequence[Event], names: list[str]) -> Iterator[str]:
    for event in recent:
        yield game.narrate(event, names) if _is_here(game) else _compact(as_json(event))


def _choice(game: Game[Any, Any], scene: Scene, legal: str) -> Iterator[str]:
    if game.has("scene") and scene.prompt:
        yield scene.prompt
        yield from (f"- {move.action}: {move.label}" for move in scene.moves)
    yield legal


def _compact(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
