"""What the operator can do about a bot, or about its owner."""

from sqlalchemy import ColumnElement, update
from sqlmodel import Session, col, select

from cardarena_services.db.database import Database, take_lock
from cardarena_services.features.accounts.models import Owner
from cardarena_services.features.bots.models import Bot, BotVersion, VersionStatus
from cardarena_services.features.bots.own_bots import retire_all
from cardarena_services.features.ladders.models import Ladder
from cardarena_services.features.matches import leases
from cardarena_services.features.matches.models import Entrant, Match, MatchStatus, Purpose
from cardarena_services.features.ratings import evidence
from cardarena_services.features.seasons.lifecycle import SCHEDULING_LOCK


def ban(session: Session, owner: Owner) -> None:
    """Their finished matches still count."""
    _cancel_matches(session, col(Bot.owner_id) == owner.id, "an entrant's owner was banned")
    owner.banned = True
    retire_all(session, owner, "its owner was banned")


def disqualify(database: Database, bot: Bot, reason: str) -> int:
    """As if it had never played. Gives the number of matches unrated.

    They stay in the history, closed seasons stand, and a final withdraws it by itself. Each
    match has a transaction of its own, so the arena plays on meanwhile, and running this again
    finishes an interrupted run.
    """
    own = col(Bot.id) == bot.id
    with database.writing() as session:
        _cancel_matches(session, own, "an entrant was disqualified")
        evidence.mark_for_refit(session, bot.ladder_id)
        versions = update(BotVersion).where(col(BotVersion.bot_id) == bot.id)
        session.exec(versions.values(status=VersionStatus.DISQUALIFIED, status_reason=reason))
    counts = col(Match.ranking_id).is_not(None) & (col(Match.purpose) == Purpose.LADDER)
    with database.reading() as session:
        ladder = session.get_one(Ladder, bot.ladder_id)
        finished = select(Match.id, Match.ranking_id).where(Match.status == MatchStatus.FINISHED)
        matches = session.exec(finished.where(_played_by(own), counts)).all()
    unrated = 0
    for match_id, ranking_id in matches:
        assert ranking_id is not None
        with database.reading() as session:
            stored = evidence.stored_evidence(session, ladder, match_id)
        with database.writing() as session:
            still_rated = update(Match).where(col(Match.id) == match_id, counts)
            if session.exec(still_rated.values(ranking_id=None)).rowcount:
                evidence.add_evidence(session, ranking_id, stored, sign=-1)
                unrated += 1
    return unrated


def _cancel_matches(session: Session, bots: ColumnElement[bool], reason: str) -> None:
    """Matchmaking waits for this transaction, so it cannot queue another meanwhile."""
    take_lock(session, SCHEDULING_LOCK)
    leases.cancel(session, _played_by(bots), reason)


def _played_by(bots: ColumnElement[bool]) -> ColumnElement[bool]:
    return col(Match.id).in_(select(Entrant.match_id).join(BotVersion).join(Bot).where(bots))
