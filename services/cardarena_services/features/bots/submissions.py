"""Tells authors what a hosted bot has, and takes in their code, for the Gateway and Web alike."""

import asyncio
from collections.abc import AsyncIterator
from dataclasses import dataclass

from sqlmodel import Session, select

from cardarena.errors import CardarenaError
from cardarena.v1.runtime_pb2 import Runtime
from cardarena_services.db.database import Database, take_lock
from cardarena_services.features.accounts.models import Owner
from cardarena_services.features.accounts.quotas import Quotas
from cardarena_services.features.bots.archives import Code, check_upload_size, read_upload
from cardarena_services.features.bots.entering import entering_version
from cardarena_services.features.bots.house_code import why_withheld, withholds_house_code
from cardarena_services.features.bots.models import Bot, BotKind, BotVersion, Upload, VersionStatus
from cardarena_services.features.bots.versions import bot_named, supersede
from cardarena_services.features.ladders.lookup import open_ladder
from cardarena_services.features.ladders.models import Ladder
from cardarena_services.features.names import checked_name
from cardarena_services.features.refusals import NotNow, OverLimit
from cardarena_services.runtime.peers import check_hosting, hosting, wake_matchmaking
from cardarena_services.runtime.settings import MB, UPLOAD_LIMITS, Settings

_UPLOAD_MINUTES = 15
_UPLOADS_UNPACKING = 2
_LARGEST_UPLOADS_HELD = 16
_FIRST_ANSWER_SECONDS = 15.0


@dataclass(frozen=True)
class Submitted:
    ladder: Ladder
    bot: Bot
    version: BotVersion
    is_new: bool


class Submissions:
    """One for each process, as it bounds the memory that uploads under way take."""

    def __init__(self, settings: Settings, database: Database, quotas: Quotas) -> None:
        self._settings, self._database, self._quotas = settings, database, quotas
        self._unpacking = asyncio.Semaphore(_UPLOADS_UNPACKING)
        self._held_bytes = 0

    async def take(
        self, owner: Owner, ladder: str, bot: str, chunks: AsyncIterator[bytes], filename: str = ""
    ) -> Submitted:
        """What can be refused without the code is refused before any is read."""
        upload = bytearray()

        def store() -> Submitted:
            code = read_upload(bytes(upload), self._settings, filename)
            if code.program:
                check_hosting(self._settings, code.program)
            if withheld and (why := why_withheld(code.archive)):
                raise NotNow(f"the upload is refused, as {why}")
            with self._database.writing() as session:
                return accept_upload(session, self._settings, owner, ladder, bot, code)

        await asyncio.to_thread(self._quotas.count_upload, owner)
        try:
            async with self._quotas.uploading(owner), asyncio.timeout(60 * _UPLOAD_MINUTES):
                withheld = await asyncio.to_thread(self._check_before_reading, ladder, bot)
                async for chunk in chunks:
                    self._hold(upload, chunk)
                async with self._unpacking:
                    submitted = await asyncio.to_thread(store)
        except TimeoutError:
            raise OverLimit(f"an upload may take {_UPLOAD_MINUTES} minutes") from None
        finally:
            self._held_bytes -= len(upload)
        await asyncio.to_thread(wake_matchmaking, self._settings)
        return submitted

    def _check_before_reading(self, ladder: str, bot: str) -> bool:
        """Gives whether the house bots' code is withheld there."""
        checked_name("a bot's name", bot)
        with self._database.reading() as session:
            withheld = withholds_house_code(session, open_ladder(session, ladder))
        check_hosting(self._settings)
        return withheld

    def _hold(self, upload: bytearray, chunk: bytes) -> None:
        check_upload_size(len(upload) + len(chunk), self._settings)
        most_mb = _LARGEST_UPLOADS_HELD * self._settings.upload_mb
        if self._held_bytes + len(chunk) > most_mb * MB:
            raise OverLimit(f"the arena takes {most_mb} MB of uploads at once: try again soon")
        self._held_bytes += len(chunk)
        upload += chunk


def accept_upload(
    session: Session, settings: Settings, owner: Owner, ladder_name: str, bot_name: str, code: Code
) -> Submitted:
    """The version goes on trial, unless these very files are already in play."""
    ladder = open_ladder(session, ladder_name)
    bot = bot_named(session, ladder, owner, checked_name("a bot's name", bot_name))
    version, is_new = entering_version(session, settings, bot, BotKind.HOSTED, code.digest)
    # Even for a known version, whose code may have been pruned.
    take_lock(session, f"upload {code.digest}")
    if not session.exec(select(Upload.digest).where(Upload.digest == code.digest)).first():
        session.add(Upload(digest=code.digest, archive=code.archive))
    # Otherwise an earlier submission could pass its trial later, and replace this one.
    supersede(session, version, [VersionStatus.TRIAL])
    if version.status != VersionStatus.ACTIVE:
        version.status, version.status_reason = VersionStatus.TRIAL, ""
    return Submitted(ladder, bot, version, is_new)


def published_runtime(settings: Settings) -> Runtime:
    """The Runner's, with the limits on uploads."""
    address, secret = settings.runner_address, settings.runner_secret
    runner = hosting(address, secret, _FIRST_ANSWER_SECONDS, with_runtime=True)
    if runner.refusal:
        raise CardarenaError(f"this arena cannot host bots: {runner.refusal}")
    runner.runtime.limits.update(settings.model_dump(include=UPLOAD_LIMITS))
    return runner.runtime
