"""What every way of playing tells a person about cards and bots' reasons."""

from collections.abc import Iterable
from textwrap import fill
from typing import Any

from cardarena.kit.game import Card, Game
from cardarena.match.persons_table import Reasons

_WIDTH = 75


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


def reasons_given(latest: Iterable[tuple[str, Reasons]]) -> str:
    told = [
        f"{name}: {why.move}"
        + "".join(f"\n  {v.behaviour:<12}{v.weight:>z8.4g}  {v.move}" for v in why.votes)
        for name, why in list(latest)
    ]
    if told:
        heading = "Newest first. Each line weighs a move, and the highest total wins."
        return "\n\n".join([heading, *reversed(told)])
    return "No bot has given a reason. Only house bots that search, or are made of behaviours, do."
