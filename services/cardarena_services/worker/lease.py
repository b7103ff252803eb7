"""Holds one attempt's lease while it makes progress, and stops it when the lease is gone."""

import logging
import os
import time
from collections.abc import Callable

from cardarena.errors import CardarenaError
from cardarena_services.db.database import Database
from cardarena_services.features.matches import leases
from cardarena_services.features.matches.models import Match, MatchStatus, Queue
from cardarena_services.features.matches.queueing import has_retired_entrant
from cardarena_services.remote import CalledOff, OurFault
from cardarena_services.runtime.periodic import Periodic
from cardarena_services.runtime.settings import Settings

logger = logging.getLogger(__name__)

_LONGEST_PAUSE_SECONDS = 2.0
"""Between looks, which is how soon a cancelled match stops."""


class Lease:
    def __init__(self, settings: Settings, database: Database, match: Match) -> None:
        self._seconds, self._database, self._match = settings.lease_seconds, database, match
        self.lost: CardarenaError | None = None
        self.interrupts: list[Callable[[], None]] = []
        """Called once it is lost, to free the attempt from whatever it is waiting on."""
        self.entrant_retired = False
        self._progress_due_at = self._lost_at = float("inf")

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
            self.lost, self._lost_at = self._why_lost(), time.monotonic()
        if not self.lost:
            return
        for interrupt in self.interrupts:
            interrupt()
        stuck = time.monotonic() - self._lost_at > 4 * self._seconds
        if stuck and self._match.queue == Queue.HOUSE:
            # A house bot runs in this thread's process, and nothing else can end it.
            logger.error("a house bot does not return, so this worker must be started again")
            os._exit(1)

    def _why_lost(self) -> CardarenaError | None:
        if time.monotonic() > self._progress_due_at:
            return OurFault("it stopped making progress")
        with self._database.writing() as session:
            if leases.renew(session, self._match, self._seconds):
                self.entrant_retired = has_retired_entrant(session, self._match)
                return None
            stored = session.get_one(Match, self._match.id)
        cancelled = stored.status == MatchStatus.VOID
        return CalledOff(stored.void_reason) if cancelled else OurFault("its lease lapsed")
