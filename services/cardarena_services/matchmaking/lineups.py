"""Who should play whom, and for how many tables. Pure: no database, no clock."""

import math
from collections.abc import Sequence
from random import Random

from cardarena.stats import ELO_PER_LOGIT
from cardarena_services.matchmaking.contender import Contender
from cardarena_services.store.models.bots import BotKind

SETTLED_DEVIATION = 5.0
TRICKLE_SECONDS = 600.0
TRICKLE_TABLES = 12
FIRST_TABLES = 12
MAX_TABLES = 480
SOLO_ENTRANTS = 3

_QUICK_TABLE_SECONDS = 0.005
_SEARCH_TABLE_SECONDS = 2.0
_SLOW_TABLE_SECONDS = 0.1
_LATENT_TABLES = 48


def cost(contender: Contender) -> float:
    guess = _SEARCH_TABLE_SECONDS if contender.searches else _QUICK_TABLE_SECONDS
    return contender.table_seconds or guess


def is_slow(contender: Contender) -> bool:
    return cost(contender) > _SLOW_TABLE_SECONDS


def is_settled(contender: Contender) -> bool:
    asked_to_play = contender.just_connected or contender.tables_left is not None
    known = contender.rated_tables > 0 and contender.deviation <= SETTLED_DEVIATION
    return known and not asked_to_play


def urgency(contender: Contender) -> float:
    """What a second of its play would teach. 0 if it should rest."""
    if not contender.free:
        return 0.0
    if is_settled(contender):
        return 1e-9 * contender.idle_seconds if contender.idle_seconds > TRICKLE_SECONDS else 0.0
    # Waiting counts too, so that a costly bot is never starved.
    patience = 1 + contender.idle_seconds / 10 if contender.rated_tables else 1
    return max(contender.deviation, SETTLED_DEVIATION) ** 2 * patience / cost(contender)


def choose_lineup(
    focus: Contender, field: Sequence[Contender], seats: int, rng: Random
) -> list[Contender]:
    """Close, quick and doubtful rivals for `focus`. No owner but the house holds two seats."""
    lineup = [focus]
    # House bots are rated among themselves, so their matches never wait on a network.
    rivals = [each for each in field if each.house or (each.free and not focus.house)]
    rivals = [each for each in rivals if each is focus or not is_slow(each)]
    anchor = next(each for each in field if each.anchor)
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
        else:
            lineup += rng.choices(open_to, [_worth(focus, each) for each in open_to])
    return lineup


def _worth(focus: Contender, rival: Contender) -> float:
    closeness = 1 / math.cosh((focus.rating - rival.rating) / ELO_PER_LOGIT / 2) ** 2
    return closeness / (cost(focus) + cost(rival))


def can_rotate(lineup: Sequence[Contender]) -> bool:
    """A connected bot cannot be made to forget, so it never sees a deal twice."""
    return all(each.kind != BotKind.CONNECTED for each in lineup)


def match_size(lineup: Sequence[Contender], seats: int, match_seconds: float) -> int:
    """About `match_seconds` of play, in whole rotations, within what each bot can take."""
    table_seconds = sum(map(cost, lineup))
    if lineup[0].table_seconds is None:
        match_seconds /= 5  # A first rating soon is worth more than a good one.
    tables = min(int(match_seconds / table_seconds), MAX_TABLES)
    if not can_rotate(lineup):
        # Latency costs the same however few the tables, so a small match would waste it.
        tables = max(tables, FIRST_TABLES, min(int(60 / table_seconds), _LATENT_TABLES))
    if any(each.table_seconds is None and not each.house for each in lineup):
        tables = min(tables, FIRST_TABLES)
    if is_settled(lineup[0]):
        tables = min(tables, TRICKLE_TABLES)
    tables = max(seats, tables - tables % seats)
    legs = seats if can_rotate(lineup) else 1
    limits = [each.max_tables * legs or tables for each in lineup]
    return min(tables, *limits, *(each.tables_left or tables for each in lineup))
