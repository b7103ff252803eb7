"""`cardarena admin season`."""

import sys
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from cardarena.cli.output import print_table
from cardarena.errors import BadInput
from cardarena.ranking.scale import unit_name, with_interval, with_unit
from cardarena.text import one_line
from cardarena_services.admin.access import LadderName, Yes, database_of, do, do_foreseen, written
from cardarena_services.features.ladders.lookup import ladder_named
from cardarena_services.features.organising import seasons
from cardarena_services.features.seasons.export import export_season, marks_csv, unclaimed_warning
from cardarena_services.features.seasons.lifecycle import season_named, seasons_of
from cardarena_services.features.seasons.results import season_result
from cardarena_services.features.seasons.shapes import SeasonResult

app = typer.Typer(
    help="Run seasons and their knockouts, and export the results.", no_args_is_help=True
)

_MOST_TABLES = 10**9
SeasonName = Annotated[str, typer.Argument(metavar="SEASON")]
Time = Annotated[str, typer.Argument(help="As 2027-03-01T18:00+01:00.")]
Tables = Annotated[int, typer.Argument(min=1, max=_MOST_TABLES)]
Allowed = Annotated[bool, typer.Option("--allow/--withhold")]
ZipToWrite = Annotated[Path, typer.Argument(help="The zip to write; - for standard output.")]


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
    house_code: Annotated[
        bool, typer.Option("--house-code", help="Let submitted bots import the house bots.")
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
    closes_at = None if closes is None else seasons.future_time(closes, "--closes")
    opening = partial(seasons.open_season, connected=connected, house_code=house_code)
    do(context, opening, ladder, name, closes_at, budget, patience_minutes=patience)


@app.command()
def deadline(context: typer.Context, ladder: LadderName, time: Time) -> None:
    """Move the time at which the open season's entries freeze."""
    do(context, seasons.move_deadline, ladder, seasons.future_time(time, "TIME"))


@app.command()
def extend(
    context: typer.Context, ladder: LadderName, owner: str, time: Time, yes: Yes = False
) -> None:
    """Give one owner a later deadline. The final waits, and the others' entries stay frozen."""
    closes_at = seasons.future_time(time, "TIME")
    do_foreseen(context, lambda own: seasons.extend(own, ladder, owner, closes_at), yes=yes)


@app.command()
def hide(
    context: typer.Context,
    ladder: LadderName,
    hours: Annotated[
        float | None, typer.Option(min=0, max=10**4, help="Before the deadline. Default: from now.")
    ] = None,
) -> None:
    """Hide the ladder's standings and results, and then the final's, until `unhide`."""
    do(context, seasons.hide, ladder, hours)


@app.command()
def house_code(context: typer.Context, ladder: LadderName, allowed: Allowed) -> None:
    """Say whether submitted bots may import the house bots in the open season."""
    do(context, seasons.set_house_code, ladder, allowed=allowed)


@app.command()
def unhide(context: typer.Context, ladder: LadderName) -> None:
    """Show the standings again."""
    do(context, seasons.unhide, ladder)


@app.command()
def budget(context: typer.Context, ladder: LadderName, tables: Tables) -> None:
    """Change the most tables that the season's final counts. Rounds already planned stay."""
    do(context, seasons.set_budget, ladder, tables)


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
    if unranked and not now:
        raise BadInput("--unranked goes with --now")
    if now:
        do(context, seasons.stop_final, ladder, even_unranked=unranked)
    else:
        do(context, seasons.freeze, ladder)


@app.command()
def knockout(
    context: typer.Context,
    ladder: LadderName,
    name: SeasonName,
    top: Annotated[int, typer.Option(help="How many of its leaders take part.")] = 8,
    budget: Annotated[
        int, typer.Option(min=1, max=_MOST_TABLES, help="The most tables that a tie plays.")
    ] = 2000,
) -> None:
    """Play a knockout among a closed season's leaders, out of sight until `reveal`."""
    do(context, seasons.begin_knockout, ladder, name, top, budget)


@app.command()
def reveal(context: typer.Context, ladder: LadderName, name: SeasonName) -> None:
    """Show the next round of a knockout."""
    do(context, seasons.reveal, ladder, name)


@app.command()
def show(context: typer.Context, ladder: LadderName) -> None:
    """List a ladder's seasons, with their entries and final standings."""
    with database_of(context).reading() as session:
        found = ladder_named(session, ladder)
        results = [season_result(session, each) for each in seasons_of(session, found.id)]
    if not results:
        print(f"{ladder} has had no season.")
    for season in results:
        _print_season(season)


def _print_season(season: SeasonResult) -> None:
    print(f"{season.name}: {season.status}{season.ended_because and f'; {season.ended_because}'}")
    if season.scale or season.waiting_for:
        print(one_line(season.scale or season.waiting_for, 1000))
    for circle in season.circles:
        names = (f"{each.owner}/{each.bot}" for each in [*circle, circle[0]])
        print(f"A circle: {' beats '.join(names)}.")
    unit, capped = unit_name(season.unit), bool(season.capped_at)
    rows = [
        (
            str(row.rank or "-"),
            f"{row.owner}/{row.bot} v{row.version}",
            ""
            if row.rating is None or row.low is None or row.high is None
            else with_interval(row.rating, row.low, row.high),
            *["" if row.winnings is None else with_unit(row.winnings)] * capped,
            f"{row.tables + row.tables_uncounted:,}",
            f"{row.tie_break_tables:,}",
            f"unranked: {row.unranked_because}"
            if row.unranked_because
            else row.sanction or "too close to the next to call" * row.level_with_next,
        )
        for row in season.rows
    ]
    if rows:
        rated = ["capped rating", f"winnings ({unit})"] if capped else [f"rating ({unit})"]
        headings = "rank", "entry", *rated, "tables", "tie-breaks", ""
        print_table(headings, rows, f"><{'>' * len(rated)}>><")


@app.command()
def export(context: typer.Context, ladder: LadderName, name: SeasonName, file: ZipToWrite) -> None:
    """Write a closed season's standings.csv, and each hosted entry's code, as one zip."""
    database = database_of(context)
    with database.reading() as session:
        season = season_named(session, ladder_named(session, ladder), name)
    with written(file) as out:
        export_season(database, season, out)


@app.command()
def marks(context: typer.Context, ladder: LadderName, name: SeasonName) -> None:
    """Print a CSV with each invited person's team, entry and result in a closed season."""
    with database_of(context).reading() as session:
        season = season_named(session, ladder_named(session, ladder), name)
        print(marks_csv(session, season), end="")
        if warning := unclaimed_warning(session, season):
            print(f"Warning: {warning}.", file=sys.stderr)
