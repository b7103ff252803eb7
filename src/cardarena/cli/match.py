"""`cardarena match`."""

from typing import Annotated

import typer

from cardarena.cli import options as shared
from cardarena.cli.output import print_report


def match(
    game_name: shared.GameName,
    bots: Annotated[list[str], typer.Argument(metavar="BOT...", help=shared.BOT_HELP)],
    tables: Annotated[
        int, typer.Option(min=1, max=shared.MAX_TABLES, help="How many to play.")
    ] = 300,
    seed: shared.Seed = None,
    options: shared.GameOptions = None,
    rank_by: shared.RankedBy = None,
    replays: shared.ReplaysFolder = None,
    jobs: shared.Jobs = None,
    bank: shared.Bank = None,
    increment: shared.Increment = None,
    table_clock: shared.TableClock = None,
    debug: Annotated[
        bool, typer.Option("--debug", help="One job and no clock. On if a bot has a breakpoint.")
    ] = False,
    as_json: shared.AsJson = False,
) -> None:
    """Play bots against each other on this machine, one seat each."""
    from cardarena.workbench import run_match

    print_report(
        lambda: run_match(
            game_name,
            bots,
            tables=tables,
            seed=seed,
            options=shared.chosen_options(options),
            rank_by=rank_by,
            replays=replays,
            jobs=jobs,
            bank=bank,
            increment=increment,
            table_clock=table_clock,
            debug=debug,
        ),
        as_json=as_json,
    )
