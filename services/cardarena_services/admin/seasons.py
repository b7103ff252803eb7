"""`cardarena admin season`."""

import sys
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cardarena.cli.output import print_table
from cardarena.errors import BadInput
from cardarena.text import counted, one_line
from cardarena_services.admin.access import LadderName, database_of, transaction, written

if TYPE_CHECKING:
    from cardarena_services.features.seasons.shapes import SeasonResult

app = typer.Typer(help="Open, close, show and export seasons.", no_args_is_help=True)

SeasonName = Annotated[str, typer.Argument(metavar="SEASON")]
_MOST_TABLES = 10**9


@app.command("open")
def open_season(
    context: typer.Context,
    ladder: LadderName,
    name: SeasonName,
    closes: Annotated[
        str | None,
        typer.Option(metavar="TIME", help="When entries freeze, as 2027-03-01T18:00+01:00."),
    ] = None,
    budget: Annotated[
        int, typer.Option(min=1, max=_MOST_TABLES, help="The most tables that its final counts.")
    ] = 100_000,
    connected: Annotated[
        bool, typer.Option("--connected", help="Admit connected bots as well as hosted ones.")
    ] = False,
    patience: Annotated[
        int,
        typer.Option(
            min=0,
            max=10**6,
            metavar="MINUTES",
            help="How long the final waits for one that is away.",
        ),
    ] = 15,
) -> None:
    """Open a season on a ladder."""
    from cardarena_services.features.ladders.lookup import open_ladder
    from cardarena_services.features.seasons import lifecycle

    closes_at = None if closes is None else _future_time(closes)
    with transaction(context) as session:
        found = open_ladder(session, ladder)
        season = lifecycle.open_season(
            session,
            found,
            name,
            closes_at=closes_at,
            table_budget=budget,
            admits_connected=connected,
            patience_minutes=patience,
        )
        warning = lifecycle.budget_warning(session, found, season)
    print(f"Season {name} is open until {closes_at or 'you close it'}.")
    _warn(warning)


def _warn(warning: str) -> None:
    if warning:
        print(f"Warning: {warning}.", file=sys.stderr)


def _future_time(text: str) -> datetime:
    try:
        time = datetime.fromisoformat(text.strip().upper())
    except ValueError:
        raise BadInput(f"--closes takes a time like 2027-03-01T18:00+01:00, not {text!r}") from None
    if time.tzinfo is None:
        raise BadInput(f"--closes needs a time zone: end {text!r} with Z, or an offset like +01:00")
    if time <= datetime.now(time.tzinfo):
        raise BadInput(f"--closes is in the past: {time}")
    if time.year > datetime.now(UTC).year + 100:
        raise BadInput(f"--closes is over a century away: {time}")
    return time


@app.command()
def budget(
    context: typer.Context,
    ladder: LadderName,
    tables: Annotated[int, typer.Argument(min=1, max=_MOST_TABLES)],
) -> None:
    """Change the most tables that the season's final counts. Rounds already planned stay."""
    from cardarena_services.features.ladders.lookup import ladder_named
    from cardarena_services.features.seasons import lifecycle

    with transaction(context) as session:
        found = ladder_named(session, ladder)
        season = lifecycle.season_to_change(session, found)
        season.table_budget = tables
        warning = lifecycle.budget_warning(session, found, season)
    print(f"Season {season.name}'s final has a budget of {counted(tables, 'table')}.")
    _warn(warning)


@app.command()
def close(
    context: typer.Context,
    ladder: LadderName,
    now: Annotated[
        bool, typer.Option("--now", help="End a final that is under way, on its rounds so far.")
    ] = False,
    unranked: Annotated[
        bool, typer.Option("--unranked", help="With --now: even if that ranks nobody.")
    ] = False,
) -> None:
    """Freeze the entries and start the final. The season closes when that is decided."""
    from cardarena_services.features.ladders.lookup import ladder_named
    from cardarena_services.features.seasons import lifecycle

    if unranked and not now:
        raise BadInput("--unranked goes with --now")
    with transaction(context) as session:
        found = ladder_named(session, ladder)
        if now:
            season = lifecycle.stop_final(session, found, even_unranked=unranked)
        else:
            season = lifecycle.freeze_entries(session, found)
        warning = "" if now else lifecycle.budget_warning(session, found, season)
    if now:
        print(f"Season {season.name} closes in a moment, on the whole rounds played so far.")
    else:
        print(f"Season {season.name}'s final begins once any trials under way have ended.")
    _warn(warning)


@app.command()
def show(context: typer.Context, ladder: LadderName) -> None:
    """List a ladder's seasons, with their entries and final standings."""
    from cardarena_services.features.ladders.lookup import ladder_named
    from cardarena_services.features.seasons.lifecycle import seasons_of
    from cardarena_services.features.seasons.results import season_result

    with transaction(context) as session:
        found = ladder_named(session, ladder)
        seasons = [season_result(session, each) for each in seasons_of(session, found.id)]
    if not seasons:
        print(f"{ladder} has had no season.")
    for season in seasons:
        _print_season(season)


def _print_season(season: "SeasonResult") -> None:
    from cardarena.ranking.scale import with_margin

    print(f"{season.name}: {season.status}{season.ended_because and f'; {season.ended_because}'}")
    if season.scale or season.waiting_for:
        print(one_line(season.scale or season.waiting_for, 1000))
    for circle in season.circles:
        names = (f"{each.owner}/{each.bot}" for each in [*circle, circle[0]])
        print(f"A circle: {' beats '.join(names)}.")
    rows = [
        (
            str(row.rank or "-"),
            f"{row.owner}/{row.bot} v{row.version}",
            "" if row.rating is None or row.high is None else with_margin(row.rating, row.high),
            f"{row.tables:,}",
            f"{row.tie_break_tables:,}",
            f"unranked: {row.unranked_because}"
            if row.unranked_because
            else "too close to the next to call" * row.level_with_next,
        )
        for row in season.rows
    ]
    if rows:
        print_table(("rank", "entry", "rating", "tables", "tie-breaks", ""), rows, "><>>><")


@app.command()
def export(
    context: typer.Context,
    ladder: LadderName,
    name: SeasonName,
    file: Annotated[Path, typer.Argument(help="The zip to write; - for standard output.")],
) -> None:
    """Write a closed season's standings.csv, and each hosted entry's code, as one zip."""
    from cardarena_services.features.ladders.lookup import ladder_named
    from cardarena_services.features.seasons.export import export_season
    from cardarena_services.features.seasons.lifecycle import season_named

    database = database_of(context)
    with database.reading() as session:
        season = season_named(session, ladder_named(session, ladder), name)
    with written(file) as out:
        export_season(database, season, out)
