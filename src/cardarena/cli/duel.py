"""`cardarena duel`."""

import math
from typing import Annotated

import typer

from cardarena.cli.options import (
    BOT_HELP,
    MAX_TABLES,
    AsJson,
    Bank,
    GameName,
    GameOptions,
    Increment,
    Jobs,
    Seed,
    chosen_clock,
    chosen_game,
    chosen_seed,
)
from cardarena.cli.output import print_faults, print_json, table_progress
from cardarena.errors import BadInput
from cardarena.kit.chance import secret_from
from cardarena.text import counted, one_line

_CONCLUSIONS = {
    "better": "{new} is better than {old}.",
    "not better": "{new} is not better than {old}: any gain is under {gain:g} Elo.",
    "undecided": "Undecided between {new} and {old}: raise --max-tables or --gain.",
}


def duel(
    game_name: GameName,
    new: Annotated[str, typer.Argument(metavar="NEW", help=BOT_HELP)],
    old: Annotated[str, typer.Argument(metavar="OLD", help="The bot to beat.")],
    gain: Annotated[
        float, typer.Option(min=1, max=400, help="The smallest gain to detect, in Elo.")
    ] = 20,
    max_tables: Annotated[
        int, typer.Option(min=2, max=MAX_TABLES, help="Give up after this many.")
    ] = 100_000,
    seats: Annotated[int | None, typer.Option(help="Default: as on the game's ladder.")] = None,
    seed: Seed = None,
    options: GameOptions = None,
    jobs: Jobs = None,
    bank: Bank = None,
    increment: Increment = None,
    as_json: AsJson = False,
) -> None:
    """Find out whether a change helped, playing only as many tables as that takes."""
    from cardarena.sdk.duel import Duel
    from cardarena.sdk.source import find_bot

    if math.isnan(gain):
        raise BadInput("--gain must be a number")
    game = chosen_game(game_name, seats, options)
    seed, clock = chosen_seed(seed), chosen_clock(bank, increment)
    contest = Duel(game, find_bot(new), find_bot(old), gain, max_tables, secret_from(seed), clock)
    with table_progress(None, show=True) as advance:
        result = contest.play(jobs=jobs, on_tables=advance)
    if as_json:
        found = {"verdict": result.verdict, "tables": result.tables, **result.estimate._asdict()}
        faults = {"new": result.faults[0].total(), "old": result.faults[1].total()}
        print_json({"game": game.name, **found, "gain": gain, "seed": seed, "faults": faults})
    else:
        elo, low, high = result.estimate
        print(_CONCLUSIONS[result.verdict].format(new=one_line(new), old=one_line(old), gain=gain))
        print(
            f"{elo:+.0f} Elo (95% interval {low:+.0f} to {high:+.0f}) "
            f"after {counted(result.tables, 'table')} of {game} (--seed {seed})"
        )
    for bot, reasons in zip((new, old), result.faults, strict=True):
        print_faults(bot, dict(reasons.most_common(5)))
