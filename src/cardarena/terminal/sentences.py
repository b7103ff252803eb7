"""What every way of playing tells a person about cards, refusals and bots' reasons."""

import re
from collections.abc import Iterable
from textwrap import fill
from typing import Any

from cardarena.games.game import Card, Game
from cardarena.games.state import State

_WIDTH = 75
_PREAMBLE = re.compile(r"^\S+ is not legal( now)?[:.] ")


def why_not(state: State, action: int) -> str:
    """The game's refusal, without the action's name, which a person never sees."""
    rule = _PREAMBLE.sub("", state.game.refusal(state, action)).rstrip(".")
    return f"{rule[:1].upper()}{rule[1:]}."


def card_guide(game: Game[Any, Any]) -> str:
    """The game in a sentence, then each ability under the cards that have it."""
    sharing: dict[str, list[Card]] = {}
    for card in game.cards:
        if card.ability:
            sharing.setdefault(card.ability, []).append(card)
    entries = [fill(game.summary, _WIDTH), ""]
    for ability, cards in sharing.items():
        glyphs = " ".join(dict.fromkeys(card.glyph for card in cards))
        entries.append(fill(f"{glyphs}  {cards[0].name}" if len(cards) == 1 else glyphs, _WIDTH))
        entries.append(fill(ability, _WIDTH, initial_indent="    ", subsequent_indent="    "))
    return "\n".join(entries)


def reasons_given(reasons: Iterable[str]) -> str:
    if told := list(reasons):
        heading = "Newest first. Each behaviour weighs a move, and the highest total wins."
        return "\n\n".join([heading, *reversed(told)])
    return "No bot has given a reason. Only house bots made of behaviours do."
