"""A season's life: open, then a final among frozen entries on fresh games, then closed."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from sqlmodel import Session, and_, col, func, not_, select

from cardarena.errors import unknown
from cardarena.ranking.scale import Z_95
from cardarena_services.db.database import now, take_lock
from cardarena_services.features.accounts.models import Owner
from cardarena_services.features.bots.models import Bot, BotKind, BotVersion, VersionStatus
from cardarena_services.features.ladders.models import Ladder
from cardarena_services.features.matches.models import OPEN, Match, MatchStatus
from cardarena_services.features.names import checked_name, name_key
from cardarena_services.features.ratings.models import Ranking, Rating
from cardarena_services.features.ratings.rankings import running_ranking
from cardarena_services.features.refusals import NotFound, NotNow, Taken
from cardarena_services.features.seasons.models import Season, SeasonEntry, SeasonStatus

SCHEDULING_LOCK = "matchmaking"
_WAIT_FOR_TRIALS = timedelta(hours=1)
SURE = 0.995
"""The chance at which two neighbours' order counts as known. It is high because a final
looks again after every match."""


def seasons_of(session: Session, ladder_id: int) -> Sequence[Season]:
    """Newest first."""
    of_ladder = select(Season).where(Season.ladder_id == ladder_id)
    return session.exec(of_ladder.order_by(col(Season.id).desc())).all()


def season_named(session: Session, ladder: Ladder, name: str) -> Season:
    seasons = {season.name.lower(): season for season in seasons_of(session, ladder.id)}
    if name_key(name) not in seasons:
        raise NotFound(str(unknown(f"{ladder.name} season", name[:40], seasons)))
    return seasons[name_key(name)]


def unfinished_season(session: Session, ladder_id: int) -> Season | None:
    seasons = seasons_of(session, ladder_id)
    return next((each for each in seasons if each.status != SeasonStatus.CLOSED), None)


def season_being_frozen(session: Session, ladder_id: int) -> Season | None:
    """One that is past its closing time, and whose entries are not yet chosen."""
    return session.exec(
        select(Season)
        .where(Season.ladder_id == ladder_id, Season.status == SeasonStatus.OPEN)
        .where(col(Season.closes_at) <= now())
    ).first()


def open_season(
    session: Session,
    ladder: Ladder,
    name: str,
    *,
    table_budget: int,
    closes_at: datetime | None = None,
    admits_connected: bool = False,
) -> Season:
    take_lock(session, SCHEDULING_LOCK)
    checked_name("a season's name", name)
    if current := unfinished_season(session, ladder.id):
        raise NotNow(f"season {current.name} of {ladder.name} has not closed yet")
    if any(season.name.lower() == name.lower() for season in seasons_of(session, ladder.id)):
        raise Taken(f"{ladder.name} has had a season named {name}")
    season = Season(
        ladder_id=ladder.id,
        name=name,
        closes_at=closes_at,
        table_budget=table_budget,
        admits_connected=admits_connected,
    )
    session.add(season)
    return season


def close_season(session: Session, ladder: Ladder, *, end_final: bool) -> Season:
    """Freeze the entries now or, with `end_final`, let the final start no more matches."""
    take_lock(session, SCHEDULING_LOCK)
    season = unfinished_season(session, ladder.id)
    if season is None:
        raise NotNow(f"{ladder.name} has no open season: open one first")
    if end_final != (season.status == SeasonStatus.FINAL):
        advice = "has not begun: leave out --now" if end_final else "is under way: --now ends it"
        raise NotNow(f"the final of season {season.name} {advice}")
    if end_final:
        season.table_budget = 0
    else:
        season.closes_at = min(season.closes_at or now(), now())
    return season


def _begin_final(session: Session, season: Season) -> None:
    """Freeze each owner's surest strong bot: a few lucky tables do not displace a proven one."""
    lower_bound = col(Rating.rating) - Z_95 * col(Rating.deviation)
    running = running_ranking(session, season.ladder_id)
    kinds = [BotKind.HOSTED, *([BotKind.CONNECTED] if season.admits_connected else [])]
    worst_first = session.exec(
        select(Bot.owner_id, BotVersion.id)
        .join(BotVersion, col(BotVersion.bot_id) == Bot.id)
        .join(Owner, col(Owner.id) == Bot.owner_id)
        .outerjoin(
            Rating, and_(Rating.version_id == BotVersion.id, Rating.ranking_id == running.id)
        )
        .where(Bot.ladder_id == season.ladder_id, not_(col(Owner.banned)))
        .where(BotVersion.status == VersionStatus.ACTIVE, col(BotVersion.kind).in_(kinds))
        .order_by(lower_bound.asc().nulls_first(), col(BotVersion.id))
    )
    best_of_owner = dict(worst_first.all())
    ranking = Ranking(ladder_id=season.ladder_id, final=True)
    session.add(ranking)
    session.flush()
    season.status, season.ranking_id = SeasonStatus.FINAL, ranking.id
    session.add_all(SeasonEntry(season_id=season.id, version_id=v) for v in best_of_owner.values())


