"""What an owner's version must pass to enter a ladder, whether it is submitted or connects."""

from sqlmodel import Session

from cardarena_services.features.accounts.quotas import check_room_for, check_versions_today
from cardarena_services.features.bots.models import IN_PLAY, Bot, BotKind, BotVersion, VersionStatus
from cardarena_services.features.bots.versions import version_with
from cardarena_services.features.seasons.freezing import check_free_to_change, freeze_due_entries
from cardarena_services.runtime.settings import Settings


def entering_version(
    session: Session, settings: Settings, bot: Bot, kind: BotKind, fingerprint: str
) -> tuple[BotVersion, bool]:
    """The version with this fingerprint, and whether it is new. After a refusal, roll back."""
    check_room_for(session, bot, settings.max_bots)
    freeze_due_entries(session, bot.ladder_id, bot.owner_id)
    version, is_new = version_with(session, bot, kind, fingerprint)
    if is_new:
        check_versions_today(session, bot, settings.versions_a_day)
    # Even files that are in play, if submitted again, end any other trial of that bot.
    ends_a_trial = kind == BotKind.HOSTED and version.status != VersionStatus.TRIAL
    if ends_a_trial or version.status not in IN_PLAY or is_new:
        check_free_to_change(session, bot)
    return version, is_new
