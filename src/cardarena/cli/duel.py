"""`cardarena duel`."""

from typing import Annotated

import typer

from cardarena.cli import options as shared
from cardarena.cli.output import print_report


def duel(
    game_name: shared.GameName,
    new: Annotated[str, typer.Argument(metavar="NEW", help=shared.BOT_HELP)],
    old: Annotated[str, typer.Argument(metavar="OLD", help="The bot to beat.")],
    gain: Annotated[
        float | None,
        typer.Option(
            help="The smallest gain to detect: in Elo (default 20), or by score in the game's "
            "unit. Heads-up for chips, that is the new bot's own winnings."
        ),
    ] = None,
    max_tables: Annotated[
        int, typer.Option(min=2, max=shared.MAX_TABLES, help="Give up after this many.")
    ] = 100_000,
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
    """Find out whether a change helped, playing only as many tables as that takes."""
    from cardarena.workbench import run_duel

    print_report(
        lambda: run_duel(
            game_name,
            new,
            old,
            gain=gain,
            max_tables=max_tables,
            seats=seats,
            seed=seed,
            options=shared.chosen_options(options),
            rank_by=rank_by,
            jobs=jobs,
            bank=bank,
            increment=increment,
            table_clock=table_clock,
        ),
        as_json=as_json,
    )
