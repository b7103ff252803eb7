"""`cardarena tournament`."""

from typing import Annotated

import typer

from cardarena.cli import options as shared
from cardarena.cli.output import print_report


def tournament(
    game_name: shared.GameName,
    bots: Annotated[list[str], typer.Argument(metavar="BOT...", help=shared.BOT_HELP)],
    tables: Annotated[
        int | None,
        typer.Option(min=1, max=shared.MAX_TABLES, help="In all. Default: about 300 for each bot."),
    ] = None,
    seats: shared.Seats = None,
    seed: shared.Seed = None,
    options: shared.GameOptions = None,
    rank_by: shared.RankedBy = None,
    replays: shared.ReplaysFolder = None,
    jobs: shared.Jobs = None,
    bank: shared.Bank = None,
    increment: shared.Increment = None,
    table_clock: shared.TableClock = None,
    as_json: shared.AsJson = False,
) -> None:
    """Rate any number of bots in a balanced round robin on this machine."""
    from cardarena.workbench import run_tournament

    print_report(
        lambda: run_tournament(
            game_name,
            bots,
            tables=tables,
            seats=seats,
            seed=seed,
            options=shared.chosen_options(options),
            rank_by=rank_by,
            replays=replays,
            jobs=jobs,
            bank=bank,
            increment=increment,
            table_clock=table_clock,
        ),
        as_json=as_json,
    )
