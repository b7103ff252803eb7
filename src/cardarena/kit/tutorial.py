"""A guided table on a fixed deal. A game has one in the part `tutorial`."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field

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
    opening: str = ""
    """The other seats' actions before the first lesson."""

    @classmethod
    def from_toml(cls, text: str) -> "Tutorial":
        fields = tomllib.loads(text)
        return cls(lessons=tuple(Lesson(**each) for each in fields.pop("lessons")), **fields)

    @property
    def script(self) -> list[str]:
        """Every seat's actions, in order. It may stop before the table's end."""
        turns = (f"{each.action} {each.replies}" for each in self.lessons)
        return " ".join([self.opening, *turns]).split()
