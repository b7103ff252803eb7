"""How many tables a lineup plays in one match."""

from collections.abc import Sequence

from cardarena_services.features.bots.models import BotKind
from cardarena_services.matchmaking.entrant import Entrant
from cardarena_services.matchmaking.lineups import is_settled

MAX_TABLES = 480
FEW_TABLES = 12
_LATENT_TABLES = 48
_LATENT_SECONDS = 60
_YOUNG_TABLES = 96
_SHARE_OF_PAST = 1 / 4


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
