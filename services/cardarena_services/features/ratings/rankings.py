"""Finding a ladder's ranking, and asking for its refit."""

from sqlalchemy import update
from sqlmodel import Session, col, not_, select

from cardarena_services.features.ratings.models import Ranking


def running_ranking(session: Session, ladder_id: int) -> Ranking:
    running = select(Ranking).where(Ranking.ladder_id == ladder_id, not_(col(Ranking.final)))
    return session.exec(running).one()


def mark_for_refit(session: Session, ladder_id: int) -> None:
    """Call it when a version joins or leaves the list, and before locking any version."""
    session.exec(
        update(Ranking)
        .where(col(Ranking.ladder_id) == ladder_id, not_(col(Ranking.final)))
        .values(revision=col(Ranking.revision) + 1)
    )
