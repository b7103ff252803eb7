"""A match's way from queued to closed. Every step is one conditional UPDATE, safe to race."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from sqlalchemy import ColumnElement, and_, update
from sqlmodel import Session, col, select

from cardarena_services.db.database import now
from cardarena_services.features.bots.models import BotVersion, VersionStatus
from cardarena_services.features.matches.models import DECIDING, OPEN, Entrant, Match, MatchStatus
from cardarena_services.runtime import metrics

MAX_ATTEMPTS = 3
RESEND_AFTER = timedelta(seconds=4)
_PAUSE = timedelta(seconds=2)
"""Before a second attempt, and four times this before a third: time for a bot to reconnect."""


def claim(session: Session, match_id: int, worker: str, lease_seconds: float) -> Match | None:
    """None if another delivery of the task came first."""
    claimed = _change(
        session,
        and_(col(Match.id) == match_id, col(Match.status) == MatchStatus.QUEUED),
        status=MatchStatus.RUNNING,
        attempt=col(Match.attempt) + 1,
        worker=worker,
        started_at=now(),
        due_at=now() + timedelta(seconds=lease_seconds),
    )
    return session.get_one(Match, match_id) if claimed else None


def renew(session: Session, match: Match, lease_seconds: float) -> bool:
    return _change(session, _leased(match), due_at=now() + timedelta(seconds=lease_seconds))


def has_retired_entrant(session: Session, match: Match) -> bool:
    """Then it opens no more tables. A final's entries play on, whatever their owners do."""
    retired = select(Entrant.number).join(BotVersion).where(Entrant.match_id == match.id)
    retired = retired.where(BotVersion.status == VersionStatus.RETIRED)
    return match.purpose not in DECIDING and session.exec(retired).first() is not None


def finish(session: Session, match: Match, tables: int) -> bool:
    """True for just one caller, who must store that many tables in this same transaction."""
    finished = {"status": MatchStatus.FINISHED, "finished_at": now(), "void_reason": ""}
    return _change(session, _leased(match), tables=tables, **finished)


def cancel(session: Session, which: ColumnElement[bool], reason: str) -> bool:
    """Void the open matches among these. Their workers stop when they next try to renew."""
    return _void(session, and_(which, col(Match.status).in_(OPEN)), reason)


def abandon(session: Session, match: Match, reason: str, *, retry: bool = True) -> None:
    """End this attempt, unrated and with no bot blamed."""
    _abandon(session, _running(match), match.attempt if retry else MAX_ATTEMPTS, reason)


def sweep(session: Session, held_back: Sequence[int] = ()) -> Sequence[Match]:
    """Take back lapsed leases, and give the queued matches whose task is due to be sent."""
    lapsed = col(Match.due_at) <= now()
    for match in session.exec(select(Match).where(Match.status == MatchStatus.RUNNING, lapsed)):
        metrics.FAULTS.labels("arena", "lost_worker").inc()
        still_lapsed = and_(_running(match), lapsed)
        _abandon(session, still_lapsed, match.attempt, "its worker was lost", due_at=now())
    queued = and_(col(Match.status) == MatchStatus.QUEUED, col(Match.due_at) <= now())
    queued &= col(Match.id).not_in(held_back)
    due = session.exec(select(Match).where(queued).order_by(col(Match.id))).all()
    if due:
        _change(session, queued, due_at=now() + RESEND_AFTER)
    return due


def _abandon(
    session: Session, which: ColumnElement[bool], attempts: int, reason: str, **queued: Any
) -> None:
    if attempts >= MAX_ATTEMPTS:
        _void(session, which, reason)
    else:
        queued.setdefault("due_at", now() + _PAUSE * attempts**2)
        _change(session, which, status=MatchStatus.QUEUED, void_reason=reason, **queued)


def _void(session: Session, which: ColumnElement[bool], reason: str) -> bool:
    return _change(session, which, status=MatchStatus.VOID, void_reason=reason, finished_at=now())


def _running(match: Match) -> ColumnElement[bool]:
    return and_(
        col(Match.id) == match.id,
        col(Match.attempt) == match.attempt,
        col(Match.status) == MatchStatus.RUNNING,
    )


def _leased(match: Match) -> ColumnElement[bool]:
    return and_(_running(match), col(Match.due_at) > now())


def _change(session: Session, which: ColumnElement[bool], **values: Any) -> bool:
    changed = session.connection().execute(update(Match).where(which).values(**values))
    return changed.rowcount > 0
