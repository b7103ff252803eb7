"""What a table is drawn from: its cards, and the little of a State that lies below `Game`."""

from dataclasses import dataclass
from typing import Any, Literal, Protocol

HIDDEN = "?"
"""The code of a card whose face is not shown."""


@dataclass(frozen=True)
class Card:
    code: str
    """As views, events and scenes spell it: "9H"."""
    name: str
    """For sentences: "9 of hearts"."""
    glyph: str
    """At most four cells wide, for a terminal, and readable without colour: "9♥"."""
    colour: Literal["red", "black", "green", "blue", "gold"] = "black"
    ability: str = ""


class InPlay(Protocol):
    seat: int
    over: bool

    @property
    def game(self) -> Any: ...
    def amounts(self) -> dict[str, range]: ...
    def legal(self) -> list[int]: ...
    def view(self, seat: int) -> Any: ...
