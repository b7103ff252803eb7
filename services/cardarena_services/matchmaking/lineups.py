"""Who should play, against whom, and for how many tables. No database, no clock."""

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
MAX_TABLES = 480
FEW_TABLES = 12
_LATENT_TABLES = 48
_LATENT_SECONDS = 60
_YOUNG_TABLES = 96
_SHARE_OF_PAST = 1 / 4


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


def can_rotate(lineup: Sequence[Entrant]) -> bool:
    """A connected bot cannot be made to forget, so it never sees a deal twice."""
    return all(each.kind != BotKind.CONNECTED and not each.fresh_deals for each in lineup)


def table_seconds(lineup: Sequence[Entrant]) -> float:
    return sum(each.cost for each in lineup)


def match_size(lineup: Sequence[Entrant], seats: int, match_seconds: float) -> int:
    """About `match_seconds` of play, in whole rotations, within what each bot can take."""
    focus = lineup[0]
    if focus.table_seconds is None:
        match_seconds /= 5  # A first rating soon is worth more than a good one.
    legs = seats if can_rotate(lineup) else 1
    if not all(each.house for each in lineup):
        # Each leg pays to start its hosted bots afresh, and to wait for its longest table.
        match_seconds *= seats if any(each.fresh_deals for each in lineup) else legs
    tables = min(int(match_seconds / table_seconds(lineup)), MAX_TABLES)
    if any(each.kind == BotKind.CONNECTED for each in lineup):
        # Latency costs the same however few the tables, so a small match would waste it.
        # The house's time is all thinking.
        patient = min(int(_LATENT_SECONDS / table_seconds(lineup)), _LATENT_TABLES)
        if thinking := table_seconds([each for each in lineup if each.house]):
            patient = min(patient, int(2 * match_seconds / thinking))
        tables = max(min(2 * tables, MAX_TABLES), FEW_TABLES, patient)
    untried = any(each.table_seconds is None and not each.house for each in lineup)
    if untried or is_settled(focus):
        tables = min(tables, FEW_TABLES)
    # The scatter that intervals rest on is measured between a match's deals, so it needs two.
    tables = max(2 * seats, tables - tables % seats)
    return within_limits(lineup, seats, tables)


def ladder_match_size(lineup: Sequence[Entrant], seats: int, match_seconds: float) -> int:
    """A young version's matches are small, as only an even round robin narrows its interval."""
    tables = match_size(lineup, seats, match_seconds)
    most = max(_YOUNG_TABLES, int(lineup[0].played_tables * _SHARE_OF_PAST))
    return min(tables, most - most % seats)


def within_limits(lineup: Sequence[Entrant], seats: int, tables: int) -> int:
    """As many of `tables` as every bot can take in one match."""
    legs = seats if can_rotate(lineup) else 1
    limits = [each.max_tables * legs or tables for each in lineup]
    return min(tables, *limits, *(each.tables_left or tables for each in lineup))
