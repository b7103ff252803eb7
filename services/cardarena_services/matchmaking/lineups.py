"""Who should play whom: the most information for each second of play. No database, no clock."""

import math
from collections.abc import Sequence
from random import Random

from cardarena.ranking.scale import ELO_PER_LOGIT
from cardarena_services.features.bots.models import BotKind
from cardarena_services.matchmaking.entrant import Entrant

SETTLED_DEVIATION = 5.0
SETTLED_TABLES = 10_000
"""For a bot so far from all others that its interval hardly narrows."""
SOLO_ENTRANTS = 3

_SLOW_TABLE_SECONDS = 0.25
_PATIENCE_SECONDS = 300.0
_GREED = 8
"""Opponents are drawn by their worth to this power: mostly the best, but not always the same."""


def is_settled(entrant: Entrant) -> bool:
    asked_to_play = entrant.just_connected or entrant.tables_left is not None
    if asked_to_play or entrant.finalist or not entrant.rated_tables:
        return False
    if entrant.rated_tables * entrant.cost >= entrant.budget_seconds:
        return True
    return entrant.deviation <= SETTLED_DEVIATION or entrant.rated_tables >= SETTLED_TABLES


def urgency(entrant: Entrant) -> tuple[int, float]:
    """Higher plays sooner: new versions, then whoever teaches most for a second of play."""
    if not entrant.rated_tables:
        return 2, 1 / entrant.cost
    # Waiting counts too, so that everyone gets games.
    patience = 1 + (entrant.idle_seconds / _PATIENCE_SECONDS) ** 4
    return int(entrant.finalist), max(entrant.gain, 1e-9) * patience / entrant.cost


def choose_lineup(
    focus: Entrant, pool: Sequence[Entrant], seats: int, rng: Random
) -> list[Entrant]:
    """No owner but the house holds two seats. The anchor fills any that are left."""
    anchor = next(each for each in pool if each.anchor)
    rivals = [each for each in pool if each is not focus and _may_join(focus, each)]
    lineup = [focus]
    while len(lineup) < (seats if seats > 1 else SOLO_ENTRANTS):
        owners = {each.owner_id for each in lineup}
        open_to = [
            each
            for each in rivals
            if each not in lineup and (each.house or each.owner_id not in owners)
        ]
        if not open_to and seats == 1:
            break
        if not open_to or (anchor in open_to and not focus.rated_tables):
            lineup.append(anchor)
            continue
        seconds = sum(each.cost for each in lineup)
        worths = [
            sum(_gain(seated, each) for seated in lineup) / (seconds + each.cost)
            for each in open_to
        ]
        best = max(worths)
        lineup += rng.choices(open_to, [(worth / best) ** _GREED for worth in worths])
    return lineup


def _may_join(focus: Entrant, rival: Entrant) -> bool:
    """A slow bot meets quick ones only in its own matches, and only those with time to spare."""
    if rival.cost > max(_SLOW_TABLE_SECONDS, 2 * focus.cost):
        return False
    if rival.house:
        return True
    # House bots are rated among themselves, so that their matches never wait on a network.
    if focus.house or focus.table_seconds is None or rival.table_seconds is None:
        return False
    held_up = focus.cost > max(_SLOW_TABLE_SECONDS, 2 * rival.cost)
    return not held_up or (rival.kind == BotKind.HOSTED and is_settled(rival)) or rival.finalist


def _gain(first: Entrant, second: Entrant) -> float:
    if not (first.rated_tables and second.rated_tables):
        return 1e6 if not second.rated_tables else 1e3 * _closeness(first, second)
    return _share(first, second) + _share(second, first)


def _share(own: Entrant, rival: Entrant) -> float:
    # A rival that it does not list is worth no more than the least that it does.
    least = min([own.gain, *own.rival_gains.values()]) * _closeness(own, rival)
    return max(own.rival_gains.get(rival.version_id, least), 1e-9)


def _closeness(first: Entrant, second: Entrant) -> float:
    """A game tells less the more one-sided it is."""
    return 1 / math.cosh((first.rating - second.rating) / ELO_PER_LOGIT / 2) ** 2
