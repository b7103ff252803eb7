"""An owner's own choice of entry."""

from sqlalchemy import delete
from sqlmodel import Session, col, select

from cardarena.errors import unknown
from cardarena_services.db.database import now
from cardarena_services.features.accounts.models import Owner
from cardarena_services.features.bots.models import Bot, BotKind, BotVersion, Upload, VersionStatus
from cardarena_services.features.ladders.models import Ladder
from cardarena_services.features.refusals import NotFound, NotNow
from cardarena_services.features.seasons.entries import CHOOSABLE
from cardarena_services.features.seasons.freezing import deadline_for
from cardarena_services.features.seasons.lifecycle import season_to_change
from cardarena_services.features.seasons.models import EntryChoice, Season, SeasonStatus


def choose_entry(session: Session, ladder: Ladder, bot: Bot, number: int = 0) -> BotVersion:
    """Without a number, it is the bot's version that is in play now."""
    season = _taking_entries(session, ladder, bot.owner_id)
    own = session.exec(select(BotVersion).where(BotVersion.bot_id == bot.id)).all()
    versions = {each.number: each for each in own}
    in_play = (each.number for each in own if each.status == VersionStatus.ACTIVE)
    number = number or next(in_play, max(versions))
    if number not in versions:
        raise NotFound(str(unknown(f"version of {bot.name}", number, versions)))
    version, title = versions[number], f"{bot.name} version {number}"
    if version.status not in CHOOSABLE:
        state = "on trial" if version.status == VersionStatus.TRIAL else version.status
        raise NotNow(f"{title} is {state}, so it cannot be your entry")
    if version.kind == BotKind.CONNECTED and not season.admits_connected:
        raise NotNow(f"{title} was connected, and season {season.name} takes only submitted bots")
    kept = select(Upload.digest).where(Upload.digest == version.fingerprint)
    if version.kind == BotKind.HOSTED and session.exec(kept).first() is None:
        raise NotNow(f"the arena no longer has the files of {title}: submit them again")
    session.merge(EntryChoice(season_id=season.id, owner_id=bot.owner_id, version_id=version.id))
    return version


def forget_choice(session: Session, ladder: Ladder, owner: Owner) -> None:
    """Their best-rated bot is then their entry again."""
    season = _taking_entries(session, ladder, owner.id)
    own = col(EntryChoice.season_id) == season.id, col(EntryChoice.owner_id) == owner.id
    session.exec(delete(EntryChoice).where(*own))


def _taking_entries(session: Session, ladder: Ladder, owner_id: int) -> Season:
    season = season_to_change(session, ladder)
    deadline = deadline_for(session, season, owner_id)
    if season.status != SeasonStatus.OPEN or (deadline and deadline <= now()):
        raise NotNow(f"the deadline of season {season.name} has passed")
    return season
