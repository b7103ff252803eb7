"""Which version each owner has in a season."""

from collections.abc import Sequence

from sqlmodel import Session, and_, col, not_, select

from cardarena.ranking.scale import Z_95
from cardarena_services.features.accounts.models import Owner
from cardarena_services.features.bots.models import Bot, BotKind, BotVersion, VersionStatus
from cardarena_services.features.ratings.models import Rating
from cardarena_services.features.ratings.rankings import running_ranking
from cardarena_services.features.seasons.models import Season, SeasonEntry, SeasonStatus


def entries_now(session: Session, season: Season) -> list[int]:
    """The version that each owner would have if entries froze now."""
    return list(dict(reversed(eligible_versions(session, season))).values())


def eligible_versions(
    session: Session, season: Season, owner_id: int | None = None
) -> Sequence[tuple[int, int]]:
    """With their owners, surest and strongest first: luck does not displace a proven bot."""
    lower_bound = col(Rating.rating) - Z_95 * col(Rating.deviation)
    running = running_ranking(session, season.ladder_id)
    kinds = [BotKind.HOSTED, *([BotKind.CONNECTED] if season.admits_connected else [])]
    best_first = (
        select(Bot.owner_id, BotVersion.id)
        .join(BotVersion, col(BotVersion.bot_id) == Bot.id)
        .join(Owner, col(Owner.id) == Bot.owner_id)
        .outerjoin(
            Rating, and_(Rating.version_id == BotVersion.id, Rating.ranking_id == running.id)
        )
        .where(Bot.ladder_id == season.ladder_id, not_(col(Owner.banned)))
        .where(BotVersion.status == VersionStatus.ACTIVE, col(BotVersion.kind).in_(kinds))
        .order_by(lower_bound.desc().nulls_last(), col(BotVersion.id).desc())
    )
    if owner_id is not None:
        best_first = best_first.where(Bot.owner_id == owner_id)
    return session.exec(best_first).all()


def contesting_versions(session: Session, season: Season) -> Sequence[int]:
    """Its frozen entries, less any that have been withdrawn."""
    contesting = select(SeasonEntry.version_id).where(SeasonEntry.unranked_because == "")
    return session.exec(contesting.where(SeasonEntry.season_id == season.id)).all()


def versions_in_finals(session: Session) -> set[int]:
    finals = session.exec(select(Season).where(Season.status == SeasonStatus.FINAL)).all()
    return {version for season in finals for version in contesting_versions(session, season)}


def final_standings(
    session: Session, season: Season
) -> Sequence[tuple[SeasonEntry, BotVersion, Bot, Owner]]:
    """Best first. Until the season closes, the entries have no standing."""
    return session.exec(
        select(SeasonEntry, BotVersion, Bot, Owner)
        .join(BotVersion, col(BotVersion.id) == SeasonEntry.version_id)
        .join(Bot, col(Bot.id) == BotVersion.bot_id)
        .join(Owner, col(Owner.id) == Bot.owner_id)
        .where(SeasonEntry.season_id == season.id)
        .order_by(col(SeasonEntry.rank).asc().nulls_last(), col(Owner.name_key))
    ).all()
