"""Finding seasons, taking one to change, and beginning its final again."""

from collections.abc import Sequence

from sqlmodel import Session, col, delete, func, select, update

from cardarena.errors import unknown
from cardarena_services.db.database import take_lock
from cardarena_services.features.ladders.models import Ladder
from cardarena_services.features.matches import leases
from cardarena_services.features.matches.models import Match, Purpose
from cardarena_services.features.names import name_key
from cardarena_services.features.ratings.evidence import count_afresh
from cardarena_services.features.ratings.models import Ranking
from cardarena_services.features.ratings.refit import forget_ratings
from cardarena_services.features.refusals import NotFound, NotNow
from cardarena_services.features.seasons.hiding import seasons_under_way
from cardarena_services.features.seasons.models import Comparison, FixtureRow, Season, SeasonEntry

SCHEDULING_LOCK = "matchmaking"


def seasons_of(session: Session, ladder_id: int) -> Sequence[Season]:
    """Newest first."""
    of_ladder = select(Season).where(Season.ladder_id == ladder_id)
    return session.exec(of_ladder.order_by(col(Season.id).desc())).all()


def season_named(session: Session, ladder: Ladder, name: str) -> Season:
    seasons = {season.name.lower(): season for season in seasons_of(session, ladder.id)}
    if name_key(name) not in seasons:
        raise NotFound(str(unknown(f"{ladder.name} season", name[:40], seasons)))
    return seasons[name_key(name)]


def latest_seasons(session: Session) -> list[tuple[Season, Ladder]]:
    """The newest of each ladder that has had one."""
    newest = col(Season.id).in_(select(func.max(Season.id)).group_by(col(Season.ladder_id)))
    latest = select(Season, Ladder).join(Ladder).where(newest)
    return list(session.exec(latest.order_by(col(Ladder.position))))


def season_to_change(session: Session, ladder: Ladder) -> Season:
    """The one that has not closed. Matchmaking waits for this transaction."""
    take_lock(session, SCHEDULING_LOCK)
    season = seasons_under_way(session).get(ladder.id)
    if season is None:
        raise NotNow(f"{ladder.name} has no open season")
    return season


def restart_final(session: Session, ladder: Ladder) -> None:
    """If one is under way, its entries begin again from nothing."""
    season = seasons_under_way(session).get(ladder.id)
    if season is None or season.ranking_id is None:
        return
    of_finals = (col(Match.ladder_id) == ladder.id) & (col(Match.purpose) == Purpose.FINAL)
    leases.cancel(session, of_finals, "the final began again")
    counted_in = update(Match).where(of_finals, col(Match.ranking_id) == season.ranking_id)
    session.exec(counted_in.values(ranking_id=None))
    session.exec(delete(FixtureRow).where(col(FixtureRow.season_id) == season.id))
    session.exec(delete(Comparison).where(col(Comparison.season_id) == season.id))
    entries = update(SeasonEntry).where(col(SeasonEntry.season_id) == season.id)
    session.exec(entries.values(tables=0, tie_break_tables=0))
    season.rounds, season.tables_planned, season.round_seconds, season.ending = 0, 0, 0, None
    ranking = session.get_one(Ranking, season.ranking_id)
    count_afresh(session, ladder, ranking)
    forget_ratings(session, ranking)
