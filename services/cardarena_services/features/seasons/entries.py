"""Which version each owner has in a season."""

from collections.abc import Sequence

from sqlmodel import Session, and_, col, not_, select

from cardarena.ranking.scale import Z_95
from cardarena_services.features.accounts.models import Owner
from cardarena_services.features.bots.models import IN_PLAY, Bot, BotKind, BotVersion, VersionStatus
from cardarena_services.features.ratings.evidence import running_ranking
from cardarena_services.features.ratings.models import Rating
from cardarena_services.features.seasons.hiding import OWN_AFFAIRS
from cardarena_services.features.seasons.models import (
    EntryChoice,
    FrozenEntry,
    Season,
    SeasonEntry,
    SeasonStatus,
    Tie,
)

CHOOSABLE = (VersionStatus.ACTIVE, VersionStatus.SUPERSEDED)


def entries_now(session: Session, season: Season) -> list[int]:
    """Of an open season: each owner's frozen version, or the one that would freeze now."""
    frozen = select(FrozenEntry.owner_id, FrozenEntry.version_id)
    entries: dict[int, int | None] = dict(reversed(eligible_versions(session, season)))
    entries.update(session.exec(frozen.where(FrozenEntry.season_id == season.id)).all())
    return list(filter(None, entries.values()))


def sanction_on(owner: Owner, version: BotVersion) -> str:
    if version.status == VersionStatus.DISQUALIFIED:
        return "disqualified"
    return "banned" if owner.banned else ""


def eligible_versions(
    session: Session, season: Season, owner_id: int | None = None, *, on_trial: bool = False
) -> Sequence[tuple[int, int]]:
    """With their owners. One that its owner chose comes first, and then the surest and
    strongest, so that luck does not displace a proven bot."""
    choices = select(EntryChoice.version_id).where(EntryChoice.season_id == season.id)
    chosen = col(BotVersion.id).in_(choices) & col(BotVersion.status).in_(CHOOSABLE)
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
        .where(chosen | col(BotVersion.status).in_(IN_PLAY if on_trial else [VersionStatus.ACTIVE]))
        .where(col(BotVersion.kind).in_(kinds))
        .order_by(chosen.desc(), lower_bound.desc().nulls_last(), col(BotVersion.id).desc())
        .execution_options(**OWN_AFFAIRS)
    )
    if owner_id is not None:
        best_first = best_first.where(Bot.owner_id == owner_id)
    return session.exec(best_first).all()


def contesting_versions(session: Session, season: Season) -> Sequence[int]:
    """Its frozen entries, less any that have been withdrawn."""
    contesting = select(SeasonEntry.version_id).where(SeasonEntry.unranked_because == "")
    contesting = contesting.where(SeasonEntry.season_id == season.id)
    return session.exec(contesting.execution_options(**OWN_AFFAIRS)).all()


def entered_versions(session: Session, season: Season) -> Sequence[int]:
    """Its entries as they stand, whether or not its final has begun."""
    is_open = season.status == SeasonStatus.OPEN
    return entries_now(session, season) if is_open else contesting_versions(session, season)


def versions_in_finals(session: Session) -> set[int]:
    """Or in a tie of a knockout that is being played."""
    finals = session.exec(select(Season).where(Season.status == SeasonStatus.FINAL)).all()
    ties = session.exec(select(Tie.first_id, Tie.second_id).where(col(Tie.verdict).is_(None)))
    entries = (version for season in finals for version in contesting_versions(session, season))
    return {*entries, *(version for pair in ties for version in pair if version)}


def final_standings(
    session: Session, season: Season, *, even_hidden: bool = False
) -> Sequence[tuple[SeasonEntry, BotVersion, Bot, Owner]]:
    """Best first. Until the season closes, the entries have no standing."""
    return session.exec(
        select(SeasonEntry, BotVersion, Bot, Owner)
        .join(BotVersion, col(BotVersion.id) == SeasonEntry.version_id)
        .join(Bot, col(Bot.id) == BotVersion.bot_id)
        .join(Owner, col(Owner.id) == Bot.owner_id)
        .where(SeasonEntry.season_id == season.id)
        .order_by(col(SeasonEntry.rank).asc().nulls_last(), col(Owner.name_key))
        .execution_options(**OWN_AFFAIRS if even_hidden else {})
    ).all()
