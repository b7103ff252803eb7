"""`cardarena duel`."""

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
    RankedBy,
    Seed,
    chosen_clock,
    chosen_game,
    chosen_seed,
)
from cardarena.cli.output import print_faults, print_json, table_progress
from cardarena.errors import BadInput
from cardarena.kit.chance import secret_from
from cardarena.ranking.scale import ELO, decimals
from cardarena.text import counted, one_line

_CONCLUSIONS = {
    "better": "{new} is better than {old}.",
    "not better": "{new} is not better than {old}: any gain is under {gain:g} {unit}.",
    "undecided": "Undecided between {new} and {old}: raise --max-tables or --gain.",
}


def duel(
    game_name: GameName,
    new: Annotated[str, typer.Argument(metavar="NEW", help=BOT_HELP)],
    old: Annotated[str, typer.Argument(metavar="OLD", help="The bot to beat.")],
    gain: Annotated[
        float | None,
        typer.Option(
            help="The smallest gain to detect: in Elo (default 20), or by score in the game's unit."
        ),
    ] = None,
    max_tables: Annotated[
        int, typer.Option(min=2, max=MAX_TABLES, help="Give up after this many.")
    ] = 100_000,
    seats: Annotated[int | None, typer.Option(help="Default: as on the game's ladder.")] = None,
    seed: Seed = None,
    options: GameOptions = None,
    rank_by: RankedBy = None,
    jobs: Jobs = None,
    bank: Bank = None,
    increment: Increment = None,
    as_json: AsJson = False,
) -> None:
    """Find out whether a change helped, playing only as many tables as that takes."""
    from cardarena.sdk.duel import Duel
    from cardarena.sdk.source import find_bot

    game = chosen_game(game_name, seats, options)
    measure = game.ranked_by(rank_by)
    if gain is not None and measure == "score" and not 1e-9 < gain < 1e12:
        raise BadInput(f"--gain must be a number of {game.unit} above 0")
    if gain is not None and measure == "place" and not 1 <= gain <= 400:
        raise BadInput("--gain must be a number of Elo from 1 to 400")
    seed, clock = chosen_seed(seed), chosen_clock(bank, increment)
    bots = find_bot(new), find_bot(old)
    contest = Duel(game, *bots, gain, max_tables, secret_from(seed), clock, measure)
    with table_progress(None, show=True) as advance:
        result = contest.play(jobs=jobs, on_tables=advance)
    if as_json:
        found = {"verdict": result.verdict, "tables": result.tables, **result.estimate._asdict()}
        found |= {
            "gain": result.gain,
            "rank_by": measure,
            "unit": game.unit if result.lead else ELO,
        }
        if result.lead:
            found |= zip(("lead", "lead_low", "lead_high"), result.lead, strict=True)
        faults = {"new": result.faults[0].total(), "old": result.faults[1].total()}
        print_json({"game": game.name, **found, "seed": seed, "faults": faults})
    else:
        unit = f"{game.unit} a table" if result.lead else "Elo"
        names = {"new": one_line(new), "old": one_line(old)}
        print(_CONCLUSIONS[result.verdict].format(**names, gain=result.gain, unit=unit))
        mean, low, high = result.lead or result.estimate
        style = f"+.{decimals(mean, high) if result.lead else 0}f"
        print(
            f"{mean:{style}} {unit} (95% interval {low:{style}} to {high:{style}}) "
            f"after {counted(result.tables, 'table')} of {game} (--seed {seed})"
        )
    for bot, reasons in zip((new, old), result.faults, strict=True):
        print_faults(bot, dict(reasons.most_common(5)))
