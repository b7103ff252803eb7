"""`cardarena duel`."""

from typing import Annotated

import typer

from cardarena.cli import options as shared


def duel(
    game: shared.GameName,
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
    given = dict(locals())
    from cardarena.workbench import run_duel

    shared.run_and_print(run_duel, **given)
