"""`cardarena admin season`."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer

from cardarena.cli.output import print_table
from cardarena.errors import BadInput, CardarenaError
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
    from cardarena_services.db.database import take_lock
    from cardarena_services.features.ladders.lookup import ladder_named
    from cardarena_services.features.seasons import lifecycle
    from cardarena_services.features.seasons.models import SeasonStatus

    with transaction(context) as session:
        take_lock(session, lifecycle.SCHEDULING_LOCK)
        season = lifecycle.unfinished_season(session, ladder_named(session, ladder).id)
        if season is None:
            raise CardarenaError(f"{ladder} has no open season: open one first")
        if now != (season.status == SeasonStatus.FINAL):
            advice = "has not begun: leave out --now" if now else "is under way: --now ends it"
            raise CardarenaError(f"the final of season {season.name} {advice}")
        if now:
            season.table_budget = 0
            said = f"Season {season.name} closes as soon as its open matches end."
        else:
            season.closes_at = min(filter(None, [season.closes_at, datetime.now(UTC)]))
            said = f"Season {season.name}'s final begins once any trials under way have ended."
    print(said)


@app.command()
def show(context: typer.Context, ladder: LadderName) -> None:
    """List a ladder's seasons, with their entries and final standings."""
    from cardarena.stats import Z_95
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
    from zipfile import ZipFile

    from cardarena.stats import Z_95
    from cardarena.text import csv_text
    from cardarena_services.features.bots.models import BotKind, Upload
    from cardarena_services.features.ladders.lookup import ladder_named
    from cardarena_services.features.seasons import lifecycle
    from cardarena_services.features.seasons.models import SeasonStatus

    database = database_of(context)
    with database.reading() as session:
        season = lifecycle.season_named(session, ladder_named(session, ladder), name)
        entries = lifecycle.final_standings(session, season)
    if season.status != SeasonStatus.CLOSED:
        raise CardarenaError(f"season {season.name} has not closed yet")
    headings = "rank owner bot version status rating margin tables beats_next code"
    with written(file) as out, ZipFile(out, "w") as bundle:
        rows = []
        for entry, version, bot, owner in entries:
            code = f"entries/{owner.name}.zip" if version.kind == BotKind.HOSTED else ""
            if code:
                with database.reading() as session:
                    bundle.writestr(code, session.get_one(Upload, version.fingerprint).archive)
            margin = entry.deviation and Z_95 * entry.deviation
            who = owner.name, bot.name, version.number, version.status
            rows.append(
                (entry.rank, *who, entry.rating, margin, entry.tables, entry.beats_next, code)
            )
        bundle.writestr("standings.csv", csv_text(headings.split(), rows))
