"""Which connected bots are here now."""

from datetime import timedelta

from sqlalchemy import ColumnElement
from sqlmodel import Session, col, select

from cardarena_services.db.database import now
from cardarena_services.features.bots.models import Presence

RENEW_SECONDS = 3.0
LAPSE = timedelta(seconds=10)


def is_live() -> ColumnElement[bool]:
    return col(Presence.seen_at) > now() - LAPSE


def presence_of(session: Session, version_id: int) -> Presence | None:
    own = select(Presence).where(Presence.version_id == version_id)
    return session.exec(own.where(is_live())).first()


def online_versions(session: Session) -> set[int]:
    return set(session.exec(select(Presence.version_id).where(is_live())))
