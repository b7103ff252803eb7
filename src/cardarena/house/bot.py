"""What a house bot is."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from cardarena.turn import Turn


@dataclass(frozen=True)
class Vote:
    behaviour: str
    action: str
    weight: float
    """The behaviour's own weight for this choice, times its share in the mix."""


@dataclass(frozen=True)
class Explanation:
    """Why a bot chose `action`: no other action's votes add up to more."""

    action: str
    votes: tuple[Vote, ...]

    def __str__(self) -> str:
        votes = (f"{vote.behaviour} gives {vote.action} {vote.weight:g}" for vote in self.votes)
        return f"{self.action}: {', '.join(votes)}"


@dataclass(frozen=True)
class HouseBot:
    """It keeps nothing between turns, and takes all its randomness from `turn.rng`."""

    act: Callable[[Turn[Any]], str]
    summary: str
    version: int = 1
    """Rises whenever its play changes, which starts a new rating."""
    searches: bool = False
    """Whether it thinks for milliseconds a turn, not microseconds."""
    explain: Callable[[Turn[Any]], Explanation] | None = None
    """Where a bot can give reasons, call this in place of `act`: it makes the same choice."""


def _any_legal_action(turn: Turn[Any]) -> str:
    return turn.rng.choice(turn.legal)


RANDOM = HouseBot(_any_legal_action, "Picks any legal action.")
