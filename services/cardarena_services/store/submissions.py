"""Takes in an author's code. The Gateway and Web both submit through here.

Before `accept_upload`, ask `runtime.peers.check_hosting` and read the upload with
`runtime.archives.read_upload`. After the commit, call `runtime.peers.wake_matchmaking`.
"""

from dataclasses import dataclass

from sqlalchemy import update
from sqlmodel import Session, col

from cardarena_services.runtime.archives import Code
from cardarena_services.store.database import insert_into, now
from cardarena_services.store.ladders import open_ladder
from cardarena_services.store.models.bots import Bot, BotKind, BotVersion, Owner, VersionStatus
from cardarena_services.store.models.ladders import Ladder
from cardarena_services.store.models.uploads import Upload
from cardarena_services.store.names import checked_name
from cardarena_services.store.versions import bot_named, check_room_for, version_with


@dataclass(frozen=True)
class Submitted:
    ladder: Ladder
    bot: Bot
    version: BotVersion
    is_new: bool


def accept_upload(
    session: Session, owner: Owner, ladder_name: str, bot_name: str, code: Code, max_bots: int
) -> Submitted:
    """The version goes on trial, unless these very files are already in play."""
    ladder = open_ladder(session, ladder_name)
    bot = bot_named(session, ladder, owner, checked_name("a bot's name", bot_name))
    check_room_for(session, bot, max_bots)
    version, is_new = version_with(session, bot, BotKind.HOSTED, code.digest)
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
