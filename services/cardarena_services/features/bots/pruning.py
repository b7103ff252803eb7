"""Frees the space that the code of versions long out of play takes."""

from datetime import datetime

from sqlalchemy import delete
from sqlmodel import col, func, or_, select

from cardarena_services.db.database import Database, take_lock
from cardarena_services.features.bots.models import IN_PLAY, LISTED, BotVersion, Upload
from cardarena_services.features.matches.models import OPEN, Entrant, Match
from cardarena_services.features.seasons.models import EntryChoice, FrozenEntry, SeasonEntry


def prune_uploads(database: Database, before: datetime) -> int:
    """Gives the number dropped. A season's entries stay, and submitting files restores them."""
    version_id = col(BotVersion.id)
    needed = select(BotVersion.fingerprint).where(
        or_(
            col(BotVersion.status).in_((*IN_PLAY, *LISTED)),
            func.coalesce(BotVersion.last_played_at, BotVersion.created_at) >= before,
            version_id.in_(select(SeasonEntry.version_id)),
            version_id.in_(select(EntryChoice.version_id)),
            version_id.in_(select(FrozenEntry.version_id)),
            version_id.in_(
                select(Entrant.version_id).join(Match).where(col(Match.status).in_(OPEN))
            ),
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
