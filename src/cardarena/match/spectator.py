"""A table as someone with no seat sees it: only what every seat sees."""

from collections.abc import Sequence
from typing import Any

from cardarena.kit.game import HIDDEN
from cardarena.kit.state import State
from cardarena.v1.event_pb2 import Event
from cardarena.v1.scene_pb2 import Scene, SeatPanel


def public_events(state: State, start: int) -> list[Event]:
    """Each line of the log from `start` on, as a seat that was not shown it heard of it."""
    game = state.game
    return [
        game.event(line, min(range(game.seats), key=lambda seat: line.seen_by >> seat & 1))
        for line in state.log[start:]
    ]


def public_scene(state: State, *, closing: bool = False) -> Scene | None:
    """Of the position, or else of the last round's end, if the game shows that."""
    game = state.game
    if not game.has("scene") and not game.solo:
        # Its views do not say what is private, and two seats' secrets may be alike by chance.
        return None if closing else Scene(seats=[SeatPanel()] * game.seats)
    draw = game.closing_scene if closing else game.scene
    scenes = [scene for seat in range(game.seats) if (scene := draw(state, seat))]
    if not scenes:
        return None
    left_out = "prompt", "moves", "amounts", "amount_labels", "seats", "zones"
    shared: Scene = _in_common(scenes, *left_out)
    shared.seats.extend(map(_in_common, zip(*(scene.seats for scene in scenes), strict=True)))
    by_id = [{zone.id: zone for zone in scene.zones} for scene in scenes]
    for name in by_id[0]:
        if all(name in zones for zones in by_id):
            seen = [zones[name] for zones in by_id]
            # Its holder may have moved cards out of it that the others still count in.
            others = [z for at, z in enumerate(seen) if not z.HasField("seat") or z.seat != at]
            zone = shared.zones.add()
            zone.CopyFrom(min(others or seen, key=lambda each: len(each.cards)))
            zone.cards[:] = [c if all(c in z.cards for z in seen) else HIDDEN for c in zone.cards]
            zone.marked[:] = [at for at in zone.marked if all(at in z.marked for z in seen)]
    return shared


def _in_common(messages: Sequence[Any], *left_out: str) -> Any:
    """One with the fields, and the items of lists, that they all have."""
    kept = {}
    for field, value in messages[0].ListFields():
        if field.name not in left_out:
            values = [getattr(each, field.name) for each in messages]
            if not isinstance(value, int | str):
                kept[field.name] = [item for item in value if all(item in each for each in values)]
            elif all(each == value for each in values):
                kept[field.name] = value  # type: ignore[assignment]
    return type(messages[0])(**kept)
