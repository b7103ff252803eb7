"""`cardarena admin season`."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer

from cardarena.cli.output import print_table
from cardarena.errors import BadInput
from cardarena_services.admin.access import LadderName, database_of, transaction, written

app = typer.Typer(help="Open, close, show and export seasons.", no_args_is_help=True)

SeasonName = Annotated[str, typer.Argument(metavar="SEASON")]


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
        int, typer.Option(min=1, max=10**9, help="The most tables that its final may play.")
    ] = 100_000,
    connected: Annotated[
        bool, typer.Option("--connected", help="Admit connected bots as well as hosted ones.")
    ] = False,
) -> None:
    """Open a season on a ladder."""
    from cardarena_services.features.ladders.lookup import open_ladder
    from cardarena_services.features.seasons import lifecycle

    closes_at = None if closes is None else _future_time(closes)
    with transaction(context) as session:
        lifecycle.open_season(
            session,
            open_ladder(session, ladder),
            name,
            closes_at=closes_at,
            table_budget=budget,
            admits_connected=connected,
        )
    print(f"Season {name} is open until {closes_at or 'you close it'}.")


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
def close(
    context: typer.Context,
    ladder: LadderName,
    now: Annotated[
        bool, typer.Option("--now", help="End a final that is under way, on the games so far.")
    ] = False,
) -> None:
    """Freeze the entries and start the final. The season closes when that is decided."""
    from cardarena_services.features.ladders.lookup import ladder_named
    from cardarena_services.features.seasons.lifecycle import close_season

    with transaction(context) as session:
        season = close_season(session, ladder_named(session, ladder), end_final=now)
    if now:
        print(f"Season {season.name} closes as soon as its open matches end.")
    else:
        print(f"Season {season.name}'s final begins once any trials under way have ended.")


@app.command()
def show(context: typer.Context, ladder: LadderName) -> None:
    """List a ladder's seasons, with their entries and final standings."""
    from cardarena.ranking.scale import Z_95
    from cardarena_services.features.ladders.lookup import ladder_named
    from cardarena_services.features.seasons import lifecycle
    from cardarena_services.features.seasons.models import SeasonStatus

    with transaction(context) as session:
        found = lifecycle.seasons_of(session, ladder_named(session, ladder).id)
        standings = [(season, lifecycle.final_standings(session, season)) for season in found]
    if not standings:
        print(f"{ladder} has had no season.")
    for season, entries in standings:
        ending = "; the order is settled" if season.order_settled else "; its budget was spent"
        print(f"{season.name}: {season.status}{ending * (season.status == SeasonStatus.CLOSED)}")
        rows = [
            (
                str(entry.rank or "-"),
                f"{owner.name}/{bot.name} v{version.number}",
                f"{entry.rating:.0f} ± {Z_95 * (entry.deviation or 0):.0f}" if entry.rank else "",
                f"{entry.tables:,}" if entry.rank else "",
            )
            for entry, version, bot, owner in entries
        ]
        if rows:
            print_table(("rank", "entry", "rating", "tables"), rows, "><>>")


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
