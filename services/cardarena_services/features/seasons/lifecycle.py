"""What the operator does with a season: opens it, freezes its entries, or stops its final."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from sqlmodel import Session, col, delete, func, select, update

from cardarena.errors import unknown
from cardarena.ranking.final import FEWEST_TABLES, Final
from cardarena.ranking.uncertainty import PROVISIONAL_TABLES
from cardarena.text import counted, in_utc
from cardarena_services.db.database import now, take_lock
from cardarena_services.features.accounts.models import Owner
from cardarena_services.features.ladders.models import Ladder
from cardarena_services.features.matches import leases
from cardarena_services.features.matches.models import Match, Purpose
from cardarena_services.features.names import checked_name, name_key
from cardarena_services.features.ratings.evidence import count_afresh, forget_ratings
from cardarena_services.features.ratings.models import Ranking
from cardarena_services.features.refusals import NotFound, NotNow, Taken
from cardarena_services.features.seasons.entries import (
    contesting_versions,
    entries_now,
    final_standings,
)
from cardarena_services.features.seasons.fixtures import Fixtures
from cardarena_services.features.seasons.freezing import extensions_of
from cardarena_services.features.seasons.models import (
    PATIENCE_MINUTES,
    Comparison,
    Ending,
    Extension,
    FixtureRow,
    FrozenEntry,
    Season,
    SeasonEntry,
    SeasonStatus,
)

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


def unfinished_season(session: Session, ladder_id: int) -> Season | None:
    seasons = seasons_of(session, ladder_id)
    return next((each for each in seasons if each.status != SeasonStatus.CLOSED), None)


def latest_seasons(session: Session) -> list[tuple[Season, Ladder]]:
    """The newest of each ladder that has had one."""
    newest = col(Season.id).in_(select(func.max(Season.id)).group_by(col(Season.ladder_id)))
    return list(
        session.exec(
            select(Season, Ladder).join(Ladder).where(newest).order_by(col(Ladder.position))
        )
    )


def open_season(
    session: Session,
    ladder: Ladder,
    name: str,
    *,
    table_budget: int,
    closes_at: datetime | None = None,
    admits_connected: bool = False,
    patience_minutes: float = PATIENCE_MINUTES,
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
        patience_seconds=60 * patience_minutes,
    )
    session.add(season)
    return season


def freeze_entries(session: Session, ladder: Ladder) -> Season:
    season = season_to_change(session, ladder)
    if season.status == SeasonStatus.FINAL:
        raise NotNow(f"the final of season {season.name} is already under way (`--now` ends it)")
    season.closes_at = min(season.closes_at or now(), now())
    for extension, _ in extensions_of(session, season):
        extension.closes_at = min(extension.closes_at, now())
    season.hidden_from = season.hidden_from and min(season.hidden_from, now())
    return season


def move_deadline(session: Session, ladder: Ladder, closes_at: datetime) -> Season:
    """Standings that are not hidden yet stay shown for as much longer."""
    season = season_to_change(session, ladder)
    if season.status == SeasonStatus.FINAL:
        raise NotNow(f"the final of season {season.name} has begun, so its deadline cannot move")
    if season.closes_at and season.hidden_from and season.hidden_from > now():
        season.hidden_from += closes_at - season.closes_at
    season.closes_at = closes_at
    session.exec(delete(FrozenEntry).where(col(FrozenEntry.season_id) == season.id))
    return season


def extend(session: Session, ladder: Ladder, owner: Owner, closes_at: datetime) -> Season:
    """A final that has begun is given up, and begins again with the others' entries as they are."""
    season = season_to_change(session, ladder)
    if season.closes_at is None or closes_at <= season.closes_at:
        raise NotNow(f"season {season.name} is still open to everyone at {in_utc(closes_at)}")
    if season.status == SeasonStatus.FINAL:
        for _, version, bot, _ in final_standings(session, season):
            entry = FrozenEntry(season_id=season.id, owner_id=bot.owner_id, version_id=version.id)
            session.merge(entry)
        restart_final(session, ladder)
        session.exec(delete(SeasonEntry).where(col(SeasonEntry.season_id) == season.id))
        season.status = SeasonStatus.OPEN
    if frozen := session.get(FrozenEntry, (season.id, owner.id)):
        session.delete(frozen)
    session.merge(Extension(season_id=season.id, owner_id=owner.id, closes_at=closes_at))
    return season


def hide_standings(session: Session, ladder: Ladder, hours: float | None) -> Season:
    """From so many hours before the deadline, or else from now."""
    season = season_to_change(session, ladder)
    if hours is None:
        season.hidden_from = min(season.hidden_from or now(), now())
    elif season.closes_at is None:
        raise NotNow(f"season {season.name} has no deadline to count back from: set one first")
    else:
        season.hidden_from = season.closes_at - timedelta(hours=hours)
    return season


def show_standings(session: Session, ladder: Ladder) -> None:
    for season in seasons_of(session, ladder.id):
        season.hidden_from = None


def stop_final(session: Session, ladder: Ladder, *, even_unranked: bool) -> Season:
    """It ends on the whole rounds that it has played."""
    season = season_to_change(session, ladder)
    if season.status != SeasonStatus.FINAL:
        raise NotNow(f"the final of season {season.name} has not begun (leave out `--now`)")
    Fixtures(session, ladder, season).count_finished_rounds()
    entries = [
        entry for entry, *_ in final_standings(session, season) if not entry.unranked_because
    ]
    if not even_unranked and all(entry.tables < FEWEST_TABLES for entry in entries):
        raise NotNow(
            f"the final of season {season.name} has too few games to rank anyone yet: "
            "wait, or close it for good with nobody ranked (add `--unranked`)"
        )
    season.ending = season.ending or Ending.STOPPED
    return season


def season_to_change(session: Session, ladder: Ladder) -> Season:
    """The one that has not closed. Matchmaking waits for this transaction."""
    take_lock(session, SCHEDULING_LOCK)
    season = unfinished_season(session, ladder.id)
    if season is None:
        raise NotNow(f"{ladder.name} has no open season")
    return season


def budget_warning(session: Session, ladder: Ladder, season: Season) -> str:
    """Empty unless the budget is too small to settle an order among the entries that it has now."""
    is_open = season.status == SeasonStatus.OPEN
    count = len(entries_now(session, season) if is_open else contesting_versions(session, season))
    # Fewer than fill a table take as many tables as those that do.
    final = Final(range(max(count, ladder.seats, 2)), ladder.seats, season.table_budget)
    needed = final.budget_for(PROVISIONAL_TABLES)
    if season.table_budget >= needed:
        return ""
    entries = f"its {count} entries" if count > 1 else "any entries"
    warning = (
        f"a budget of {counted(season.table_budget, 'table')} is too small to settle an order "
        f"among {entries}, which takes at least {needed:,}"
    )
    if season.table_budget < final.budget_for(FEWEST_TABLES):
        warning += f", and the final will go over it to give each {FEWEST_TABLES}"
    return f"{warning}: raise it (`admin season budget {ladder.name} TABLES`)"


def restart_final(session: Session, ladder: Ladder) -> None:
    """If one is under way, its entries begin again from nothing."""
    season = unfinished_season(session, ladder.id)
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
