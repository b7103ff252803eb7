"""`search`: the strategy that CFR found for the abstraction, carried over to the real game."""

import zlib
from functools import cache, lru_cache
from pathlib import Path

from cardarena.games.holdem.betting import STREETS
from cardarena.games.holdem.house.abstraction import (
    ALL_IN,
    BUTTON,
    CALL,
    FOLD,
    Node,
    bucket_of,
    tree,
)
from cardarena.games.holdem.house.reading import Holding, Spot
from cardarena.games.holdem.house.rules_of_thumb import steady

STRATEGY = Path(__file__).with_name("strategy.bin")
_DEPTHS = range(60, 501)
"""The stacks, in big blinds, for which it is near enough to the real game."""
_TOO_CHEAP_TO_FOLD = 0.14


def blueprint(spot: Spot, holding: Holding) -> dict[str, float]:
    node = _node_for(spot)
    if node is None:
        return steady(spot, holding)
    start = node.offset + bucket_of(holding, node.street) * len(node.children)
    weights = _strategy()[start : start + len(node.children)]
    # A tiny bet stands for half the pot, and would win far too often if it were treated so.
    cheap = spot.price < _TOO_CHEAP_TO_FOLD and holding.standing > 0.1
    folding = spot.stay if cheap or not spot.price else "fold"
    chances: dict[str, float] = {}
    for choice, weight in zip(node.children, weights, strict=True):
        action = (
            folding if choice == FOLD else spot.stay if choice == CALL else spot.raising(choice)
        )
        chances[action] = chances.get(action, 0) + weight / sum(weights)
    return chances


@cache
def _strategy() -> bytes:
    return zlib.decompress(STRATEGY.read_bytes())


@lru_cache(maxsize=1)
def _node_for(spot: Spot) -> Node | None:
    """None where the hand has left the abstraction, or was never in it."""
    view = spot.view
    if len(view.stacks) != 2 or spot.options["betting"] != "no_limit":
        return None
    stacks = [stack + put for stack, put in zip(view.stacks, view.committed, strict=True)]
    if min(stacks) // view.big_blind not in _DEPTHS:
        return None
    at: object = tree()[0]
    # What each had put in before this street, and the bet to match in it.
    street, earlier, level = "preflop", int(spot.options["ante"]), view.big_blind
    for action in view.actions:
        if action.street != street:
            street, earlier, level = action.street, earlier + level, 0
        if not isinstance(at, Node) or STREETS[at.street] != street:
            return None
        choice = CALL
        if action.kind == "raise":
            size = (action.amount - level) / (2 * (earlier + level))
            level = action.amount
            choice = ALL_IN if earlier + level >= min(stacks) else _nearest(at, size)
        at = at.children.get(choice)
    fits = isinstance(at, Node) and (at.seat == BUTTON) == (view.seat == view.button)
    return at if isinstance(at, Node) and fits and STREETS[at.street] == view.street else None


def _nearest(node: Node, size: float) -> int:
    """By the pseudo-harmonic rule, under which the choice turns on 1 / (1 + size)."""
    return min(
        node.sizes,
        key=lambda each: abs(1 / (1 + node.sizes[each]) - 1 / (1 + size)),
        default=ALL_IN,
    )
