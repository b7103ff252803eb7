"""`cardarena match`."""

from typing import Annotated

import typer

from cardarena.cli import options as shared


def match(
    game: shared.GameName,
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
    given = dict(locals())
    from cardarena.workbench import run_match

    shared.run_and_print(run_match, **given)
