"""Finding ladders and their rankings."""

from collections.abc import Sequence

from sqlalchemy import update
from sqlmodel import Session, col, not_, select

from cardarena.errors import unknown
from cardarena_services.store.models.ladders import Ladder, Ranking
from cardarena_services.store.names import name_key
from cardarena_services.store.refusals import NotFound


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


def running_ranking(session: Session, ladder_id: int) -> Ranking:
    running = select(Ranking).where(Ranking.ladder_id == ladder_id, not_(col(Ranking.final)))
    return session.exec(running).one()


def mark_for_refit(session: Session, ladder_id: int) -> None:
    """Call it when a version joins or leaves the list, and before locking any version."""
    session.exec(
        update(Ranking)
        .where(col(Ranking.ladder_id) == ladder_id)
        .values(revision=col(Ranking.revision) + 1)
    )
