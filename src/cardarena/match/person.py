"""What a person at a table is shown and told, in a terminal or a browser."""

import re
from collections.abc import Container, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from cardarena.kit.drawing import seat_name
from cardarena.kit.game import HIDDEN, Journey
from cardarena.kit.state import EVERYONE, Happening, State
from cardarena.kit.watchdog import guarding
from cardarena.v1.scene_pb2 import Scene

_PREAMBLE = re.compile(r"^\S+ is not legal( now)?[:.] ")
_SEAT = re.compile(r"\bseat \d+")


@dataclass
class Told:
    """A line of a person's log."""

    text: str
    kind: str
    seat: int | None = None
    cards: list[str] = field(default_factory=list)
    journeys: list[Journey] = field(default_factory=list)
    """Where cards went from and to, where the scenes do not show it."""
    explained: bool = False
    """Whether the bot that moved can give its reasons."""


@dataclass
class Moment:
    """The table at a point when the person saw something happen."""

    step: int
    seat: int
    names: Sequence[str]
    events: list[Told]
    closing: int | None
    """If a round has just ended, how many of the events belong to it."""
    state: State
    """A copy, for hints and refusals. It holds every secret, so it is never drawn."""
    told_before: int

    @cached_property
    def scene(self) -> Scene:
        scene = scene_for(self.state, self.seat, self.names)
        return _turned_down(scene) if self._from_memory else scene

    @cached_property
    def closing_scene(self) -> Scene | None:
        """If a round has just ended, how it lay, in a game that shows that."""
        if self.closing is None:
            return None
        with guarding():
            return self.state.game.closing_scene(self.state, self.seat)

    @cached_property
    def look(self) -> Scene | None:
        """In a game of memory, the scene with the faces just seen, to show briefly."""
        if not self._from_memory:
            return None
        news = self.state.events(self.seat, self.told_before)
        seen = {code for event in news for code in event.cards}
        look = _turned_down(scene_for(self.state, self.seat, self.names), but=seen)
        return None if look == self.scene else look

    @property
    def _from_memory(self) -> bool:
        return self.state.game.tests_memory and not self.state.over


def as_told(state: State, happening: Happening, seat: int, names: Sequence[str]) -> Told:
    """In a game of memory, a private look cannot be read back."""
    game = state.game
    event = game.event(happening, seat)
    if game.tests_memory and happening.seen_by != EVERYONE:
        event.cards[:] = [HIDDEN] * len(event.cards)
    actor = event.seat if event.HasField("seat") else None
    text = game.narrate(event, names)
    return Told(text, event.kind, actor, list(event.cards), game.journeys(event))


def scene_for(state: State, seat: int, names: Sequence[str]) -> Scene:
    """With names in place of the seats' numbers."""
    with guarding():
        scene = state.scene(seat)
    named = {seat_name(at): name for at, name in enumerate(names)}
    for move in scene.moves:
        move.label = _SEAT.sub(lambda found: named.get(found[0], found[0]), move.label)
    return scene


def why_not(state: State, action: int) -> str:
    return _as_sentence(state.game.refusal(state, action))


def why_not_cards(state: State, codes: Sequence[str], target: str = "") -> str:
    """Why the person's cards make no move, or none to the zone `target`."""
    known = codes and {card.code for card in state.game.cards}.issuperset(codes)
    rule = state.game.pick_refusal(state, codes, target) if known else None
    if rule is None and target:
        return "That cannot go there."
    picked = "just those cards" if codes[1:] else "that card now"
    return _as_sentence(rule or f"no move takes {picked}")


def surrenders(state: State) -> list[str]:
    """Buttons that end the game for no gain. Looking ahead is fair only in a game of one seat."""

    def gives_up(action: str) -> bool:
        after = state.copy()
        after.apply(state.game.action_ids[action])
        return after.over and after.scores() == state.scores()

    moves = state.scene(0).moves if state.game.solo else []
    return [move.action for move in moves if not move.cards and gives_up(move.action)]


def _as_sentence(refusal: str) -> str:
    """Without the action's name, which a person never sees."""
    rule = _PREAMBLE.sub("", refusal).rstrip(".")
    return f"{rule[:1].upper()}{rule[1:]}."


def _turned_down(scene: Scene, but: Container[str] = ()) -> Scene:
    for zone in scene.zones:
        if zone.HasField("seat"):
            zone.cards[:] = [code if not code or code in but else HIDDEN for code in zone.cards]
    return scene
