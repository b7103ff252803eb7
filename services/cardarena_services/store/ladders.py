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
    ladders = {ladder.name: ladder for ladder in enabled_ladders(session)}
    if name_key(name) not in ladders:
        raise NotFound(str(unknown("game or ladder", name[:40], ladders)))
    return ladders[name_key(name)]


def running_ranking(session: Session, ladder_id: int) -> Ranking:
    running = select(Ranking).where(Ranking.ladder_id == ladder_id, not_(col(Ranking.final)))
    return session.exec(running).one()


def mark_for_refit(session: Session, ladder_id: int) -> None:
    """Call it when a version leaves the list, as the others' ranks then change."""
    session.exec(
        update(Ranking)
        .where(col(Ranking.ladder_id) == ladder_id)
        .values(revision=col(Ranking.revision) + 1)
    )
