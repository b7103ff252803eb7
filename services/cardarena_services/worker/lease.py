"""Holds one attempt's lease while it makes progress, and stops it when the lease is gone."""

import time
from collections.abc import Callable
from threading import Event

from cardarena.errors import CardarenaError
from cardarena_services.db.database import Database
from cardarena_services.features.matches import leases
from cardarena_services.features.matches.models import Match, MatchStatus
from cardarena_services.features.matches.queueing import has_retired_entrant
from cardarena_services.remote import CalledOff, OurFault
from cardarena_services.runtime.periodic import Periodic
from cardarena_services.runtime.settings import Settings

_LONGEST_PAUSE_SECONDS = 2.0
"""Between looks, which is how soon a cancelled match stops."""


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
                self._entrant_retired = has_retired_entrant(session, self._match)
                return None
            stored = session.get_one(Match, self._match.id)
        cancelled = stored.status == MatchStatus.VOID
        return CalledOff(stored.void_reason) if cancelled else OurFault("its lease lapsed")
