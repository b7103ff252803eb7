"""What an owner's version must pass to enter a ladder, whether it is submitted or connects."""

from datetime import timedelta

from sqlmodel import Session, col, func, or_, select

from cardarena_services.db.database import now
from cardarena_services.features.bots.models import (
    Bot,
    BotKind,
    BotVersion,
    Presence,
    VersionStatus,
)
from cardarena_services.features.bots.presence import is_live
from cardarena_services.features.bots.versions import version_with
from cardarena_services.features.refusals import NotNow, OverLimit
from cardarena_services.features.seasons.lifecycle import season_being_frozen
from cardarena_services.runtime.settings import Settings

_IN_PLAY = (VersionStatus.ACTIVE, VersionStatus.TRIAL)


def entering_version(
    session: Session, settings: Settings, bot: Bot, kind: BotKind, fingerprint: str
) -> tuple[BotVersion, bool]:
    """The version with this fingerprint, and whether it is new. After a refusal, roll back."""
    _check_room_for(session, bot, settings.max_bots)
    version, is_new = version_with(session, bot, kind, fingerprint)
    if is_new:
        _check_versions_today(session, bot, settings.versions_a_day)
    arriving = is_new or version.status not in _IN_PLAY
    if arriving and (season := season_being_frozen(session, bot.ladder_id)):
        raise NotNow(
            f"season {season.name} has closed, and its last trials are being played: "
            "try again in a few minutes, for the running ladder"
        )
    return version, is_new


def _check_versions_today(session: Session, bot: Bot, most: int) -> None:
    """Each version is kept for good, and makes every later refit larger."""
    made = session.exec(
        select(func.count(col(BotVersion.id)))
        .join(Bot)
        .where(Bot.owner_id == bot.owner_id, BotVersion.created_at > now() - timedelta(days=1))
    ).one()
    if made > most:
        raise OverLimit(f"the limit is {most} new versions a day by one owner: try again later")


def _check_room_for(session: Session, bot: Bot, max_bots: int) -> None:
    """An owner's bots on one ladder count while they are hosted and in play, or online."""
    online = select(Presence.version_id).where(is_live())
    others = session.exec(
        select(func.count(col(Bot.id).distinct()))
        .join(BotVersion)
        .where(
            Bot.ladder_id == bot.ladder_id,
            Bot.owner_id == bot.owner_id,
            Bot.id != bot.id,
            col(BotVersion.status).in_(_IN_PLAY),
            or_(BotVersion.kind == BotKind.HOSTED, col(BotVersion.id).in_(online)),
        )
    ).one()
    if others >= max_bots:
        raise OverLimit(
            f"an owner may have {max_bots} active bots on a ladder: retire or disconnect one first"
        )
