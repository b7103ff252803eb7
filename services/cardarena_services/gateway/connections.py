"""The bots on this Gateway, kept in step with their presence rows."""

import asyncio
import logging
import time
from contextlib import suppress
from dataclasses import dataclass

from sqlmodel import Session, and_, col, delete, not_, select, update

from cardarena.v1.arena_pb2 import Standing
from cardarena_services.db.database import now
from cardarena_services.features.accounts.models import Member, Owner
from cardarena_services.features.bots.connecting import sign_off
from cardarena_services.features.bots.models import Bot, BotVersion, Presence, VersionStatus
from cardarena_services.features.bots.presence import RENEW_SECONDS
from cardarena_services.features.ladders.models import Ladder
from cardarena_services.features.matches.models import Entrant, Match, MatchStatus
from cardarena_services.features.ratings.models import Ranking, Rating
from cardarena_services.features.refusals import Forbidden, NotNow, Unauthenticated
from cardarena_services.features.seasons.entries import versions_in_finals
from cardarena_services.features.seasons.hiding import hidden_seasons
from cardarena_services.gateway.calls import Transactions, Unavailable
from cardarena_services.gateway.connection import Connection
from cardarena_services.gateway.entrant import AwakeClock
from cardarena_services.runtime import metrics
from cardarena_services.runtime.logs import brief

logger = logging.getLogger(__name__)

_LOOK_SECONDS = 0.5
_WAIT_FOR_LAST_FIT_SECONDS = 3.0


@dataclass(frozen=True)
class _News:
    """What the database says of one connection."""

    token_works: bool
    banned: bool
    status: VersionStatus
    status_reason: str
    standing: Standing | None
    fitted: bool
    playing: bool
    in_final: bool


class Connections:
    def __init__(self, transactions: Transactions, relay_address: str) -> None:
        self._transactions, self._prompt_transactions = transactions, transactions.apart()
        self.relay_address = relay_address
        self.by_version: dict[int, Connection] = {}
        metrics.CONNECTED_BOTS.labels(relay_address).set_function(lambda: len(self.by_version))
        self.clock = AwakeClock()
        self._renewed_at = 0.0
        self._finished_at: dict[Connection, float] = {}

    def add(self, connection: Connection) -> None:
        if replaced := self.by_version.get(connection.presence.version_id):
            replaced.cut(Unavailable("a newer stream has replaced this one"))
        self.by_version[connection.presence.version_id] = connection

    async def remove(self, connection: Connection) -> None:
        connection.cut()
        self._finished_at.pop(connection, None)
        if self.by_version.get(connection.presence.version_id) is connection:
            del self.by_version[connection.presence.version_id]
        # If the database is down, the row lapses by itself.
        with suppress(Exception):
            presence, for_good = connection.presence, connection.has_left
            await self._transactions.write(sign_off, presence, for_good=for_good)

    async def drop_silent_bots(self) -> None:
        """Apart from `keep_in_step`, which may be waiting for the database."""
        while True:
            await asyncio.sleep(_LOOK_SECONDS)
            for connection in self.by_version.values():
                if connection.pulse.stopped:
                    connection.cut(Unavailable("the arena stopped hearing the bot's heartbeats"))

    def send_idle_bots_away(self) -> None:
        """They reconnect to another replica, instead of being given matches that cannot start."""
        for connection in self.by_version.values():
            if not connection.matches and connection.outbox.empty():
                connection.cut(Unavailable("this gateway is stopping"))

    async def forget_earlier_run(self) -> None:
        ours = delete(Presence).where(col(Presence.gateway) == self.relay_address)
        await self._transactions.write(lambda session: session.exec(ours))

    async def keep_in_step(self) -> None:
        failing = False
        while True:
            await asyncio.sleep(_LOOK_SECONDS)
            try:
                if connections := list(self.by_version.values()):
                    await self._write_presence(connections)
                    news = await self._prompt_transactions.read(_read_news, connections)
                    for connection in connections:
                        self._pass_on(connection, news.get(connection.presence.epoch))
                failing = False
            except Exception as error:
                if not failing:
                    logger.warning("renewing presence failed: %s", brief(error))
                failing = True

    async def _write_presence(self, connections: list[Connection]) -> None:
        changed = {
            connection: connection.tables_left
            for connection in connections
            if connection.tables_left != connection.presence.tables_left
        }
        if not changed and time.monotonic() - self._renewed_at < RENEW_SECONDS:
            return

        def write(session: Session) -> None:
            ours = col(Presence.epoch).in_([each.presence.epoch for each in connections])
            session.exec(update(Presence).where(ours).values(seen_at=now()))
            for connection, left in changed.items():
                own = col(Presence.epoch) == connection.presence.epoch
                session.exec(update(Presence).where(own).values(tables_left=left))

        await self._prompt_transactions.write(write)
        self._renewed_at = time.monotonic()
        for connection, left in changed.items():
            connection.presence.tables_left = left

    def _pass_on(self, connection: Connection, news: _News | None) -> None:
        if connection.broken.done():
            return
        if news is None:
            connection.cut(Unavailable("a newer stream has replaced this one"))
        elif not news.token_works:
            connection.cut(Unauthenticated("this token has been replaced, revoked or moved"))
        elif news.banned:
            connection.cut(Forbidden(f"{connection.login.owner.name} is banned from this arena"))
        else:
            if news.standing is not None:
                connection.tell_standing(news.standing)
            if connection.matches or news.playing:
                self._finished_at.pop(connection, None)
            elif news.status != VersionStatus.ACTIVE and not news.in_final:
                why = f": {news.status_reason}" if news.status_reason else ""
                connection.cut(NotNow(f"this version is now {news.status}{why}"))
            elif connection.tables_left == 0:
                # Its last word should be a rating that counts its last match.
                since = self._finished_at.setdefault(connection, time.monotonic())
                if news.fitted or time.monotonic() - since > _WAIT_FOR_LAST_FIT_SECONDS:
                    connection.say_goodbye()


