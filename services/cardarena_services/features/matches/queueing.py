"""The queue: its matches, and the workers that are taking them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import timedelta

from sqlmodel import Session, col, delete, func, select, update

from cardarena_services.db.database import now
from cardarena_services.features.bots.models import Bot, BotKind, BotVersion, Presence
from cardarena_services.features.bots.presence import LAPSE
from cardarena_services.features.matches.models import (
    OPEN,
    Entrant,
    Match,
    MatchStatus,
    Queue,
    WorkerBeat,
)

_FIRST_REST, _MOST_DOUBLINGS = timedelta(seconds=3), 6
_VOIDS_RECALLED = timedelta(minutes=20)


@dataclass
class OpenMatch:
    match: Match
    version_ids: list[int] = field(default_factory=list)
    owner_ids: list[int] = field(default_factory=list)
    """Of its entrants in order, the house aside. The match was made for the first."""
    hosted: bool = False


def open_matches(session: Session) -> list[OpenMatch]:
    """Oldest first."""
    found: dict[int, OpenMatch] = {}
    for match, version_id, kind, owner_id in session.exec(
        select(Match, BotVersion.id, BotVersion.kind, Bot.owner_id)
        .join(Entrant, col(Entrant.match_id) == Match.id)
        .join(BotVersion)
        .join(Bot)
        .where(col(Match.status).in_(OPEN))
        .order_by(col(Match.id), col(Entrant.number))
    ):
        each = found.setdefault(match.id, OpenMatch(match))
        each.version_ids.append(version_id)
        each.owner_ids += [owner_id] * (kind != BotKind.HOUSE)
        each.hosted |= kind == BotKind.HOSTED
    return list(found.values())


def add_match(session: Session, match: Match, version_ids: Sequence[int]) -> None:
    session.add(match)
    session.flush()
    for number, version_id in enumerate(version_ids):
        session.add(Entrant(match_id=match.id, number=number, version_id=version_id))


def resting_versions(session: Session) -> set[int]:
    """Whatever voided a match may not have passed, so each void in a row doubles a bot's rest."""
    last_played_at = func.coalesce(BotVersion.last_played_at, BotVersion.created_at)
    voids = session.exec(
        select(Entrant.version_id, func.count(), func.max(Match.finished_at))
        .join(Match)
        .join(BotVersion)
        .where(Match.status == MatchStatus.VOID, col(Match.finished_at) > now() - _VOIDS_RECALLED)
        .where(col(Match.finished_at) > last_played_at, BotVersion.kind != BotKind.HOUSE)
        .group_by(col(Entrant.version_id))
    )
    return {
        version_id
        for version_id, count, latest in voids
        if latest and now() < latest + _FIRST_REST * 2 ** min(count - 1, _MOST_DOUBLINGS)
    }


def forget_lapsed_workers(session: Session) -> None:
    session.exec(delete(WorkerBeat).where(col(WorkerBeat.seen_at) < now() - 100 * LAPSE))


def live_workers(session: Session) -> Sequence[WorkerBeat]:
    return session.exec(select(WorkerBeat).where(WorkerBeat.seen_at > now() - LAPSE)).all()


def worker_slots(session: Session) -> Counter[Queue]:
    """How many matches the live workers can play at once."""
    slots: Counter[Queue] = Counter()
    for beat in live_workers(session):
        slots[beat.queue] += beat.slots
    return slots


def forget_running_services(session: Session) -> None:
    """Spares a restarted arena the wait for its last run's leases and presences to lapse."""
    session.exec(delete(Presence))
    session.exec(delete(WorkerBeat))
    session.exec(update(Match).where(col(Match.status).in_(OPEN)).values(due_at=now()))
