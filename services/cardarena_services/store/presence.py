"""Who is here now: connected bots, and workers."""

from collections import Counter
from collections.abc import Sequence
from datetime import timedelta

from sqlalchemy import ColumnElement, delete
from sqlmodel import Session, col, select

from cardarena_services.store.database import now
from cardarena_services.store.models.bots import Presence
from cardarena_services.store.models.matches import Queue, WorkerBeat

RENEW_SECONDS = 3.0
LAPSE = timedelta(seconds=10)


def is_live() -> ColumnElement[bool]:
    return col(Presence.seen_at) > now() - LAPSE


def presence_of(session: Session, version_id: int) -> Presence | None:
    return session.exec(
        select(Presence).where(Presence.version_id == version_id, is_live())
    ).first()


def record_beat(session: Session, name: str, queue: Queue, slots: int) -> None:
    session.merge(WorkerBeat(name=name, queue=queue, slots=slots))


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
