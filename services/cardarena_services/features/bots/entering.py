"""What an owner's version must pass to enter a ladder, whether it is submitted or connects."""

from sqlmodel import Session

from cardarena_services.features.accounts.quotas import check_room_for, check_versions_today
from cardarena_services.features.bots.models import (
    IN_PLAY,
    Bot,
    BotKind,
    BotVersion,
)
from cardarena_services.features.bots.versions import version_with
from cardarena_services.features.refusals import NotNow
from cardarena_services.features.seasons.lifecycle import season_being_frozen
from cardarena_services.runtime.settings import Settings


def entering_version(
    session: Session, settings: Settings, bot: Bot, kind: BotKind, fingerprint: str
) -> tuple[BotVersion, bool]:
    """The version with this fingerprint, and whether it is new. After a refusal, roll back."""
    check_room_for(session, bot, settings.max_bots)
    version, is_new = version_with(session, bot, kind, fingerprint)
    if is_new:
        check_versions_today(session, bot, settings.versions_a_day)
    arriving = is_new or version.status not in IN_PLAY
    if arriving and (season := season_being_frozen(session, bot.ladder_id)):
        raise NotNow(
            f"season {season.name} has closed, and its last trials are being played: "
            "try again in a few minutes, for the running ladder"
        )
    return version, is_new
