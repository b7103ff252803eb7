"""A ranking as people see it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from sqlmodel import Session, col, select

from cardarena_services.features.accounts.models import Owner
from cardarena_services.features.bots.models import LISTED, Bot, BotVersion, VersionStatus
from cardarena_services.features.ratings.models import PairTotal, Ranking, Rating


@dataclass(frozen=True)
class Row:
    bot: Bot
    owner: Owner
    version: BotVersion
    rating: Rating
    rank: int | None
    """Among the versions listed. None for an older one."""


def standings(
    session: Session,
    ranking: Ranking,
    *,
    older: bool = False,
    skip: int = 0,
    most: int | None = None,
) -> list[Row]:
    """Each bot's listed version, best first and the provisional last. `older` adds the rest."""
    status = col(BotVersion.status)
    best_first = col(Rating.provisional), col(Rating.rating).desc(), col(Rating.version_id)
    order = session.exec(
        select(Rating.version_id, status.in_(LISTED))
        .join(BotVersion)
        .where(Rating.ranking_id == ranking.id)
        .where(status != VersionStatus.DISQUALIFIED if older else status.in_(LISTED))
        .order_by(*best_first)
        .limit(None if most is None else skip + most)
    ).all()
    listed = (version_id for version_id, is_listed in order if is_listed)
    ranks = {version_id: rank for rank, version_id in enumerate(listed, 1)}
    wanted = [version_id for version_id, _ in order[skip:]]
    rows = session.exec(
        select(Bot, Owner, BotVersion, Rating)
        .join(Owner, col(Owner.id) == Bot.owner_id)
        .join(BotVersion, col(BotVersion.bot_id) == Bot.id)
        .join(Rating, col(Rating.version_id) == BotVersion.id)
        .where(Rating.ranking_id == ranking.id, col(BotVersion.id).in_(wanted))
        .order_by(*best_first)
    )
    return [Row(*row, rank=ranks.get(row[2].id)) for row in rows]


def pairs_among(
    session: Session, ranking_id: int, version_ids: Collection[int]
) -> Sequence[PairTotal]:
    return session.exec(
        select(PairTotal)
        .where(PairTotal.ranking_id == ranking_id, PairTotal.games > 0)
        .where(col(PairTotal.first_id).in_(version_ids), col(PairTotal.second_id).in_(version_ids))
        .where(PairTotal.first_id != PairTotal.second_id)
    ).all()
