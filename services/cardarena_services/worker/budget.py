"""How long a match may take on the wall clock."""

from collections.abc import Callable, Sequence

from cardarena.match.clock import WALL_SLACK
from cardarena.match.spec import INCREMENT_SECONDS
from cardarena.match.waves import Waves
from cardarena_services.features.bots.models import BotKind, BotVersion
from cardarena_services.features.ladders.models import Ladder
from cardarena_services.runtime.settings import Settings

_WIDEST_WAVE = 64
"""All that an owner's bot can make a match wait for, by turning slow when its tables are open."""
_WIDEST_HOUSE_WAVE = 512


class Budget:
    def __init__(self, settings: Settings, ladder: Ladder, versions: Sequence[BotVersion]) -> None:
        self._ladder, self._grace_seconds = ladder, settings.grace_seconds
        # A ladder with a slower clock is meant for slower bots.
        slower = max(1.0, ladder.increment_seconds / INCREMENT_SECONDS)
        self._seconds = settings.match_budget_seconds * slower
        turns_a_seat = max(version.turns / (version.tables or 1) for version in versions)
        self._turns_a_table = turns_a_seat * len(versions)
        house_alone = all(version.kind == BotKind.HOUSE for version in versions)
        self._widest = _WIDEST_HOUSE_WAVE if house_alone else _WIDEST_WAVE

    def waves(self, leg: int, legs: int, stopping: Callable[[], bool]) -> Waves:
        """A later leg has time to spare, so that an even pace completes every rotation."""
        seconds = self._seconds / legs * (2 if leg else 1)
        return Waves(seconds, self._turns_a_table, self._widest, stopping)

    def longest_step_seconds(self, turns: int) -> float:
        """By then any bot has answered or forfeited, so a longer wait is the arena's fault."""
        ladder = self._ladder
        clock = ladder.startup_seconds + ladder.bank_seconds + turns * ladder.increment_seconds
        return WALL_SLACK * clock + self._grace_seconds
