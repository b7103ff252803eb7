"""Fixes each owner's entry as things stood at their deadline.

Whatever could change an entry calls `freeze_due_entries` first, so nothing depends on how soon
Matchmaking notices the time.
"""

from collections.abc import Sequence
from datetime import datetime, timedelta

from sqlmodel import Session, col, select

from cardarena_services.db.database import now, take_lock
from cardarena_services.features.accounts.models import Owner
from cardarena_services.features.bots.models import Bot, BotVersion, VersionStatus
from cardarena_services.features.refusals import NotNow
from cardarena_services.features.seasons.entries import eligible_versions
from cardarena_services.features.seasons.models import (
    EntryChoice,
    Extension,
    FrozenEntry,
    Season,
    SeasonStatus,
)

_WAIT_FOR_TRIALS = timedelta(hours=1)
_PASSED_OVER = (VersionStatus.TRIAL, VersionStatus.REJECTED, VersionStatus.SUPERSEDED)


def deadline_for(session: Session, season: Season, owner_id: int) -> datetime | None:
    extension = session.get(Extension, (season.id, owner_id))
    if extension and season.closes_at:
        return max(season.closes_at, extension.closes_at)
    return season.closes_at


def extensions_of(session: Session, season: Season) -> Sequence[tuple[Extension, Owner]]:
    """Those that end after the season's own deadline, soonest first."""
    later = select(Extension, Owner).join(Owner).join(Season).where(Season.id == season.id)
    later = later.where(col(Extension.closes_at) > Season.closes_at)
    return session.exec(later.order_by(col(Extension.closes_at))).all()


def freeze_due_entries(session: Session, ladder_id: int, owner_id: int | None = None) -> bool:
    """Of one owner, or of all. Gives whether any of them still waits for a trial."""
    taking = select(Season).where(Season.ladder_id == ladder_id, Season.status == SeasonStatus.OPEN)
    season = session.exec(taking.where(col(Season.closes_at) <= now())).first()
    if season is None:
        return False
    settled = select(FrozenEntry.owner_id).where(
        FrozenEntry.season_id == season.id, col(FrozenEntry.candidates).is_(None)
    )
    due = select(Bot.owner_id).where(Bot.ladder_id == ladder_id, col(Bot.owner_id).not_in(settled))
    if owner_id is not None:
        due = due.where(Bot.owner_id == owner_id)
    waiting = [_freeze(session, season, each) for each in sorted(set(session.exec(due)))]
    return any(waiting)


def check_free_to_change(session: Session, bot: Bot) -> None:
    """Ending a trial after the deadline would be a way to choose between two entries."""
    if freeze_due_entries(session, bot.ladder_id, bot.owner_id):
        raise NotNow(
            "your deadline has passed, and what you submitted in time is still on trial: "
            "try again in a few minutes"
        )


def _freeze(session: Session, season: Season, owner_id: int) -> bool:
    deadline = deadline_for(session, season, owner_id)
    if deadline is None or deadline > now():
        return False
    take_lock(session, f"bots of {owner_id}")
    frozen = session.get(FrozenEntry, (season.id, owner_id), populate_existing=True)
    if frozen is None:
        best_first = [at for _, at in eligible_versions(session, season, owner_id, on_trial=True)]
        session.add(frozen := FrozenEntry(season_id=season.id, owner_id=owner_id))
        choice = session.get(EntryChoice, (season.id, owner_id))
        if choice and best_first[:1] == [choice.version_id]:
            frozen.version_id = choice.version_id
        else:
            frozen.candidates = best_first
    if frozen.candidates is None:
        return False
    of_these = col(BotVersion.id).in_(frozen.candidates)
    statuses = dict(session.exec(select(BotVersion.id, BotVersion.status).where(of_these)).all())
    standing = (at for at in frozen.candidates if statuses[at] not in _PASSED_OVER)
    frozen.version_id = next(standing, None)
    if VersionStatus.TRIAL not in statuses.values() or now() > deadline + _WAIT_FOR_TRIALS:
        frozen.candidates = None
    return frozen.candidates is not None
