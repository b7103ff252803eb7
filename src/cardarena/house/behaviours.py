"""Bots made of behaviours, for any game.

On each turn every behaviour puts a weight on one action. The weight is multiplied
by the behaviour's share in the mix, and the action with the highest total is played.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from cardarena.errors import BadInput, unknown
from cardarena.house.bot import Explanation, HouseBot, Vote
from cardarena.turn import Turn

MAX_SHARE = 100
_MAX_MIX_CHARACTERS = 200
_SHARE = re.compile(r"[0-9]+(\.[0-9]{0,3})?|\.[0-9]{1,3}")

Choice = tuple[str, int]
"""A legal action, and the weight that a behaviour puts on it."""


@dataclass(frozen=True)
class Behaviour:
    choose: Callable[[Turn[Any]], Choice]
    summary: str
    version: int = 1
    """Rises whenever its choices change, and with it the version of each mix that has it."""


def read_mix(text: str, behaviours: Mapping[str, Behaviour]) -> dict[str, float]:
    """The shares in "tempo=2+combo=1". A name alone has share 1, and share 0 leaves it out."""
    if len(text) > _MAX_MIX_CHARACTERS:
        raise BadInput(f"a mix is at most {_MAX_MIX_CHARACTERS} characters, not {len(text)}")
    shares: dict[str, float] = {}
    for part in text.lower().split("+"):
        name, equals, share = (piece.strip() for piece in part.partition("="))
        if name not in behaviours:
            raise unknown("behaviour", name, behaviours)
        if name in shares:
            raise BadInput(f"the mix names {name} twice")
        if equals and not (_SHARE.fullmatch(share) and float(share) <= MAX_SHARE):
            raise BadInput(
                f"the share of {name} must be a number from 0 to {MAX_SHARE} with at most three "
                f"decimals, not {share!r}: write a mix as NAME=2+OTHER=0.5"
            )
        shares[name] = float(share) if equals else 1
    if not any(shares.values()):
        raise BadInput("a mix needs at least one share above 0")
    return shares


def mix(behaviours: Mapping[str, Behaviour], shares: Mapping[str, float]) -> HouseBot:
    """The order in which `shares` names them makes no difference to play."""
    parts = [(name, behaviours[name], shares[name]) for name in behaviours if shares.get(name)]

    def explain(turn: Turn[Any]) -> Explanation:
        votes = []
        totals: dict[str, float] = {}
        for name, behaviour, share in parts:
            action, weight = behaviour.choose(turn)
            # Rounded so that 0.1 + 0.2 ties with 0.3.
            votes.append(Vote(name, action, round(share * weight, 6)))
            totals[action] = round(totals.get(action, 0) + share * weight, 6)
        highest = max(totals.values())
        best = [action for action, total in totals.items() if total == highest]
        return Explanation(turn.rng.choice(best) if len(best) > 1 else best[0], tuple(votes))

    listed = ", ".join(f"{name} × {share:g}" for name, _, share in parts)
    summary = parts[0][1].summary if len(parts) == 1 else f"A mix of {listed}."
    version = 1 + sum(behaviour.version - 1 for _, behaviour, _ in parts)
    return HouseBot(lambda turn: explain(turn).action, summary, version, explain=explain)


def each_alone(behaviours: Mapping[str, Behaviour]) -> dict[str, HouseBot]:
    return {name: mix(behaviours, {name: 1}) for name in behaviours}
