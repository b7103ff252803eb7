"""The bots on this Gateway, kept in step with their presence rows."""

import asyncio
import logging
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from sqlalchemy import delete, update
from sqlmodel import Session, and_, col, not_, select

from cardarena.stats import Z_95
from cardarena.v1.arena_pb2 import Standing
from cardarena_services.db.database import now
from cardarena_services.features.accounts.models import Owner
from cardarena_services.features.bots.models import Bot, BotVersion, Presence, VersionStatus
from cardarena_services.features.bots.presence import RENEW_SECONDS
from cardarena_services.features.matches.models import Entrant, Match, MatchStatus
from cardarena_services.features.ratings.models import Ranking, Rating
from cardarena_services.features.refusals import Forbidden, NotNow, Unauthenticated
from cardarena_services.gateway.calls import Store, Unavailable
from cardarena_services.gateway.connection import Link
from cardarena_services.runtime import metrics
from cardarena_services.runtime.logs import brief

logger = logging.getLogger(__name__)

_LOOK_SECONDS = 0.5
_WAIT_FOR_LAST_FIT_SECONDS = 3.0


@dataclass(frozen=True)
class _News:
    """What the database says of one link."""

    token_hash: str | None
    banned: bool
    status: VersionStatus
    status_reason: str
    standing: Standing | None
    fitted: bool
    playing: bool


class Roster:
    def __init__(self, store: Store, relay_address: str) -> None:
        self._store, self._prompt_store = store, store.apart()
        self._relay_address = relay_address
        self.links: dict[int, Link] = {}
        """By version id."""
        metrics.CONNECTED_BOTS.labels(relay_address).set_function(lambda: len(self.links))
        self._renewed_at = 0.0
        self._finished_at: dict[Link, float] = {}

    def add(self, link: Link) -> None:
        if replaced := self.links.get(link.presence.version_id):
            replaced.cut(Unavailable("a newer stream has replaced this one"))
        self.links[link.presence.version_id] = link

    async def remove(self, link: Link) -> None:
        link.cut()
        self._finished_at.pop(link, None)
        if self.links.get(link.presence.version_id) is link:
            del self.links[link.presence.version_id]
        gone = delete(Presence).where(
            col(Presence.bot_id) == link.presence.bot_id, col(Presence.epoch) == link.presence.epoch
        )
        # If the database is down, the row lapses by itself.
        with suppress(Exception):
            await self._store.write(lambda session: session.exec(gone))

    def send_idle_bots_away(self) -> None:
        """They reconnect to another replica, instead of being given matches that cannot start."""
        for link in self.links.values():
            if not link.seats and link.outbox.empty():
                link.cut(Unavailable("this gateway is stopping"))

    async def forget_earlier_run(self) -> None:
        ours = delete(Presence).where(col(Presence.gateway) == self._relay_address)
        await self._store.write(lambda session: session.exec(ours))

    async def keep_in_step(self) -> None:
        failing = False
        while True:
            await asyncio.sleep(_LOOK_SECONDS)
            try:
                if links := list(self.links.values()):
                    await self._write_presence(links)
                    news = await self._prompt_store.read(partial(_read_news, links=links))
                    for link in links:
                        self._pass_on(link, news.get(link.presence.epoch))
                failing = False
            except Exception as error:
                if not failing:
                    logger.warning("renewing presence failed: %s", brief(error))
                failing = True

    async def _write_presence(self, links: list[Link]) -> None:
        changed = {
            link: link.tables_left
            for link in links
            if link.tables_left != link.presence.tables_left
        }
        if not changed and time.monotonic() - self._renewed_at < RENEW_SECONDS:
            return

        def write(session: Session) -> None:
            ours = col(Presence.epoch).in_([link.presence.epoch for link in links])
            session.exec(update(Presence).where(ours).values(seen_at=now()))
            for link, left in changed.items():
                own = col(Presence.epoch) == link.presence.epoch
                session.exec(update(Presence).where(own).values(tables_left=left))

        await self._prompt_store.write(write)
        self._renewed_at = time.monotonic()
        for link, left in changed.items():
            link.presence.tables_left = left

    def _pass_on(self, link: Link, news: _News | None) -> None:
        if link.broken.done():
            return
        if news is None:
            link.cut(Unavailable("a newer stream has replaced this one"))
        elif news.token_hash != link.owner.token_hash:
            link.cut(Unauthenticated("this token has been replaced"))
        elif news.banned:
            link.cut(Forbidden(f"{link.owner.name} is banned from this arena"))
        else:
            if news.standing is not None:
                link.tell_standing(news.standing)
            if link.seats or news.playing:
                self._finished_at.pop(link, None)
            elif news.status != VersionStatus.ACTIVE:
                why = f": {news.status_reason}" if news.status_reason else ""
                link.cut(NotNow(f"this version is now {news.status}{why}"))
            elif link.tables_left == 0:
                # Its last word should be a rating that counts its last match.
                since = self._finished_at.setdefault(link, time.monotonic())
                if news.fitted or time.monotonic() - since > _WAIT_FOR_LAST_FIT_SECONDS:
                    link.say_goodbye()


def _read_news(session: Session, links: list[Link]) -> dict[int, _News]:
    """By epoch. A link whose presence has been taken over is left out."""
    running = select(Entrant.version_id).join(Match).where(Match.status == MatchStatus.RUNNING)
    playing = set(session.exec(running))
    rows = session.connection().execute(
        select(Presence.epoch, Presence.version_id)
        .add_columns(
            col(Owner.token_hash),
            col(Owner.banned),
            col(BotVersion.status),
            col(BotVersion.status_reason),
            (col(Ranking.fitted_revision) == Ranking.revision).label("up_to_date"),
            col(Rating.rating),
            col(Rating.deviation),
            col(Rating.tables),
            col(Rating.provisional),
        )
        .join(BotVersion, col(BotVersion.id) == Presence.version_id)
        .join(Bot, col(Bot.id) == Presence.bot_id)
        .join(Owner, col(Owner.id) == Bot.owner_id)
        .join(Ranking, and_(Ranking.ladder_id == Bot.ladder_id, not_(col(Ranking.final))))
        .outerjoin(
            Rating, and_(Rating.ranking_id == Ranking.id, Rating.version_id == BotVersion.id)
        )
        .where(col(Presence.epoch).in_([link.presence.epoch for link in links]))
    )
    news = {}
    for row in rows:
        standing = None
        if row.rating is not None:
            margin = Z_95 * row.deviation
            standing = Standing(
                tables=row.tables,
                rating=row.rating,
                low=row.rating - margin,
                high=row.rating + margin,
                provisional=row.provisional,
            )
        news[row.epoch] = _News(
            row.token_hash,
            row.banned,
            row.status,
            row.status_reason,
            standing,
            fitted=bool(row.up_to_date),
            playing=row.version_id in playing,
        )
    return news
