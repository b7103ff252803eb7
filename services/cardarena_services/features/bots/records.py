"""What anyone may know of one bot. Each query reads an index, however long the history."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from sqlmodel import Session, and_, case, col, literal_column, or_, select

from cardarena_services.features.accounts.models import Owner
from cardarena_services.features.bots.models import Bot, BotVersion
from cardarena_services.features.matches.models import Entrant, Match
from cardarena_services.features.ratings.models import PairTotal, Ranking, Rating, RatingPoint


@dataclass(frozen=True)
class Record:
    """How one version has done against another."""

    owner: Owner
    bot: Bot
    version: BotVersion
    games: int
    wins: float
    lead: float


def versions_of(
    session: Session, bot: Bot, ranking: Ranking
) -> Sequence[tuple[BotVersion, Rating | None]]:
    """Newest first."""
    rated = and_(Rating.version_id == BotVersion.id, Rating.ranking_id == ranking.id)
    own = select(BotVersion, Rating).outerjoin(Rating, rated).where(BotVersion.bot_id == bot.id)
    return session.exec(own.order_by(col(BotVersion.number).desc())).all()


def rating_points(session: Session, version_ids: Collection[int]) -> Sequence[RatingPoint]:
    """Oldest first."""
    points = select(RatingPoint).where(col(RatingPoint.version_id).in_(version_ids))
    return session.exec(points.order_by(col(RatingPoint.id))).all()


def records_of(
    session: Session, ranking: Ranking, version_id: int, skip: int, most: int
) -> list[Record]:
    """The opponents that it has met most come first."""
    is_first = col(PairTotal.first_id) == version_id
    rival = case((is_first, PairTotal.second_id), else_=PairTotal.first_id)
    wins = case((is_first, PairTotal.first_wins), else_=PairTotal.games - PairTotal.first_wins)
    lead = case((is_first, PairTotal.first_lead), else_=-col(PairTotal.first_lead))
    pairs = session.exec(
        select(rival, PairTotal.games, wins, lead)
        .where(PairTotal.ranking_id == ranking.id, or_(is_first, PairTotal.second_id == version_id))
        .where(PairTotal.first_id != PairTotal.second_id, PairTotal.games > 0)
        .order_by(col(PairTotal.games).desc(), col(PairTotal.first_id), col(PairTotal.second_id))
        .offset(skip)
        .limit(most)
    ).all()
    everyone = select(Owner, Bot, BotVersion).select_from(BotVersion).join(Bot).join(Owner)
    rivals = session.exec(everyone.where(col(BotVersion.id).in_([each for each, *_ in pairs])))
    named = {version.id: (owner, bot, version) for owner, bot, version in rivals}
    return [Record(*named[rival_id], games, won, led) for rival_id, games, won, led in pairs]


def matches_of(session: Session, version_id: int, before: int | None, most: int) -> Sequence[Match]:
    """Newest first."""
    played = select(Entrant.match_id).where(Entrant.version_id == version_id)
    if before is not None:
        played = played.where(Entrant.match_id < before)
    ids = session.exec(played.distinct().order_by(col(Entrant.match_id).desc()).limit(most)).all()
    newest_first = select(Match).where(col(Match.id).in_(ids)).order_by(col(Match.id).desc())
    return session.exec(newest_first).all()


def faults_of(
    session: Session, version_id: int, before: int | None, most: int
) -> Sequence[tuple[Entrant, Match]]:
    """Newest first."""
    # Written out, as a parameter would hide from the planner that the partial index fits.
    faulted = col(Entrant.forfeits) > literal_column("0")
    faults = select(Entrant, Match).join(Match).where(Entrant.version_id == version_id, faulted)
    if before is not None:
        faults = faults.where(Entrant.match_id < before)
    return session.exec(faults.order_by(col(Entrant.match_id).desc()).limit(most)).all()


def worst_losses(session: Session, version_id: int, most: int) -> Sequence[tuple[Entrant, Match]]:
    """The worst table of each match, by how far its score fell behind the winner's."""
    own = select(Entrant, Match).join(Match).where(Entrant.version_id == version_id)
    worst_first = col(Entrant.worst_margin).desc(), col(Entrant.match_id).desc()
    lost = own.where(Entrant.worst_margin > 0)
    return session.exec(lost.order_by(*worst_first).limit(most)).all()
