"""What every way of playing tells a person about cards, refusals and bots' reasons."""

import re
from collections.abc import Iterable
from typing import Any

from cardarena.games.game import Game
from cardarena.games.state import State

_PREAMBLE = re.compile(r"^\S+ is not legal( now)?[:.] ")


def why_not(state: State, action: int) -> str:
    """The game's refusal, without the action's name, which a person never sees."""
    rule = _PREAMBLE.sub("", state.game.refusal(state, action)).rstrip(".")
    return f"{rule[:1].upper()}{rule[1:]}."


def card_guide(game: Game[Any, Any]) -> str:
    lines = [f"{card.glyph:>4}  {card.name}: {card.ability}" for card in game.cards if card.ability]
    return "\n".join([game.summary, "", *lines]).strip()


def reasons_given(reasons: Iterable[str]) -> str:
    if told := list(reasons):
        heading = "Each behaviour weighs one move, and the highest total is played. Newest first."
        return "\n\n".join([heading, *reversed(told)])
    return "No bot has given a reason. Only house bots made of behaviours do."
