"""`cardarena tournament`."""

from typing import Annotated

import typer

from cardarena.cli import options as shared


def tournament(
    game: shared.GameName,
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
    given = dict(locals())
    from cardarena.workbench import run_tournament

    shared.run_and_print(run_tournament, **given)
