"""Who should play, and against whom. No database, no clock."""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from random import Random

from cardarena.ranking.evidence import Lineup
from cardarena.ranking.final import SOLO_ENTRANTS
from cardarena_services.features.bots.models import BotKind
from cardarena_services.features.ratings.fields import SLOW_TABLE_SECONDS
from cardarena_services.matchmaking.entrant import Entrant

SETTLED_DEVIATION = 5.0
SETTLED_TABLES = 10_000
"""For a bot whose interval hardly narrows, being far from all others or unable to meet them."""

_PATIENCE_SECONDS = 300.0
_LINEUPS_DRAWN = 12

TablesPlayed = Callable[[Sequence[Lineup]], Mapping[Lineup, int]]
"""How many tables each of these lineups has had, if any."""


def is_settled(entrant: Entrant) -> bool:
    asked_to_play = entrant.just_connected or entrant.tables_left is not None
    if asked_to_play or not entrant.rated_tables:
        return False
    if entrant.rated_tables * entrant.cost >= entrant.budget_seconds:
        return True
    known = entrant.deviation <= SETTLED_DEVIATION or entrant.rated_tables >= SETTLED_TABLES
    return known and not entrant.provisional


def urgency(entrant: Entrant) -> tuple[bool, float]:
    """Higher plays sooner: new versions, then whoever teaches most for a second of play."""
    if not entrant.rated_tables:
        return True, 1 / entrant.cost
    # Waiting counts too, so that everyone gets games.
    patience = 1 + (entrant.idle_seconds / _PATIENCE_SECONDS) ** 4
    return False, max(entrant.gain, 1e-12) * patience / entrant.cost


def choose_lineup(
    focus: Entrant, pool: Sequence[Entrant], seats: int, rng: Random, tables_played: TablesPlayed
) -> list[Entrant]:
    """Of a few lineups drawn at random, the one that is furthest behind in the round robin.

    No owner but the house holds two seats. The anchor fills any that are left.
    """
    anchor = next(each for each in pool if each.anchor)
    seated = [focus] if focus.rated_tables or focus.anchor else [focus, anchor]
    by_owner: dict[Hashable, list[Entrant]] = defaultdict(list)
    for each in pool:
        if _owner(each) not in map(_owner, seated) and _may_join(focus, each):
            by_owner[_owner(each)].append(each)
    rivals = min((seats if seats > 1 else SOLO_ENTRANTS) - len(seated), len(by_owner))
    seated += [anchor] * (seats - len(seated) - rivals)
    drawn = {}
    for _ in range(_LINEUPS_DRAWN):
        lineup = seated + [rng.choice(own) for own in rng.sample(list(by_owner.values()), rivals)]
        drawn[tuple(sorted(each.version_id for each in lineup))] = lineup
    played = tables_played(list(drawn))

    def lead(ids: Lineup) -> tuple[float, bool]:
        """An owner's bots share one seat's games, and a costly lineup is due fewer."""
        lineup = drawn[ids]
        sharing = math.prod(len(by_owner[_owner(each)]) for each in lineup[len(seated) :])
        cost = math.sqrt(sum(each.cost for each in lineup))
        return played.get(ids, 0) * sharing * cost, not all(e.house or e.free for e in lineup)

    return drawn[min(drawn, key=lead)]


def _owner(entrant: Entrant) -> Hashable:
    return entrant if entrant.house else entrant.owner_id


def _may_join(focus: Entrant, rival: Entrant) -> bool:
    """A slow bot meets quick ones only in its own matches, and only those with time to spare."""
    if rival.cost > max(SLOW_TABLE_SECONDS, 2 * focus.cost):
        return False
    if rival.house:
        return True
    # House bots are rated among themselves, so that their matches never wait on a network.
    if focus.house or focus.table_seconds is None or rival.table_seconds is None:
        return False
    held_up = focus.cost > max(SLOW_TABLE_SECONDS, 2 * rival.cost)
    return not held_up or (rival.kind == BotKind.HOSTED and is_settled(rival))
