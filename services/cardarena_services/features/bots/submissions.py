"""Takes in an author's code. The Gateway and Web both submit through here."""

import asyncio
from collections.abc import AsyncIterator
from dataclasses import dataclass

from sqlalchemy import update
from sqlmodel import Session, col

from cardarena_services.db.database import Database, insert_into, now
from cardarena_services.features.accounts.models import Owner
from cardarena_services.features.accounts.quotas import Doorkeeper
from cardarena_services.features.bots.archives import Code, check_upload_size, read_upload
from cardarena_services.features.bots.entering import entering_version
from cardarena_services.features.bots.models import Bot, BotKind, BotVersion, Upload, VersionStatus
from cardarena_services.features.bots.versions import bot_named
from cardarena_services.features.ladders.lookup import open_ladder
from cardarena_services.features.ladders.models import Ladder
from cardarena_services.features.names import checked_name
from cardarena_services.runtime.peers import check_hosting, wake_matchmaking
from cardarena_services.runtime.settings import Settings


@dataclass(frozen=True)
class Submitted:
    ladder: Ladder
    bot: Bot
    version: BotVersion
    is_new: bool


@dataclass(frozen=True)
class Intake:
    settings: Settings
    database: Database
    door: Doorkeeper

    async def take(
        self, owner: Owner, ladder: str, bot: str, chunks: AsyncIterator[bytes], filename: str = ""
    ) -> Submitted:
        """What can be refused without the code is refused before any is read."""

        def store(upload: bytes) -> Submitted:
            code = read_upload(upload, self.settings, filename)
            with self.database.writing() as session:
                return accept_upload(session, self.settings, owner, ladder, bot, code)

        async with self.door.uploading(owner) as hold:
            await asyncio.to_thread(self._check_before_reading, ladder, bot)
            upload = bytearray()
            async for chunk in chunks:
                check_upload_size(len(upload) + len(chunk), self.settings)
                hold(len(chunk))
                upload += chunk
            async with self.door.unpacking:
                submitted = await asyncio.to_thread(store, bytes(upload))
        await asyncio.to_thread(wake_matchmaking, self.settings)
        return submitted

    def _check_before_reading(self, ladder: str, bot: str) -> None:
        checked_name("a bot's name", bot)
        with self.database.reading() as session:
            open_ladder(session, ladder)
        check_hosting(self.settings)


def accept_upload(
    session: Session, settings: Settings, owner: Owner, ladder_name: str, bot_name: str, code: Code
) -> Submitted:
    """The version goes on trial, unless these very files are already in play."""
    ladder = open_ladder(session, ladder_name)
    bot = bot_named(session, ladder, owner, checked_name("a bot's name", bot_name))
    version, is_new = entering_version(session, settings, bot, BotKind.HOSTED, code.digest)
    if is_new:
        row = {"digest": code.digest, "archive": code.archive, "created_at": now()}
        session.connection().execute(insert_into(session, Upload).on_conflict_do_nothing(), row)
    # Otherwise an earlier submission could pass its trial later, and replace this one.
    session.exec(
        update(BotVersion)
        .where(col(BotVersion.bot_id) == bot.id, col(BotVersion.id) != version.id)
        .where(col(BotVersion.status) == VersionStatus.TRIAL)
        .values(status=VersionStatus.SUPERSEDED, status_reason=f"by version {version.number}")
    )
    if version.status != VersionStatus.ACTIVE:
        version.status, version.status_reason = VersionStatus.TRIAL, ""
    return Submitted(ladder, bot, version, is_new)
