"""A ranking as people see it."""

from dataclasses import dataclass

from sqlmodel import Session, and_, col, select

from cardarena_services.store.models.bots import LISTED, Bot, BotVersion, Owner
from cardarena_services.store.models.ladders import Ranking, Rating


@dataclass(frozen=True)
class Row:
    bot: Bot
    owner: Owner
    version: BotVersion
    rating: Rating


def standings(session: Session, ranking: Ranking) -> list[Row]:
    """Each bot's listed version, best first, once it has a rating."""
    rows = session.exec(
        select(Bot, Owner, BotVersion, Rating)
        .join(Owner, col(Owner.id) == Bot.owner_id)
        .join(BotVersion, col(BotVersion.bot_id) == Bot.id)
        .join(Rating, and_(Rating.version_id == BotVersion.id, Rating.ranking_id == ranking.id))
        .where(col(BotVersion.status).in_(LISTED))
        .order_by(col(Rating.rating).desc(), col(BotVersion.id))
    )
    return [Row(*row) for row in rows]
