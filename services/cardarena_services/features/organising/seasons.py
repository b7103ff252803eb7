"""The organiser's actions on seasons."""

from datetime import datetime

from sqlmodel import Session

from cardarena.errors import BadInput
from cardarena.text import counted, in_utc, one_line
from cardarena_services.db.database import now
from cardarena_services.features.accounts.owners import owner_named
from cardarena_services.features.bots.house_code import set_aside_importers
from cardarena_services.features.ladders.lookup import ladder_named, open_ladder
from cardarena_services.features.organising.organiser import Done, logged
from cardarena_services.features.refusals import NotNow
from cardarena_services.features.seasons import knockout, lifecycle
from cardarena_services.features.seasons.freezing import extensions_of
from cardarena_services.features.seasons.models import PATIENCE_MINUTES, Season, SeasonStatus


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
    patience_minutes: float = PATIENCE_MINUTES,
) -> Done:
    found = open_ladder(session, ladder)
    season = lifecycle.open_season(
        session,
        found,
        name,
        closes_at=closes_at,
        table_budget=budget,
        admits_connected=connected,
        patience_minutes=patience_minutes,
    )
    text = f"Season {name} is open until {in_utc(closes_at) if closes_at else 'you close it'}."
    text += _rule_on_house_code(session, season, allowed=house_code)
    return Done(text, warning=lifecycle.budget_warning(session, found, season))


@logged
def move_deadline(session: Session, ladder: str, closes_at: datetime) -> str:
    season = lifecycle.move_deadline(session, ladder_named(session, ladder), closes_at)
    return f"Season {season.name} is open until {in_utc(closes_at)}."


@logged
def extend(session: Session, ladder: str, owner: str, closes_at: datetime) -> Done:
    found, late = ladder_named(session, ladder), owner_named(session, owner)
    begun = lifecycle.season_to_change(session, found).status == SeasonStatus.FINAL
    season = lifecycle.extend(session, found, late, closes_at)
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


def _rule_on_house_code(session: Session, season: Season, *, allowed: bool) -> str:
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
    return Done(text, warning=lifecycle.budget_warning(session, found, season))


@logged
def freeze(session: Session, ladder: str) -> Done:
    season = lifecycle.freeze_entries(session, found := ladder_named(session, ladder))
    text = f"Season {season.name}'s final begins once any trials under way have ended."
    text += " Every extension has ended." * bool(extensions_of(session, season))
    return Done(text, warning=lifecycle.budget_warning(session, found, season))


@logged
def stop_final(session: Session, ladder: str, *, even_unranked: bool) -> str:
    found = ladder_named(session, ladder)
    season = lifecycle.stop_final(session, found, even_unranked=even_unranked)
    return f"Season {season.name} closes in a moment, on the whole rounds played so far."


@logged
def hide(session: Session, ladder: str, hours: float | None) -> str:
    season = lifecycle.hide_standings(session, found := ladder_named(session, ladder), hours)
    assert season.hidden_from is not None
    since = in_utc(season.hidden_from)
    return f"The standings of {found.name} are hidden from {since}, until you show them."


@logged
def unhide(session: Session, ladder: str) -> str:
    lifecycle.show_standings(session, found := ladder_named(session, ladder))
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
