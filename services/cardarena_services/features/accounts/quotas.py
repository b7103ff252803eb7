"""How much one owner, or one address, may ask of the arena.

Every count is in the database, so it is the same for each replica of the Gateway and Web.
"""

import asyncio
import secrets
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress
from datetime import timedelta

from sqlalchemy.exc import SQLAlchemyError
from sqlmodel import Session, col, delete, func, or_, select, update

from cardarena_services.db.database import Database, now, take_lock
from cardarena_services.features.accounts.models import Owner, QuotaUse
from cardarena_services.features.bots.models import IN_PLAY, Bot, BotKind, BotVersion, Presence
from cardarena_services.features.bots.presence import LAPSE, RENEW_SECONDS, is_live
from cardarena_services.features.matches.models import OPEN, Entrant, Match, Purpose
from cardarena_services.features.refusals import OverLimit
from cardarena_services.runtime.periodic import Periodic
from cardarena_services.runtime.settings import Settings

_UPLOADS_AT_ONCE = 2


class Quotas:
    """Counts calls. Each has a transaction of its own, so one that is then refused counts too."""

    def __init__(self, settings: Settings, database: Database) -> None:
        self._settings, self._database = settings, database
        self._held: set[str] = set()

    def count_sign_up(self, address: str) -> None:
        self._count(address, self._settings.signups_an_hour, "sign-ups an hour from one address")

    def count_upload(self, owner: Owner) -> None:
        self._count(owner.name_key, self._settings.uploads_an_hour, "uploads an hour by one owner")

    def count_challenge(self, owner: Owner) -> None:
        most = self._settings.challenges_an_hour
        self._count(owner.name_key, most, "challenges an hour by one owner")

    def streaming(self, owner: Owner) -> AbstractAsyncContextManager[None]:
        return self._holding(owner, self._settings.streams_an_owner, "streams")

    def uploading(self, owner: Owner) -> AbstractAsyncContextManager[None]:
        return self._holding(owner, _UPLOADS_AT_ONCE, "uploads")

    def renewing(self) -> Periodic:
        """Keeps open streams and uploads counted. Those of a process that dies soon lapse."""
        return Periodic("renewing quotas", RENEW_SECONDS, self._renew)

    def _count(self, holder: str, most: int, quota: str) -> None:
        if not self._use(quota, holder, most, timedelta(hours=1)):
            raise OverLimit(f"the limit is {most} {quota}: try again later")

    @asynccontextmanager
    async def _holding(self, owner: Owner, most: int, quota: str) -> AsyncIterator[None]:
        use_id = await asyncio.to_thread(self._use, quota, owner.name_key, most, LAPSE)
        if use_id is None:
            raise OverLimit(f"an owner may have {most} {quota} open at once")
        self._held.add(use_id)
        try:
            yield
        finally:
            self._held.remove(use_id)
            await asyncio.to_thread(self._free, use_id)

    def _use(self, quota: str, holder: str, most: int, lasting: timedelta) -> str | None:
        """The new use's id, or None if the quota is spent."""
        live = QuotaUse.quota == quota, QuotaUse.holder == holder, QuotaUse.lapses_at > now()
        with self._database.writing() as session:
            take_lock(session, f"{quota} of {holder}")
            if session.exec(select(func.count()).where(*live)).one() >= most:
                return None
            use_id = secrets.token_hex(8)
            session.add(QuotaUse(id=use_id, quota=quota, holder=holder, lapses_at=now() + lasting))
        return use_id

    def _free(self, use_id: str) -> None:
        with suppress(SQLAlchemyError), self._database.writing() as session:
            session.exec(delete(QuotaUse).where(col(QuotaUse.id) == use_id))

    def _renew(self) -> None:
        if held := list(self._held):
            with self._database.writing() as session:
                ours = update(QuotaUse).where(col(QuotaUse.id).in_(held))
                session.exec(ours.values(lapses_at=now() + LAPSE))


def forget_lapsed_uses(session: Session) -> None:
    """Long after, so that what an outage let lapse can still be renewed."""
    session.exec(delete(QuotaUse).where(col(QuotaUse.lapses_at) < now() - 100 * LAPSE))


def check_one_challenge(session: Session, owner_id: int) -> None:
    made = select(Match.id).join(Entrant).join(BotVersion).join(Bot)
    made = made.where(Entrant.number == 0, Bot.owner_id == owner_id)
    under_way = col(Match.status).in_(OPEN), Match.purpose == Purpose.CHALLENGE
    waiting = session.exec(made.where(*under_way)).first()
    if waiting is not None:
        raise OverLimit(f"your last challenge, match {waiting}, has not ended yet")


def check_versions_today(session: Session, bot: Bot, most: int) -> None:
    """Each version is kept for good, and makes every later refit larger."""
    own = select(func.count(col(BotVersion.id))).join(Bot).where(Bot.owner_id == bot.owner_id)
    if session.exec(own.where(BotVersion.created_at > now() - timedelta(days=1))).one() > most:
        raise OverLimit(f"the limit is {most} new versions a day by one owner: try again later")


def check_room_for(session: Session, bot: Bot, max_bots: int) -> None:
    """An owner's bots on one ladder count while they are hosted and in play, or online."""
    online = select(Presence.version_id).where(is_live())
    active = or_(BotVersion.kind == BotKind.HOSTED, col(BotVersion.id).in_(online))
    others = select(func.count(col(Bot.id).distinct())).join(BotVersion).where(Bot.id != bot.id)
    others = others.where(Bot.ladder_id == bot.ladder_id, Bot.owner_id == bot.owner_id)
    if session.exec(others.where(col(BotVersion.status).in_(IN_PLAY), active)).one() >= max_bots:
        advice = "retire or disconnect one first"
        raise OverLimit(f"an owner may have {max_bots} active bots on a ladder: {advice}")
