"""How Tempo, Combo and Beginner choose a play in any climbing game."""

from collections.abc import Callable
from typing import Any, NamedTuple

from cardarena.house.behaviours import Behaviour, Choice
from cardarena.turn import Turn


class Candidate(NamedTuple):
    """A legal play."""

    action: str
    strength: int
    size: int
    wild: bool
    """Whether it spends the wild card."""
    whole: bool
    """Whether it leaves no copy of its cards behind."""


def no_preference(turn: Turn[Any]) -> Choice:
    return turn.legal[0], 1


def tempo_play(turn: Turn[Any], plays: list[Candidate]) -> Choice:
    if finish := _finish(turn, plays):
        return finish
    for weight, allowed in ((2, [play for play in plays if not play.wild]), (1, plays)):
        if allowed:
            return max(allowed, key=lambda play: (play.strength, play.size)).action, weight
    return no_preference(turn)


def combo_play(turn: Turn[Any], plays: list[Candidate]) -> Choice:
    if finish := _finish(turn, plays):
        return finish
    if tidy := [play for play in plays if play.whole and not play.wild]:
        return min(tidy, key=lambda play: (play.strength, -play.size)).action, 2
    return no_preference(turn)


def climbing_behaviours(
    tempo: Callable[[Turn[Any]], Choice], combo: Callable[[Turn[Any]], Choice]
) -> dict[str, Behaviour]:
    return {
        "tempo": Behaviour(tempo, "Plays its strongest cards to take the lead."),
        "combo": Behaviour(combo, "Keeps its sets whole, and sheds lone cards."),
        "beginner": Behaviour(_beginner, "Takes the first move it sees, and never holds back."),
    }


def _beginner(turn: Turn[Any]) -> Choice:
    return next((action for action in turn.legal if action != "pass"), "pass"), 3


def _finish(turn: Turn[Any], plays: list[Candidate]) -> Choice | None:
    held = len(turn.view.hand)
    return next(((play.action, 3) for play in plays if play.size == held), None)
