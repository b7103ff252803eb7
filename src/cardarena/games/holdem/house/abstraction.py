"""The smaller game that `search` was solved on: heads-up, with few bet sizes and kinds of hand.

A change here needs a new strategy from tools/train_holdem.py.
"""

from bisect import bisect
from dataclasses import dataclass, field
from functools import cache

from cardarena.games.holdem.betting import NO_LIMIT, PREFLOP, RIVER, Betting, Stakes
from cardarena.games.holdem.house.reading import STARTING_HANDS, Holding

STAKES = Stakes(1, 2, 0, NO_LIMIT)
STACK = 400
BUTTON = 0

FOLD, CALL, ALL_IN = -1, 0, 1000
"""Any other choice is a raise by that many halves of the pot."""
_NEARLY_ALL_IN = 0.6

_MADE = [0.12, 0.22, 0.32, 0.42, 0.5, 0.57, 0.63, 0.69, 0.75, 0.8, 0.85, 0.89, 0.92, 0.945, 0.965]
_MADE += [0.98, 0.992]
_DRAWS = ((12, (0.6,)), (8, (0.3, 0.55, 0.8)), (4, (0.2, 0.4, 0.6)))
"""The fewest outs of each kind of draw, and the standings that divide it."""
_RIVER = [*(step / 20 for step in range(1, 16)), 0.79, 0.83, 0.86, 0.89, 0.915, 0.935, 0.955]
_RIVER += [0.97, 0.98, 0.988, 0.994, 0.998]
BUCKETS = (STARTING_HANDS, 28, 28, 28)
"""How many kinds of hand each street has."""


def bucket_of(holding: Holding, street: int) -> int:
    if street == PREFLOP:
        return holding.starting_hand
    if street == RIVER:
        return bisect(_RIVER, holding.standing)
    first = len(_MADE) + 1
    for outs, edges in _DRAWS:
        if holding.outs >= outs and holding.standing < (0.92 if outs >= 8 else 0.75):
            return first + bisect(edges, holding.standing)
        first += len(edges) + 1
    return bisect(_MADE, holding.standing)


@dataclass(frozen=True)
class Ending:
    stake: int
    """What the winner gains."""
    folder: int | None
    """None at a showdown."""


@dataclass(eq=False)
class Node:
    seat: int
    street: int
    offset: int
    """Where its part of the strategy starts: for each bucket, a byte for each choice."""
    children: "dict[int, Node | Ending]" = field(default_factory=dict)
    sizes: dict[int, float] = field(default_factory=dict)
    """Each raise among its choices, as a share of the pot after a call."""


@cache
def tree() -> list[Node]:
    """Every point of decision, each before its children."""
    nodes: list[Node] = []
    size = 0

    def grow(betting: Betting) -> Node | Ending:
        nonlocal size
        while betting.actor < 0:
            if not betting.contested():
                return Ending(min(betting.committed), int(betting.live == 1))
            if betting.street == RIVER:
                return Ending(min(betting.committed), None)
            betting.next_street()
        seat = betting.actor
        node = Node(seat, betting.street, size)
        nodes.append(node)
        raises, after = _raises(betting), {}
        for choice in (*[FOLD] * bool(betting.to_call(seat)), CALL, *raises):
            twin = after[choice] = betting.copy()
            if choice == FOLD:
                twin.fold()
            elif choice == CALL:
                twin.call()
            else:
                twin.raise_to(raises[choice])
                called = betting.pot + betting.to_call(seat)
                node.sizes[choice] = (raises[choice] - betting.level) / called
        size += BUCKETS[node.street] * len(after)
        node.children = {choice: grow(twin) for choice, twin in after.items()}
        return node

    first = Betting(STAKES, [STACK, STACK], BUTTON)
    first.post()
    grow(first)
    return nodes


def _raises(betting: Betting) -> dict[int, int]:
    """Half the pot or the pot to open, the pot to raise, and all in at any time."""
    seat = betting.actor
    if not betting.least_raise(seat):
        return {}
    before, preflop = betting.raises, betting.street == PREFLOP
    opens = not before and not (preflop and seat != BUTTON)
    sizes = (1, 2) if opens else (2,) if before < 2 + preflop else ()
    amounts = {halves: betting.pot_raise(seat, halves) for halves in sizes}
    earlier = betting.committed[seat] - betting.bets[seat]
    kept = {size: to for size, to in amounts.items() if earlier + to < _NEARLY_ALL_IN * STACK}
    return kept | {ALL_IN: betting.most_raise(seat)}
