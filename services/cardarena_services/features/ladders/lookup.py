"""Finding ladders."""

from collections.abc import Sequence

from sqlmodel import Session, col, select

from cardarena.errors import unknown
from cardarena_services.features.ladders.models import Ladder
from cardarena_services.features.names import name_key
from cardarena_services.features.refusals import NotFound


def enabled_ladders(session: Session) -> Sequence[Ladder]:
    return session.exec(select(Ladder).where(Ladder.enabled).order_by(col(Ladder.position))).all()


def ladder_named(session: Session, name: str) -> Ladder:
    """Even one that the settings no longer have, as its history stays."""
    ladder = session.exec(select(Ladder).where(Ladder.name == name_key(name))).first()
    if ladder is None:
        names = [each.name for each in enabled_ladders(session)]
        raise NotFound(str(unknown("game or ladder", name[:40], names)))
    return ladder


def open_ladder(session: Session, name: str) -> Ladder:
    """One that bots may enter."""
    ladder = ladder_named(session, name)
    if not ladder.enabled:
        raise NotFound(f"the {ladder.name} ladder has been closed")
    return ladder