def _read_news(session: Session, connections: list[Connection]) -> dict[int, _News]:
    """By epoch. A connection whose presence has been taken over is left out."""
    running = select(Entrant.version_id).join(Match).where(Match.status == MatchStatus.RUNNING)
    playing, in_finals = set(session.exec(running)), versions_in_finals(session)
    hidden = {season.ladder_id for season in hidden_seasons(session)}
    hashes = {each.presence.epoch: each.login.member.token_hash for each in connections}
    holders = select(Member.token_hash, Member.owner_id)
    working = set(session.exec(holders.where(col(Member.token_hash).in_(set(hashes.values())))))
    owners = {each.presence.epoch: each.login.owner.id for each in connections}
    rated = and_(Rating.ranking_id == Ranking.id, Rating.version_id == BotVersion.id)
    rows = session.connection().execute(
        select(Presence.epoch, Presence.version_id, Bot.ladder_id, Owner.banned)
        .add_columns(col(BotVersion.status), col(BotVersion.status_reason))
        .add_columns((col(Ranking.fitted_revision) == Ranking.revision).label("up_to_date"))
        .add_columns(col(Rating.rating), col(Rating.low), col(Rating.high), col(Rating.winnings))
        .add_columns(col(Rating.tables), col(Rating.provisional))
        .add_columns(col(Ladder.unit), col(Ladder.widest_mean).label("capped_at"))
        .join(BotVersion, col(BotVersion.id) == Presence.version_id)
        .join(Bot, col(Bot.id) == Presence.bot_id)
        .join(Owner, col(Owner.id) == Bot.owner_id)
        .join(Ladder, col(Ladder.id) == Bot.ladder_id)
        .join(Ranking, and_(Ranking.ladder_id == Bot.ladder_id, not_(col(Ranking.final))))
        .outerjoin(Rating, rated)
        .where(col(Presence.epoch).in_(hashes))
    )
    news = {}
    for row in rows:
        standing = None
        if row.rating is not None and row.ladder_id not in hidden:
            told = Standing.DESCRIPTOR.fields_by_name
            standing = Standing(**{name: getattr(row, name) for name in told})
        news[row.epoch] = _News(
            (hashes[row.epoch], owners[row.epoch]) in working,
            row.banned,
            row.status,
            row.status_reason,
            standing,
            fitted=bool(row.up_to_date),
            playing=row.version_id in playing,
            in_final=row.version_id in in_finals,
        )
    return news
