"""`cardarena tune`."""

from typing import Annotated

import typer

from cardarena.cli import options as shared


def tune(
    game: shared.GameName,
    bot: Annotated[str, typer.Argument(metavar="BOT", help=shared.BOT_HELP)],
    params: Annotated[
        list[str],
        typer.Option("--param", metavar="NAME=LOW:HIGH", help="What to search. May be repeated."),
    ],
    tables: Annotated[
        int, typer.Option(min=100, max=1_000_000, help="In all. A quarter confirm the winner.")
    ] = 8000,
    against: shared.Against = None,
    seats: shared.Seats = None,
    seed: shared.Seed = None,
    options: shared.GameOptions = None,
    rank_by: shared.RankedBy = None,
    jobs: shared.Jobs = None,
    bank: shared.Bank = None,
    increment: shared.Increment = None,
    table_clock: shared.TableClock = None,
    as_json: shared.AsJson = False,
) -> None:
    """Search for a bot's best parameters. After Ctrl-C, the same command goes on."""
    given = dict(locals())
    from cardarena.workbench.tune.report import run_tune

    shared.run_and_print(run_tune, **given)
