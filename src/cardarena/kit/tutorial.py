"""A guided table on a fixed deal. A game has one as TUTORIAL in its package's `tutorial.py`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib import import_module
from importlib.util import find_spec

from cardarena.games import game_type

LEARNER = 0
"""The learner's seat."""


@dataclass(frozen=True)
class Lesson:
    text: str
    action: str
    """The move that the table waits for."""
    replies: str = ""
    """The other seats' actions up to the next lesson, with spaces between."""


@dataclass(frozen=True)
class Tutorial:
    seed: int
    seats: int
    lessons: tuple[Lesson, ...]
    closing: str
    options: Mapping[str, str] = field(default_factory=dict)

    @property
    def script(self) -> list[str]:
        """Every seat's actions, in order. It may stop before the table's end."""
        return [name for each in self.lessons for name in (each.action, *each.replies.split())]


def tutorial_of(game: str) -> Tutorial | None:
    module = f"cardarena.games.{game_type(game).name}.tutorial"
    return import_module(module).TUTORIAL if find_spec(module) else None
