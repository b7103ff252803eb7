"""One delivery of the task that plays a match."""

import logging
import time
from contextlib import ExitStack, closing
from functools import partial

from sqlalchemy.exc import SQLAlchemyError
from sqlmodel import col, select

from cardarena.errors import CardarenaError
from cardarena.match.driver import MatchTerms, Outcome, play_leg
from cardarena.match.plan import fresh_secret, in_one_leg, plan_match
from cardarena.match.player import Player
from cardarena.match.spec import fault_name, game_of
from cardarena_services.db.database import Database
from cardarena_services.features.bots.models import Bot, BotVersion
from cardarena_services.features.ladders.models import Ladder
from cardarena_services.features.matches import leases
from cardarena_services.features.matches.models import Entrant, Match, Queue
from cardarena_services.features.matches.results import record_result
from cardarena_services.remote import BotAbsent, OurFault
from cardarena_services.remote.players import log_of, player_of
from cardarena_services.remote.referee import RemoteReferee
from cardarena_services.runtime import metrics
from cardarena_services.runtime.logs import about_match, brief
from cardarena_services.runtime.peers import wake_matchmaking
from cardarena_services.runtime.periodic import Periodic
from cardarena_services.runtime.settings import Settings

logger = logging.getLogger(__name__)


def play_match(settings: Settings, database: Database, worker: str, match_id: int) -> None:
    """Safe to run any number of times. If even giving up fails, the lease lapses."""
    try:
        with database.writing() as session:
            match = leases.claim(session, match_id, worker, settings.lease_seconds)
        if match is not None:
            with about_match(match.attempt_name):
                _Attempt(settings, database, match).run()
            wake_matchmaking(settings)
    except SQLAlchemyError as error:
        logger.warning("match %d must wait for the database: %s", match_id, brief(error))


class _Attempt:
    def __init__(self, settings: Settings, database: Database, match: Match) -> None:
        self._settings, self._database, self._match = settings, database, match
        self._leased = True

    def run(self) -> None:
        began = time.monotonic()
        try:
            with Periodic("renewing the lease", self._settings.lease_seconds / 5, self._renew):
                ladder, players = self._players()
                outcome, logs = self._play(ladder, players)
                with self._database.writing() as session:
                    if not record_result(session, self._match, outcome, logs):
                        raise OurFault("its lease lapsed")
        except Exception as error:
            self._give_up(error)
        else:
            self._report(ladder, outcome, time.monotonic() - began)

    def _report(self, ladder: Ladder, outcome: Outcome, seconds: float) -> None:
        turns = sum(outcome.turns)
        logger.info("stored %d tables, %d turns, in %.2f s", len(outcome.tables), turns, seconds)
        metrics.TURNS.labels(ladder.name).inc(turns)
        metrics.MATCH_SECONDS.labels(self._match.queue).observe(seconds)
        for table in outcome.tables:
            for forfeit in table.forfeits:
                metrics.FAULTS.labels("bot", fault_name(forfeit.fault.kind)).inc()

    def _play(self, ladder: Ladder, players: list[Player]) -> tuple[Outcome, list[str]]:
        match = self._match
        # Fresh deals for each attempt, as a bot may have seen the last one's.
        terms = MatchTerms(
            match.attempt_name, game_of(match.spec()), ladder.clock(), fresh_secret()
        )
        legs = plan_match(
            terms.game, len(players), match.tables, terms.secret, rotate=match.rotated
        )
        if all(player.house for player in players):
            legs = in_one_leg(legs)
        outcome = Outcome.empty(len(players))
        referee = partial(RemoteReferee, self._settings)
        with ExitStack() as stack:
            for player in players:
                stack.enter_context(closing(player))
            for leg in legs:
                outcome.add(play_leg(terms, leg, players, referee, self._check_lease))
        return outcome, [log_of(player) for player in players]

    def _players(self) -> tuple[Ladder, list[Player]]:
        with self._database.reading() as session:
            ladder = session.get_one(Ladder, self._match.ladder_id)
            entrants = session.exec(
                select(Bot, BotVersion)
                .join(BotVersion, col(BotVersion.bot_id) == Bot.id)
                .join(Entrant, col(Entrant.version_id) == BotVersion.id)
                .where(Entrant.match_id == self._match.id)
                .order_by(col(Entrant.number))
            ).all()
        shared = self._match.queue != Queue.HOUSE
        return ladder, [
            player_of(self._settings, self._database, ladder, *entrant, shared_interpreter=shared)
            for entrant in entrants
        ]

    def _renew(self) -> None:
        with self._database.writing() as session:
            self._leased = leases.renew(session, self._match, self._settings.lease_seconds)

    def _check_lease(self, _: object) -> None:
        if not self._leased:
            raise OurFault("its lease lapsed")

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
        our_fault = not isinstance(error, BotAbsent)
        metrics.FAULTS.labels("arena", "void").inc(our_fault)
        with self._database.writing() as session:
            leases.abandon(session, self._match, reason, retry=our_fault)
