"""`cardarena match`, `duel`, `tournament` and `tune`: each prints a report of the workbench."""

from collections.abc import Callable
from typing import Annotated, Any

import typer

import cardarena
from cardarena.cli import options as shared
from cardarena.cli.output import print_report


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
    out: shared.RunFolder = None,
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
    _report(cardarena.run_match, **locals())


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
    out: shared.RunFolder = None,
    jobs: shared.Jobs = None,
    bank: shared.Bank = None,
    increment: shared.Increment = None,
    table_clock: shared.TableClock = None,
    as_json: shared.AsJson = False,
) -> None:
    """Find out whether a change helped, playing only as many tables as that takes."""
    _report(cardarena.run_duel, **locals())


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
    out: shared.RunFolder = None,
    jobs: shared.Jobs = None,
    bank: shared.Bank = None,
    increment: shared.Increment = None,
    table_clock: shared.TableClock = None,
    as_json: shared.AsJson = False,
) -> None:
    """Rate any number of bots in a balanced round robin on this machine."""
    _report(cardarena.run_tournament, **locals())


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

    _report(run_tune, **given)


def _report(run: Callable[..., Any], options: list[str] | None, as_json: bool, **rest: Any) -> None:
    """A command's arguments are named as those of its function in the workbench."""
    print_report(lambda: run(options=shared.chosen_options(options), **rest), as_json=as_json)
