"""A log for games that write none: who made which move, and any sentences that they add."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from cardarena.kit.game import Game, StateT
from cardarena.kit.log import EVERYONE, Happening
from cardarena.kit.views import PlainView

if TYPE_CHECKING:
    from cardarena.v1.event_pb2 import Event


def move_line(seat: int, action: str, *, secret: bool) -> Happening:
    return Happening("move", seat, detail=action, seen_by=1 << seat if secret else EVERYONE)


def told_line(sentence: str) -> Happening:
    return Happening("told", detail=sentence)


class LogsMoves(Game[StateT, PlainView]):
    def event(self, happening: Happening, viewer: int | None) -> Event:
        event = super().event(happening, viewer)
        if viewer is not None and not happening.seen_by >> viewer & 1:
            event.detail = ""
        return event

    def narrate(self, event: Event, names: Sequence[str]) -> str:
        if event.kind == "told":
            by_seat = {f"{{{seat}}}": name for seat, name in enumerate(names)}
            return re.sub(r"\{\d+\}", lambda seat: by_seat.get(seat[0], seat[0]), event.detail)
        return f"{names[event.seat]} {f'plays {event.detail}' if event.detail else 'moves'}."
