"""Writes a lineup into the queue."""

from collections.abc import Sequence

from sqlmodel import Session

from cardarena_services.features.ladders.models import Rules
from cardarena_services.features.matches.models import Match, Purpose, Queue
from cardarena_services.features.matches.queueing import add_match
from cardarena_services.matchmaking.entrant import Entrant
from cardarena_services.matchmaking.lineups import can_rotate
from cardarena_services.matchmaking.pool import Pool


def queue_match(
    session: Session, pool: Pool, lineup: Sequence[Entrant], tables: int, purpose: Purpose
) -> Match:
    """Only a ladder's own is rated as it ends: a final's waits for the rest of its round."""
    match = Match(
        **pool.ladder.model_dump(include=set(Rules.model_fields)),
        ladder_id=pool.ladder.id,
        ranking_id=pool.ranking_id if purpose == Purpose.LADDER else None,
        purpose=purpose,
        queue=Queue.HOUSE if all(each.house for each in lineup) else Queue.NETWORK,
        tables=tables,
        rotated=can_rotate(lineup),
    )
    add_match(session, match, [each.version_id for each in lineup])
    return match
