"""One delivery of the task that plays a match."""

import logging
import time
from threading import Event

from sqlalchemy.exc import SQLAlchemyError

from cardarena.errors import CardarenaError
from cardarena.match.driver import Outcome
from cardarena.match.spec import fault_name
from cardarena.text import counted
from cardarena.v1.engine_pb2 import Setup
from cardarena_services.db.database import Database
from cardarena_services.features.bots.house_code import withholds_house_code
from cardarena_services.features.ladders.models import Ladder
from cardarena_services.features.matches import leases
from cardarena_services.features.matches.game_failures import record_failures
from cardarena_services.features.matches.history import NamedEntrant, match_with_lineup
from cardarena_services.features.matches.models import Match, Purpose
from cardarena_services.features.matches.results import record_result
from cardarena_services.remote import BotAbsent, CalledOff, OurFault
from cardarena_services.remote.refereed import RefereedMatch
from cardarena_services.remote.stored import StoredBots, entrant_for
from cardarena_services.runtime import metrics
from cardarena_services.runtime.logs import about_match, brief
from cardarena_services.runtime.peers import wake_matchmaking
from cardarena_services.runtime.settings import Settings
from cardarena_services.worker.lease import Lease, budget_for, longest_silence_seconds

logger = logging.getLogger(__name__)


def play_match(
    settings: Settings, database: Database, worker: str, match_id: int, draining: Event
) -> None:
    """Safe to run any number of times. If even giving up fails, the lease lapses."""
    try:
        with database.writing() as session:
            match = leases.claim(session, match_id, worker, settings.lease_seconds)
        if match is not None:
            with about_match(match.attempt_name):
                _Attempt(settings, database, match, draining).run()
            wake_matchmaking(settings)
    except SQLAlchemyError as error:
        logger.warning("match %d must wait for the database: %s", match_id, brief(error))


class _Attempt:
    def __init__(
        self, settings: Settings, database: Database, match: Match, draining: Event
    ) -> None:
        self._settings, self._database, self._match = settings, database, match
        self._lease = Lease(settings, database, match, draining)

    def run(self) -> None:
        began = time.monotonic()
        try:
            with self._lease.renewing():
                ladder, entrants = self._read()
                outcome, logs = self._play(ladder, entrants)
                if outcome.voids:
                    self._note_voids(outcome)
                with self._database.writing() as session:
                    if not record_result(session, self._match, outcome, logs):
                        raise OurFault("its lease lapsed")
        except Exception as error:
            self._give_up(self._lease.lost or error)
        else:
            self._report(ladder, outcome, time.monotonic() - began)

    def _note_voids(self, outcome: Outcome) -> None:
        voids = outcome.voids
        tables = counted(len(voids), "table")
        logger.error("the game failed at %s: %s\n%s", tables, voids[0].reason, voids[0].traceback)
        metrics.FAULTS.labels("game", "void_table").inc(len(voids))
        with self._database.writing() as session:
            paused = record_failures(session, self._match, voids)
        if paused:
            logger.error("%s is paused, as the game keeps failing", paused)
        if not outcome.tables:
            raise CalledOff("the game's own code failed at every table")

    def _report(self, ladder: Ladder, outcome: Outcome, seconds: float) -> None:
        turns = sum(outcome.turns)
        logger.info("stored %d tables, %d turns, in %.2f s", len(outcome.tables), turns, seconds)
        metrics.TURNS.labels(ladder.name).inc(turns)
        metrics.MATCH_SECONDS.labels(self._match.queue).observe(seconds)
        for table in outcome.tables:
            for forfeit in table.forfeits:
                metrics.FAULTS.labels("bot", fault_name(forfeit.fault.kind)).inc()

    def _read(self) -> tuple[Ladder, list[NamedEntrant]]:
        with self._database.reading() as session:
            if leases.has_retired_entrant(session, self._match):
                raise CalledOff("an entrant was retired before it began")
            _, entrants = match_with_lineup(session, self._match.id)
            ladder = session.get_one(Ladder, self._match.ladder_id)
            self._withhold = withholds_house_code(session, ladder)
            return ladder, entrants

    def _play(self, ladder: Ladder, entrants: list[NamedEntrant]) -> tuple[Outcome, list[str]]:
        match, settings, lease = self._match, self._settings, self._lease
        setup = Setup(
            match=match.attempt_name,
            game=match.spec(),
            game_digest=ladder.code_digest,
            clock=ladder.clock(),
            entrants=[
                entrant_for(each.bot, each.version, withhold=self._withhold) for each in entrants
            ],
            tables=match.tables,
            rotated=match.rotated,
            secret=match.secret or b"",
            budget=budget_for(settings, ladder, [each.version for each in entrants]),
            urgent=match.purpose == Purpose.TRIAL,
        )
        silence = longest_silence_seconds(settings, ladder, setup.budget, len(entrants))
        lease.expect_progress(silence)
        refereed = RefereedMatch(settings, setup, StoredBots(self._database))
        lease.interrupts.append(refereed.interrupt)
        lease.wind_ups.append(refereed.wind_up)
        return refereed.result(lambda: lease.expect_progress(silence))

    def _give_up(self, error: Exception) -> None:
        if isinstance(error, CardarenaError):
            reason = str(error)
            logger.info("void: %s", reason)
        elif isinstance(error, SQLAlchemyError):
            reason = "the database was lost"
            logger.warning("void: %s", brief(error))
        else:
            reason = "internal error"
            logger.error("void: %s", brief(error), exc_info=error)
        metrics.FAULTS.labels("arena", "void").inc(not isinstance(error, BotAbsent | CalledOff))
        with self._database.writing() as session:
            leases.abandon(session, self._match, reason, retry=not isinstance(error, CalledOff))
