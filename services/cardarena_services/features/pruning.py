"""Frees the space that old replays, logs and uploads take. Results and ratings stay."""

from datetime import datetime

from sqlmodel import col, delete, exists, func, or_, select, update

from cardarena_services.db.database import Database, take_lock
from cardarena_services.features.bots.models import IN_PLAY, LISTED, BotVersion, Upload
from cardarena_services.features.matches.models import (
    DECIDING,
    OPEN,
    BotLog,
    Entrant,
    Match,
    PlayedTable,
)
from cardarena_services.features.seasons.models import EntryChoice, FrozenEntry, SeasonEntry

_MATCHES_AT_ONCE = 20


def prune_replays(database: Database, before: datetime) -> int:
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


def prune_uploads(database: Database, before: datetime) -> int:
    """Gives the number dropped. A season's entries stay, and submitting files restores them."""
    version_id = col(BotVersion.id)
    playing = select(Entrant.version_id).join(Match).where(col(Match.status).in_(OPEN))
    needed = select(BotVersion.fingerprint).where(
        or_(
            col(BotVersion.status).in_((*IN_PLAY, *LISTED)),
            func.coalesce(BotVersion.last_played_at, BotVersion.created_at) >= before,
            version_id.in_(select(SeasonEntry.version_id)),
            version_id.in_(select(EntryChoice.version_id)),
            version_id.in_(select(FrozenEntry.version_id)),
            version_id.in_(playing),
        )
    )
    unneeded = col(Upload.digest).not_in(needed) & (col(Upload.created_at) < before)
    with database.reading() as session:
        digests = session.exec(select(Upload.digest).where(unneeded)).all()
    pruned = 0
    for digest in digests:
        with database.writing() as session:
            # The same files may be being submitted again.
            take_lock(session, f"upload {digest}")
            one = delete(Upload).where(col(Upload.digest) == digest, unneeded)
            pruned += session.exec(one).rowcount
    return pruned
