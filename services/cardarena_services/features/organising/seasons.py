"""The organiser's actions on seasons."""

from datetime import datetime, timedelta

from sqlmodel import Session, col, delete

from cardarena.errors import BadInput
from cardarena.ranking.final import FEWEST_TABLES, Final
from cardarena.ranking.uncertainty import PROVISIONAL_TABLES
from cardarena.text import counted, in_utc, one_line
from cardarena_services.db.database import now, take_lock
from cardarena_services.features.accounts.owners import owner_named
from cardarena_services.features.bots.house_code import set_aside_importers
from cardarena_services.features.ladders.lookup import ladder_named, open_ladder
from cardarena_services.features.ladders.models import Ladder
from cardarena_services.features.names import checked_name
from cardarena_services.features.organising.organiser import Done, logged
from cardarena_services.features.refusals import NotNow, Taken
from cardarena_services.features.seasons import knockout, lifecycle, models
from cardarena_services.features.seasons.entries import entered_versions, final_standings
from cardarena_services.features.seasons.fixtures import Fixtures
from cardarena_services.features.seasons.freezing import extensions_of
from cardarena_services.features.seasons.hiding import seasons_under_way


def future_time(text: str, what: str) -> datetime:
    try:
        time = datetime.fromisoformat(text.strip().upper())
    except ValueError:
        given = one_line(text, 40)
        raise BadInput(f"{what} takes a time like 2027-03-01T18:00+01:00, not {given!r}") from None
    if time.tzinfo is None:
        raise BadInput(f"{what} needs a time zone: end {text!r} with Z, or an offset like +01:00")
    if time.year > now().year + 100:
        raise BadInput(f"{what} is over a century away")
    if time <= now():
        raise BadInput(f"{what} is in the past: {in_utc(time)}")
    return time


@logged
def open_season(
    session: Session,
    ladder: str,
    name: str,
    closes_at: datetime | None,
    budget: int,
    *,
    connected: bool = False,
    house_code: bool = False,
    patience_minutes: float = models.PATIENCE_MINUTES,
) -> Done:
    found = open_ladder(session, ladder)
    take_lock(session, lifecycle.SCHEDULING_LOCK)
    checked_name("a season's name", name)
    if current := seasons_under_way(session).get(found.id):
        raise NotNow(f"season {current.name} of {found.name} has not closed yet")
    if any(each.name.lower() == name.lower() for each in lifecycle.seasons_of(session, found.id)):
        raise Taken(f"{found.name} has had a season named {name}")
    season = models.Season(ladder_id=found.id, name=name, closes_at=closes_at, table_budget=budget)
    season.admits_connected, season.patience_seconds = connected, 60 * patience_minutes
    session.add(season)
    text = f"Season {name} is open until {in_utc(closes_at) if closes_at else 'you close it'}."
    text += _rule_on_house_code(session, season, allowed=house_code)
    return Done(text, warning=_budget_warning(session, found, season))


@logged
def move_deadline(session: Session, ladder: str, closes_at: datetime) -> str:
    """Standings that are not hidden yet stay shown for as much longer."""
    season = lifecycle.season_to_change(session, ladder_named(session, ladder))
    if season.status == models.SeasonStatus.FINAL:
        raise NotNow(f"the final of season {season.name} has begun, so its deadline cannot move")
    if season.closes_at and season.hidden_from and season.hidden_from > now():
        season.hidden_from += closes_at - season.closes_at
    season.closes_at = closes_at
    session.exec(delete(models.FrozenEntry).where(col(models.FrozenEntry.season_id) == season.id))
    return f"Season {season.name} is open until {in_utc(closes_at)}."


@logged
def extend(session: Session, ladder: str, owner: str, closes_at: datetime) -> Done:
    """A final that has begun is given up, and begins again with the others' entries as they are."""
    found, late = ladder_named(session, ladder), owner_named(session, owner)
    season = lifecycle.season_to_change(session, found)
    if season.closes_at is None or closes_at <= season.closes_at:
        raise NotNow(f"season {season.name} is still open to everyone at {in_utc(closes_at)}")
    if begun := season.status == models.SeasonStatus.FINAL:
        for _, version, bot, _ in final_standings(session, season):
            frozen_entry = models.FrozenEntry(
                season_id=season.id, owner_id=bot.owner_id, version_id=version.id
            )
            session.merge(frozen_entry)
        lifecycle.restart_final(session, found)
        entered = col(models.SeasonEntry.season_id) == season.id
        session.exec(delete(models.SeasonEntry).where(entered))
        season.status = models.SeasonStatus.OPEN
    if frozen := session.get(models.FrozenEntry, (season.id, late.id)):
        session.delete(frozen)
    session.merge(models.Extension(season_id=season.id, owner_id=late.id, closes_at=closes_at))
    text = (
        f"{late.name} may change their entry in season {season.name} until "
        f"{in_utc(closes_at)}, and the final waits for that. The others’ entries freeze at "
        "their own deadlines. No bot, log or token changes."
    )
    warning = "the final has begun, so it loses what it has played and begins again" * begun
    return Done(text, warning=warning)


