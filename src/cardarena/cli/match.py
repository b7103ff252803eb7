"""`cardarena match`."""

import re
import sys
import time
from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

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
from cardarena.cli.output import print_faults, print_json, print_table, table_progress
from cardarena.errors import BadInput, CardarenaError
from cardarena.games import game_type
from cardarena.kit.chance import secret_from
from cardarena.ranking.scale import with_margin
from cardarena.text import brief_time, counted

if TYPE_CHECKING:
    from cardarena.match.replay import Replay
    from cardarena.sdk.report import BotReport


def match(
    game_name: GameName,
    bots: Annotated[list[str], typer.Argument(metavar="BOT...", help=BOT_HELP)],
    tables: Annotated[int, typer.Option(min=1, max=MAX_TABLES, help="How many to play.")] = 300,
    seed: Seed = None,
    options: GameOptions = None,
    rank_by: RankedBy = None,
    replays: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Save each table's replay here.")
    ] = None,
    jobs: Jobs = None,
    bank: Bank = None,
    increment: Increment = None,
    debug: Annotated[
        bool, typer.Option("--debug", help="One job and no clock. On if a bot has a breakpoint.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Play bots against each other on this machine, one seat each."""
    from cardarena.match.replay import Replay
    from cardarena.sdk.contents import has_breakpoint
    from cardarena.sdk.local import LocalMatch
    from cardarena.sdk.report import Tally
    from cardarena.sdk.source import find_bot

    # A game of one seat takes any number of bots.
    solo = game_type(game_name).seat_range[-1] == 1
    game = chosen_game(game_name, 1 if solo else len(bots), options)
    tally = Tally(game, bots, rank_by)
    sources = [find_bot(bot) for bot in bots]
    seed, clock = chosen_seed(seed), chosen_clock(bank, increment)
    if not debug and any(map(has_breakpoint, sources)):
        print("A bot has a breakpoint, so there is one job and no clock.", file=sys.stderr)
        debug = True
    if replays is not None:
        _make_folder(replays)
    local = LocalMatch(game, sources, tables, secret_from(seed), None if debug else clock)
    began = time.monotonic()
    with (
        table_progress(tables, show=not debug) as advance,
        closing(local.play(jobs=jobs, debug=debug, on_tables=advance)) as outcomes,
    ):
        for outcome in outcomes:
            tally.add(outcome)
            if replays is not None:
                for table in outcome.tables:
                    name = f"{game.name}-{seed}-{table.plan.table:0{len(str(tables))}}.json"
                    _save(Replay.of(game, table, bots), replays / re.sub(r"[^\w.-]+", "-", name))
    seconds = time.monotonic() - began
    reports = tally.reports()
    if as_json:
        totals: dict[str, object] = {
            "tables": tally.tables,
            "void_tables": tally.void_tables,
            "turns": tally.turns,
            "seconds": seconds,
            "seed": seed,
        }
        totals |= {"rank_by": tally.rank_by, "unit": tally.unit}
        print_json({"game": game.name, **totals, "bots": [asdict(report) for report in reports]})
    else:
        played = f"{counted(tally.tables, 'table')}, {counted(tally.turns, 'turn')}"
        print(f"{game}: {played} in {seconds:.1f} s (--seed {seed})\n")
        _print_reports(reports)
        if tally.rank_by == "score":
            scale = f"is the mean {tally.unit} at a table{', negated' * game.low_score_wins}"
            scale += f", a forfeit counting as {game.points(game.forfeit_score or 0)} at best"
        else:
            fixed = "the bots' mean" if tally.anchor is None else bots[tally.anchor]
            scale = f"is in Elo, with {fixed} at 1500"
        print(f"\n± is the 95% interval. The rating {scale}.")
    for report in reports:
        print_faults(report.bot, report.fault_reasons)


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BadInput(f"cannot keep replays in {folder}: {error.strerror}") from None


def _save(replay: "Replay", path: Path) -> None:
    try:
        replay.save(path)
    except OSError as error:
        raise CardarenaError(f"cannot write {path}: {error.strerror}") from None


def _print_reports(reports: "list[BotReport]") -> None:
    rows = [
        (
            report.bot,
            with_margin(report.rating, report.high),
            f"{report.mean_place:.2f}{_margin(report.place_margin, '.2f')}",
            f"{report.win_rate:.1%}{_margin(report.win_margin, '.1%')}",
            f"{report.mean_score:,.1f}",
            brief_time(report.seconds_per_turn),
            str(report.faults),
        )
        for report in reports
    ]
    print_table(
        ("bot", "rating", "mean place", "wins", "score", "per turn", "faults"), rows, "<>>>>>>"
    )


def _margin(margin: float | None, style: str) -> str:
    return "" if margin is None else f" ± {margin:{style}}"
