"""`cardarena review`."""

from pathlib import Path
from typing import Annotated

import typer

from cardarena.cli import options as shared
from cardarena.cli.output import print_report
from cardarena.errors import BadInput


def review(
    game_name: shared.GameName,
    bot: Annotated[
        str, typer.Argument(metavar="BOT", help=f"{shared.BOT_HELP} With --from, a player's name.")
    ],
    sources: Annotated[
        list[Path] | None,
        typer.Option(
            "--from",
            metavar="PATH",
            help="Read tables, and play none: a replay, a folder of them, or a ladder's history.",
            allow_dash=True,
        ),
    ] = None,
    tables: Annotated[
        int | None, typer.Option(min=1, max=100_000, help="Default: enough for thousands of moves.")
    ] = None,
    against: shared.Against = None,
    top: Annotated[int, typer.Option(min=0, max=100, help="The most mistakes to list.")] = 5,
    seats: shared.Seats = None,
    seed: shared.Seed = None,
    options: shared.GameOptions = None,
    replays: Annotated[
        Path, typer.Option(metavar="DIR", help="Where to save the tables that are listed.")
    ] = Path(".cardarena", "review"),
    jobs: shared.Jobs = None,
    bank: shared.Bank = None,
    increment: shared.Increment = None,
    table_clock: shared.TableClock = None,
    as_json: shared.AsJson = False,
) -> None:
    """Have the house's search judge a bot's decisions, and sum its mistakes into habits."""
    from cardarena.workbench.review.report import review_of
    from cardarena.workbench.review.to_review import play_tables, read_tables
    from cardarena.workbench.setup import Clocks

    seed, clocks = shared.chosen_seed(seed), Clocks(bank, increment, table_clock)
    if not sources:
        game = shared.chosen_game(game_name, seats, options)
        played, conduct = play_tables(game, bot, against, tables, seed, jobs, clocks)
    elif options or any(each is not None for each in (against, seats, *clocks)):
        raise BadInput("--from plays nothing, so it takes no --against, --seats, --option or clock")
    else:
        played, conduct = read_tables(game_name, bot, sources, tables), []
        game = played[0].replay.game
    print_report(
        lambda: review_of(game, bot, played, conduct, seed, top, replays, jobs), as_json=as_json
    )
