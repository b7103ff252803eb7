"""Puts a mistake into words that others share, for any game, and finds the words that recur."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from cardarena.kit.game import HIDDEN
from cardarena.kit.state import State
from cardarena.ranking.scale import Z_95
from cardarena.v1.scene_pb2 import Scene
from cardarena.workbench.tally import Mean

CLEAR_ERRORS = 3.0
"""How many standard errors from nothing a finding must stand, as dozens are tried."""
_MOST_RANKS = 16
"""A deck with more kinds of card does not list them from low to high."""


class Trait(NamedTuple):
    """One way to say what was wrong with a move."""

    words: str
    opposite: str = ""
    """Set where any mistake leans one way or the other, so that only a bias is a habit."""


class Cost(NamedTuple):
    traits: Sequence[Trait]
    table: int
    loss: float
    """What a mistake adds to the mean loss at a table."""


@dataclass(frozen=True)
class Habit:
    habit: str
    times: int
    loss: float
    """At a table, on average."""
    margin: float
    """Half the 95% interval."""


class _Move(NamedTuple):
    kind: str
    """As an order: "play", "pass", "stay silent"."""
    cards: list[str]
    """Their names without suits, or HIDDEN."""
    amount: int | None


def traits_of(state: State, played: str, better: str) -> list[Trait]:
    game, scene = state.game, state.scene(state.seat)
    ranks = {card.code: card.name.partition(" of ")[0] for card in game.cards}
    own, other = (_move(state, scene, action, ranks) for action in (played, better))
    # Only a game's own labels are sure to start with a verb.
    does = _third_person(own.kind) if game.has("scene") else f"chooses {own.kind}"
    should = re.sub("^do not", "not", other.kind) if game.has("scene") else f"choose {other.kind}"
    traits = []
    for card in sorted({*own.cards} - {*other.cards, HIDDEN}):
        traits.append(Trait(f"{does} the {card} when it should not", _overlooks(card, own.kind)))
    if own.kind != other.kind:
        instead = "" if own.kind == f"do not {other.kind}" else f" {should}"
        return [Trait(f"{does} when it should{instead}"), *traits]
    for card in sorted({*other.cards} - {*own.cards, HIDDEN}):
        traits.append(Trait(_overlooks(card, own.kind), f"{does} the {card} when it should not"))
    if own.amount is not None and other.amount is not None:
        traits += _leaning(own.amount - other.amount, f"{does} too much", f"{does} too little")
    elif len(own.cards) != len(other.cards):
        more = len(own.cards) - len(other.cards)
        traits += _leaning(more, f"{does} too many cards", f"{does} too few cards")
    elif HIDDEN in own.cards + other.cards:
        traits.append(Trait(f"{does} the wrong card"))
    elif own.cards and len({*ranks.values()}) <= _MOST_RANKS:
        order = list(ranks.values()).index
        higher = min(map(order, own.cards)) - min(map(order, other.cards))
        traits = _leaning(higher, f"{does} too high a card", f"{does} too low a card") + traits
    return traits


def habits_among(costs: Sequence[Cost], tables: int) -> list[Habit]:
    """Costliest first. A mistake counts for one habit at most.

    The trait that best sets costly mistakes apart from the rest claims them first.
    """
    habits: list[Habit] = []
    while True:
        alike: dict[str, list[Cost]] = defaultdict(list)
        for cost in costs:
            for trait in cost.traits:
                alike[trait.words].append(cost)
        totals = {
            trait.words: sum(cost.loss for cost in own)
            for trait in dict.fromkeys(trait for cost in costs for trait in cost.traits)
            if _is_clear(own := alike[trait.words], tables)
            and _is_clear(own + [c._replace(loss=-c.loss) for c in alike[trait.opposite]], tables)
        }
        if not totals:
            return sorted(habits, key=lambda habit: -habit.loss)
        best = max(totals, key=lambda words: totals[words] ** 2 / len(alike[words]))
        habits.append(Habit(best, len(alike[best]), totals[best], margin_of(alike[best], tables)))
        costs = [cost for cost in costs if all(trait.words != best for trait in cost.traits)]


def margin_of(costs: Sequence[Cost], tables: int) -> float:
    """Half the 95% interval of their sum. Decisions at one table are not independent.

    A few tables may agree by chance, so it is never narrower than if they were.
    """
    by_table = Mean()
    for table in range(tables):
        by_table.add(table, 0)
    for cost in costs:
        by_table.sums[cost.table] += cost.loss
    return max(tables * (by_table.margin or 0), Z_95 * math.hypot(*(cost.loss for cost in costs)))


def _is_clear(costs: list[Cost], tables: int) -> bool:
    return sum(cost.loss for cost in costs) > CLEAR_ERRORS / Z_95 * margin_of(costs, tables)


def _leaning(difference: int, over: str, under: str) -> list[Trait]:
    return [Trait(over, under) if difference > 0 else Trait(under, over)] * bool(difference)


def _overlooks(card: str, kind: str) -> str:
    return f"does not {kind} the {card} when it should"


def _move(state: State, scene: Scene, action: str, ranks: dict[str, str]) -> _Move:
    name, _, rest = action.partition(":")
    if name in state.game.amount_kinds:
        return _Move(name.replace("_", " "), [], int(rest))
    move = next(move for move in scene.moves if move.action == action)
    zones = {zone.id: zone.cards for zone in scene.zones}
    cards = [ranks.get(zones[spot.zone][spot.index], HIDDEN) for spot in move.cards]
    label = re.split("[:,(]", move.label)[0].strip() or action
    label = label[0].lower() + label[1:]
    words = label.split()
    if re.fullmatch("[a-z]+", name) and name in (words if cards else words[:1]):
        return _Move(name, cards if rest else [], None)
    verb = " ".join(words[: 2 if words[1:2] == ["at"] else 1])
    return _Move(verb if cards or re.search(r"\d", label) else label, cards, None)


def _third_person(order: str) -> str:
    verb, gap, rest = order.partition(" ")
    return verb + ("es" if verb.endswith(("s", "sh", "ch", "x", "o")) else "s") + gap + rest
