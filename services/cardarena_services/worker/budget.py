"""How long a match may take on the wall clock."""

from collections.abc import Sequence

from cardarena.match.clock import WALL_SLACK
from cardarena.match.spec import INCREMENT_SECONDS
from cardarena.v1.engine_pb2 import Budget
from cardarena_services.features.bots.models import BotKind, BotVersion
from cardarena_services.features.ladders.models import Ladder
from cardarena_services.runtime.settings import Settings

_WIDEST_WAVE = 64
"""All that an owner's bot can make a match wait for, by turning slow when its tables are open."""
_WIDEST_HOUSE_WAVE = 512
_BUDGETS_OF_OPEN_CLOCKS = 10
"""Where each table has a clock, those that are open add up to no more than this."""


def budget_for(settings: Settings, ladder: Ladder, versions: Sequence[BotVersion]) -> Budget:
    # A ladder with a slower clock is meant for slower bots.
    seconds = settings.match_budget_seconds * max(1.0, ladder.increment_seconds / INCREMENT_SECONDS)
    widest = _WIDEST_WAVE
    if all(version.kind == BotKind.HOUSE for version in versions):
        widest = _WIDEST_HOUSE_WAVE
    elif ladder.table_seconds:
        widest = min(widest, max(1, int(_BUDGETS_OF_OPEN_CLOCKS * seconds / ladder.table_seconds)))
    turns_a_seat = max(version.turns / (version.tables or 1) for version in versions)
    return Budget(seconds=seconds, turns_a_table=turns_a_seat * len(versions), widest_wave=widest)


def longest_silence_seconds(settings: Settings, ladder: Ladder, budget: Budget, bots: int) -> float:
    """By then any bot has started, answered or forfeited, so a longer wait is the arena's fault."""
    a_turn = ladder.table_seconds or ladder.increment_seconds
    clock = bots * ladder.startup_seconds + ladder.bank_seconds + budget.widest_wave * a_turn
    return WALL_SLACK * clock + bots * settings.grace_seconds
