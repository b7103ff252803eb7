"""What a person at a table is shown and told, in a terminal or a browser."""

import re
from collections.abc import Container

from cardarena.house import ANCHOR, house_bots
from cardarena.kit.game import HIDDEN
from cardarena.kit.state import EVERYONE, Happening, State
from cardarena.v1.event_pb2 import Event
from cardarena.v1.scene_pb2 import Scene

_PREAMBLE = re.compile(r"^\S+ is not legal( now)?[:.] ")


def adviser(game: str) -> str:
    """The house bot whose choice is a hint: the strongest."""
    return "search" if "search" in house_bots(game) else ANCHOR


def why_not(state: State, action: int) -> str:
    """The game's refusal, without the action's name, which a person never sees."""
    rule = _PREAMBLE.sub("", state.game.refusal(state, action)).rstrip(".")
    return f"{rule[:1].upper()}{rule[1:]}."


def is_look(happening: Happening, seat: int) -> bool:
    return happening.seen_by != EVERYONE and bool(happening.seen_by >> seat & 1)


def as_logged(state: State, happening: Happening, seat: int) -> Event:
    """In a game of memory, a private look cannot be read back."""
    event = state.game.event(happening, seat)
    if state.game.tests_memory and is_look(happening, seat):
        event.cards[:] = [HIDDEN] * len(event.cards)
    return event


def turned_down(scene: Scene, but: Container[str] = ()) -> Scene:
    """A copy with the seats' cards face down."""
    hidden = Scene()
    hidden.CopyFrom(scene)
    for zone in hidden.zones:
        if zone.HasField("seat"):
            zone.cards[:] = [code if not code or code in but else HIDDEN for code in zone.cards]
    return hidden
