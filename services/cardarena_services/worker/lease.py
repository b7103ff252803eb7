"""How long an attempt may take, and the lease that it holds while it makes progress."""

import time
from collections.abc import Callable, Sequence
from threading import Event

from cardarena.errors import CardarenaError
from cardarena.match.clock import WALL_SLACK
from cardarena.match.spec import INCREMENT_SECONDS
from cardarena.v1.engine_pb2 import Budget
from cardarena_services.db.database import Database
from cardarena_services.features.bots.models import BotKind, BotVersion
from cardarena_services.features.ladders.models import Ladder
from cardarena_services.features.matches import leases
from cardarena_services.features.matches.models import Match, MatchStatus
from cardarena_services.remote import CalledOff, OurFault
from cardarena_services.runtime.periodic import Periodic
from cardarena_services.runtime.settings import Settings

_WIDEST_WAVE = 64
"""All that an owner's bot can make a match wait for, by turning slow when its tables are open."""
_WIDEST_HOUSE_WAVE = 512
_BUDGETS_OF_OPEN_CLOCKS = 10
"""Where each table has a clock, those that are open add up to no more than this."""
_LONGEST_PAUSE_SECONDS = 2.0
"""Between looks, which is how soon a cancelled match stops."""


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


class Lease:
    def __init__(
        self, settings: Settings, database: Database, match: Match, draining: Event
    ) -> None:
        self._draining, self._entrant_retired = draining, False
        self._seconds, self._database, self._match = settings.lease_seconds, database, match
        self.lost: CardarenaError | None = None
        self.interrupts: list[Callable[[], None]] = []
        """Called once it is lost, to free the attempt from whatever it is waiting on."""
        self.wind_ups: list[Callable[[], None]] = []
        """Called at each renewal once an entrant has retired or the worker is stopping."""
        self._progress_due_at = float("inf")

    def renewing(self) -> Periodic:
        pause = min(self._seconds / 5, _LONGEST_PAUSE_SECONDS)
        return Periodic("renewing the lease", pause, self._renew)

    def expect_progress(self, within_seconds: float) -> None:
        """Call it again by then, give or take a lease. Raises if the lease is already lost."""
        if self.lost:
            raise self.lost
        self._progress_due_at = time.monotonic() + within_seconds + self._seconds

    def _renew(self) -> None:
        if not self.lost:
            self.lost = self._why_lost()
        winding_up = self._entrant_retired or self._draining.is_set()
        for tell in self.interrupts if self.lost else self.wind_ups * winding_up:
            tell()

    def _why_lost(self) -> CardarenaError | None:
        if time.monotonic() > self._progress_due_at:
            return OurFault("it stopped making progress")
        with self._database.writing() as session:
            if leases.renew(session, self._match, self._seconds):
                self._entrant_retired = leases.has_retired_entrant(session, self._match)
                return None
            stored = session.get_one(Match, self._match.id)
        cancelled = stored.status == MatchStatus.VOID
        return CalledOff(stored.void_reason) if cancelled else OurFault("its lease lapsed")
