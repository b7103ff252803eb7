"""What the operator can do about a bot, or about its owner."""

from sqlalchemy import update
from sqlmodel import Session, col, select

from cardarena_services.db.database import take_lock
from cardarena_services.features.accounts.models import Owner
from cardarena_services.features.bots.models import Bot, BotVersion, VersionStatus
from cardarena_services.features.bots.own_bots import retire_all
from cardarena_services.features.matches.models import OPEN, Entrant, Match, MatchStatus
from cardarena_services.features.ratings.evidence import add_evidence, stored_evidence
from cardarena_services.features.ratings.rankings import mark_for_refit
from cardarena_services.features.seasons.lifecycle import SCHEDULING_LOCK
from cardarena_services.features.seasons.models import Season, SeasonStatus


def ban(session: Session, owner: Owner) -> None:
    """Their results still count."""
    owner.banned = True
    retire_all(session, owner, "its owner was banned")


def disqualify(session: Session, bot: Bot, reason: str) -> int:
    """As if it had never played. Gives the number of matches unrated.

    They stay in the history, as do closed seasons.
    """
    take_lock(session, SCHEDULING_LOCK)
    own = select(Entrant.match_id).join(BotVersion).where(BotVersion.bot_id == bot.id)
    rated = col(Match.id).in_(own), col(Match.ranking_id).is_not(None)
    # Open matches first: one that is being stored now is then found among the finished.
    session.exec(update(Match).where(*rated, col(Match.status).in_(OPEN)).values(ranking_id=None))
    closed = select(Season.ranking_id).where(Season.status == SeasonStatus.CLOSED)
    finished = select(Match).where(*rated, Match.status == MatchStatus.FINISHED)
    matches = session.exec(finished.where(col(Match.ranking_id).not_in(closed))).all()
    for match in matches:
        assert match.ranking_id is not None
        add_evidence(session, match.ranking_id, stored_evidence(session, match.id), sign=-1)
        match.ranking_id = None
    mark_for_refit(session, bot.ladder_id)
    session.exec(
        update(BotVersion)
        .where(col(BotVersion.bot_id) == bot.id)
        .values(status=VersionStatus.DISQUALIFIED, status_reason=reason)
    )
    return len(matches)