def contesting_versions(session: Session, season: Season) -> Sequence[int]:
    """Its entries, less any that have been disqualified or banned."""
    return session.exec(
        select(SeasonEntry.version_id)
        .join(BotVersion)
        .join(Bot)
        .join(Owner)
        .where(SeasonEntry.season_id == season.id, not_(col(Owner.banned)))
        .where(BotVersion.status != VersionStatus.DISQUALIFIED)
    ).all()


def versions_in_finals(session: Session) -> set[int]:
    finals = session.exec(select(Season).where(Season.status == SeasonStatus.FINAL)).all()
    return {version for season in finals for version in contesting_versions(session, season)}


def advance_seasons(session: Session) -> dict[int, int]:
    """Begin the finals that are due and close those that are decided.

    Gives the tables that each final which should play on may still use, by season id.
    """
    tables_left = {}
    for season in session.exec(select(Season).where(Season.status != SeasonStatus.CLOSED)).all():
        if season.status == SeasonStatus.OPEN:
            if not _is_due(session, season):
                continue
            _begin_final(session, season)
        of_final = Match.ladder_id == season.ladder_id, Match.ranking_id == season.ranking_id
        spent = session.exec(
            select(func.sum(Match.tables)).where(*of_final, Match.status != MatchStatus.VOID)
        ).one()
        left = season.table_budget - (spent or 0)
        entries = contesting_versions(session, season)
        ratings = _final_ratings(session, season, entries)
        settled = _is_sure(ratings, len(entries))
        if left > 0 and not settled:
            tables_left[season.id] = left
            continue
        playing = session.exec(
            select(Match.id).where(*of_final, col(Match.status).in_(OPEN))
        ).first()
        ranking = session.get_one(Ranking, season.ranking_id)
        if playing is None and ranking.fitted_revision == ranking.revision:
            ratings = _final_ratings(session, season, entries)
            _close(session, season, ratings, settled=_is_sure(ratings, len(entries)))
    return tables_left


def _is_due(session: Session, season: Season) -> bool:
    """A bot that was submitted in time may finish its trial first."""
    if season.closes_at is None or season.closes_at > now():
        return False
    on_trial = (
        select(BotVersion.id)
        .join(Bot)
        .where(Bot.ladder_id == season.ladder_id, BotVersion.status == VersionStatus.TRIAL)
        .where(BotVersion.created_at <= season.closes_at)
    )
    return now() > season.closes_at + _WAIT_FOR_TRIALS or session.exec(on_trial).first() is None


def _final_ratings(session: Session, season: Season, entries: Sequence[int]) -> Sequence[Rating]:
    return session.exec(
        select(Rating)
        .where(Rating.ranking_id == season.ranking_id, col(Rating.version_id).in_(entries))
        .order_by(col(Rating.rating).desc(), col(Rating.version_id))
        .execution_options(populate_existing=True)
    ).all()


def _is_sure(ratings: Sequence[Rating], entries: int) -> bool:
    if len(ratings) < entries or any(rating.provisional for rating in ratings):
        return False
    return all((rating.beats_next or 0) >= SURE for rating in ratings[:-1])


def _close(session: Session, season: Season, ratings: Sequence[Rating], *, settled: bool) -> None:
    season.status, season.closed_at, season.order_settled = SeasonStatus.CLOSED, now(), settled
    for rank, rating in enumerate(ratings, 1):
        entry = session.get_one(SeasonEntry, (season.id, rating.version_id))
        entry.rank, entry.rating, entry.deviation = rank, rating.rating, rating.deviation
        entry.tables, entry.beats_next = rating.tables, rating.beats_next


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
