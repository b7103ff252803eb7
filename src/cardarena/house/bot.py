"""What a house bot is."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from cardarena.turn import Turn


@dataclass(frozen=True)
class HouseBot:
    """It keeps nothing between turns, and takes all its randomness from `turn.rng`."""

    act: Callable[[Turn[Any]], str]
    summary: str
    version: int = 1
    """Rises whenever its play changes, which starts a new rating."""
    searches: bool = False
    """Whether it thinks for milliseconds a turn, not microseconds."""


def _any_legal_action(turn: Turn[Any]) -> str:
    return turn.rng.choice(turn.legal)


RANDOM = HouseBot(_any_legal_action, "Picks any legal action.")
