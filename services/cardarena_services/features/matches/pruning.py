"""Frees the space that old replays and logs take. Results and ratings stay."""

from datetime import datetime

from sqlalchemy import delete, update
from sqlmodel import col, exists, select

from cardarena_services.db.database import Database
from cardarena_services.features.matches.models import DECIDING, BotLog, Match, PlayedTable

_MATCHES_AT_ONCE = 20


def prune(database: Database, before: datetime) -> int:
    """Gives the number of tables pruned. Seasons' finals are kept whole.

    It works in small transactions, so that the arena plays on meanwhile.
    """
    whole = col(PlayedTable.actions).is_not(None)
    with database.reading() as session:
        matches = session.exec(
            select(Match.id)
            .where(col(Match.finished_at) < before, col(Match.purpose).not_in(DECIDING))
            .where(exists().where(col(PlayedTable.match_id) == Match.id, whole))
        ).all()
    pruned = 0
    for at in range(0, len(matches), _MATCHES_AT_ONCE):
        some = matches[at : at + _MATCHES_AT_ONCE]
        with database.writing() as session:
            tables = update(PlayedTable).where(col(PlayedTable.match_id).in_(some))
            pruned += session.exec(tables.values(actions=None, secret=None, notes=None)).rowcount
            session.exec(delete(BotLog).where(col(BotLog.match_id).in_(some)))
    return pruned