@logged
def set_house_code(session: Session, ladder: str, *, allowed: bool) -> str:
    season = lifecycle.season_to_change(session, ladder_named(session, ladder))
    if season.closes_at and season.closes_at <= now():
        raise NotNow(f"season {season.name} is past its deadline, so its rules cannot change")
    text = f"Season {season.name} {'allows' if allowed else 'withholds'} the house bots' code."
    return text + _rule_on_house_code(session, season, allowed=allowed)


def _rule_on_house_code(session: Session, season: models.Season, *, allowed: bool) -> str:
    """Gives a sentence to add, if any bot is set aside by it."""
    season.allows_house_code = allowed
    session.flush()
    count = 0 if allowed else set_aside_importers(session, season)
    return f" Set aside for importing house bots: {counted(count, 'upload')}." * bool(count)


@logged
def set_budget(session: Session, ladder: str, tables: int) -> Done:
    found = ladder_named(session, ladder)
    season = lifecycle.season_to_change(session, found)
    season.table_budget = tables
    text = f"Season {season.name}'s final has a budget of {counted(tables, 'table')}."
    return Done(text, warning=_budget_warning(session, found, season))


@logged
def freeze(session: Session, ladder: str) -> Done:
    season = lifecycle.season_to_change(session, found := ladder_named(session, ladder))
    if season.status == models.SeasonStatus.FINAL:
        raise NotNow(f"the final of season {season.name} is already under way (`--now` ends it)")
    season.closes_at = min(season.closes_at or now(), now())
    for extension, _ in extensions_of(session, season):
        extension.closes_at = min(extension.closes_at, now())
    season.hidden_from = season.hidden_from and min(season.hidden_from, now())
    text = f"Season {season.name}'s final begins once any trials under way have ended."
    text += " Every extension has ended." * bool(extensions_of(session, season))
    return Done(text, warning=_budget_warning(session, found, season))


@logged
def stop_final(session: Session, ladder: str, *, even_unranked: bool) -> str:
    season = lifecycle.season_to_change(session, found := ladder_named(session, ladder))
    if season.status != models.SeasonStatus.FINAL:
        raise NotNow(f"the final of season {season.name} has not begun (leave out `--now`)")
    Fixtures(session, found, season).count_finished_rounds()
    left = [entry for entry, *_ in final_standings(session, season) if not entry.unranked_because]
    if not even_unranked and all(entry.tables < FEWEST_TABLES for entry in left):
        raise NotNow(
            f"the final of season {season.name} has too few games to rank anyone yet: "
            "wait, or close it for good with nobody ranked (add `--unranked`)"
        )
    season.ending = season.ending or models.Ending.STOPPED
    return f"Season {season.name} closes in a moment, on the whole rounds played so far."


@logged
def hide(session: Session, ladder: str, hours: float | None) -> str:
    """From so many hours before the deadline, or else from now."""
    season = lifecycle.season_to_change(session, found := ladder_named(session, ladder))
    if hours is None:
        season.hidden_from = min(season.hidden_from or now(), now())
    elif season.closes_at is None:
        raise NotNow(f"season {season.name} has no deadline to count back from: set one first")
    else:
        season.hidden_from = season.closes_at - timedelta(hours=hours)
    since = in_utc(season.hidden_from)
    return f"The standings of {found.name} are hidden from {since}, until you show them."


@logged
def unhide(session: Session, ladder: str) -> str:
    found = ladder_named(session, ladder)
    for season in lifecycle.seasons_of(session, found.id):
        season.hidden_from = None
    return f"The standings of {found.name} are shown."


@logged
def begin_knockout(session: Session, ladder: str, name: str, top: int, tie_budget: int) -> str:
    season = lifecycle.season_named(session, open_ladder(session, ladder), name)
    seeds = knockout.begin_knockout(session, season, top, tie_budget)
    text = f"The top {seeds} of {season.name} are playing a knockout, out of sight."
    text += " It was drawn by lot, as the standings are hidden." * bool(season.hidden_from)
    return text


@logged
def reveal(session: Session, ladder: str, name: str, number: int | None = None) -> str:
    season = lifecycle.season_named(session, ladder_named(session, ladder), name)
    shown, rounds = knockout.reveal_round(session, season, number)
    return f"Round {shown} of {rounds} of {season.name} is revealed."


def _budget_warning(session: Session, ladder: Ladder, season: models.Season) -> str:
    """Empty unless the budget is too small to settle an order among the entries that it has now."""
    count = len(entered_versions(session, season))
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
