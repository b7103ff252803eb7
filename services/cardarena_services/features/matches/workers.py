"""Which workers are taking matches now."""

from collections import Counter
from collections.abc import Sequence

from sqlalchemy import delete
from sqlmodel import Session, col, select

from cardarena_services.db.database import now
from cardarena_services.features.bots.presence import LAPSE
from cardarena_services.features.matches.models import Queue, WorkerBeat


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
