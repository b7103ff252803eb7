"""A match: the same bots at every table."""

import math
import os
import time
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any

from cardarena.errors import BadInput
from cardarena.kit.game import Game, RankBy
from cardarena.match.driver import Outcome
from cardarena.ranking.scale import at_a_table, with_margin
from cardarena.sdk.bot.source import BotSource
from cardarena.sdk.process.jobs import OnProgress, core_count
from cardarena.text import brief_time, counted, one_line
from cardarena.workbench.legs import all_house, local_jobs, play_legs, unwatched
from cardarena.workbench.planner import Planner
from cardarena.workbench.saving import ReplayFolder
from cardarena.workbench.setup import (
    GivenBots,
    GivenGame,
    check_count,
    game_for,
    kind_of,
    measure_for,
    named,
    set_up,
)
from cardarena.workbench.showing import Block, Report, Table, progress_bar, remarks_on
from cardarena.workbench.tally import BotReport, Conduct, Tally

_HEADINGS = ("bot", "rating", "mean place", "wins", "score", "per turn", "faults")
_DEALS_A_LEG = range(8, 251)
_LEGS_WANTED = 12


@dataclass(frozen=True, repr=False)
class MatchReport(Report):
    setup: str
    """The game with its seats and any changed options."""
    void_tables: int
    """At which the game's own code failed."""
    abandoned_tables: int
    turns: int
    seconds: float
    rank_by: RankBy
    unit: str
    scale: str
    """What the ratings measure, in words."""
    bots: list[BotReport] = field(default_factory=list)
    """In the order given."""

    def blocks(self) -> Iterator[Block]:
        played = f"{counted(self.tables, 'table')}, {counted(self.turns, 'turn')}"
        yield f"{self.setup}: {played} in {self.seconds:.1f} s (--seed {self.seed})"
        if self.tables:
            yield from self.results()
        yield from remarks_on(self.conduct())

    def results(self) -> Iterator[Block]:
        yield Table(self.headings(), list(map(row_of, self.bots)), "<>>>>>>")
        yield f"± is the 95% interval. The rating is {self.scale}."

    def headings(self) -> list[str]:
        corrected = any(bot.raw is not None for bot in self.bots)
        return ["raw" if corrected and each == "score" else each for each in _HEADINGS]

    def conduct(self) -> Sequence[Conduct]:
        return self.bots


def play_match(
    planner: Planner,
    bots: Sequence[BotSource],
    tables: int,
    *,
    jobs: int | None = None,
    debug: bool = False,
    on_tables: OnProgress = unwatched,
) -> Generator[Outcome, None, None]:
    """Each leg's outcome. `debug` uses one job and lends Python bots the terminal."""
    game, seats = planner.game, planner.game.seats
    if not game.solo and len(bots) != seats:
        raise BadInput(f"{game} needs {seats} bots, not {len(bots)}")
    deals = math.ceil(tables / seats)
    wanted = math.ceil(deals * seats / _LEGS_WANTED)
    size = planner.leg_size(min(max(wanted, _DEALS_A_LEG[0]), _DEALS_A_LEG[-1], deals))
    legs = math.ceil(deals / size) * min(seats, tables)
    assignments = planner.rotated(bots, range(tables), size)
    with local_jobs(1 if debug else min(jobs or core_count(), legs), debug=debug) as running:
        yield from play_legs(running, assignments, on_tables, anywhere=all_house(bots))


def run_match(
    game: GivenGame,
    bots: GivenBots,
    *,
    tables: int = 300,
    seed: int | None = None,
    options: Mapping[str, object] | None = None,
    rank_by: RankBy | None = None,
    replays: str | os.PathLike[str] | None = None,
    jobs: int | None = None,
    bank: float | None = None,
    increment: float | None = None,
    debug: bool = False,
    progress: bool = True,
) -> MatchReport:
    """`cardarena match`: each bot takes one seat. Ctrl-C raises `Interrupted`."""
    check_count("tables", tables)
    given = named(bots)
    # A game of one seat takes any number of bots.
    rules = game_for(game, 1 if kind_of(game).seat_range[-1] == 1 else len(given), options)
    tally = Tally(rules, [label for label, _ in given], measure_for(rules, rank_by))
    interrupted = False
    with set_up(rules, given, seed, jobs, bank, increment, debug or None) as setup:
        folder = None if replays is None else ReplayFolder(replays, setup.seed, tables)
        began = time.monotonic()
        try:
            with progress_bar(tables, show=progress and not setup.debug) as advance:
                legs = play_match(
                    setup.planner,
                    setup.bots,
                    tables,
                    jobs=setup.jobs,
                    debug=setup.debug,
                    on_tables=advance,
                )
                with closing(legs):
                    for outcome in legs:
                        tally.add(outcome)
                        if folder:
                            folder.save_all(rules, outcome, setup.labels)
        except KeyboardInterrupt:
            interrupted = True
    summary = summary_of(rules, tally, setup.seed, began)
    return MatchReport(**summary, interrupted=interrupted).unless_interrupted()


def summary_of(game: Game[Any, Any], tally: Tally, seed: int, began: float) -> dict[str, Any]:
    """The fields of a MatchReport."""
    seconds, bots = time.monotonic() - began, tally.reports()
    if tally.rank_by == "score":
        scale = f"the mean {at_a_table(tally.unit)}{', negated' * game.low_score_wins}"
        scale += " with the luck of the cards taken out (raw leaves it in)" * tally.corrected
        if tally.widest_mean is not None:
            scale += f", each pair's mean held within ±{tally.widest_mean:g}"
        worst = round((game.forfeit_score or 0) / game.ranked_scale, 4)
        scale += f", a forfeit counting as {worst:.10g} at best"
    else:
        fixed = "the bots' mean" if tally.anchor is None else one_line(bots[tally.anchor].bot)
        scale = f"in Elo, with {fixed} at 1500"
    return {
        "game": game.name,
        "tables": tally.tables,
        "seed": seed,
        "setup": str(game),
        "void_tables": tally.void_tables,
        "abandoned_tables": sum(bot.abandoned for bot in bots),
        "turns": sum(bot.turns for bot in bots),
        "seconds": seconds,
        "rank_by": tally.rank_by,
        "unit": tally.unit,
        "scale": scale,
        "bots": bots,
    }


def row_of(bot: BotReport) -> tuple[str, ...]:
    if not bot.tables:
        return (bot.bot, *["-"] * (len(_HEADINGS) - 1))
    return (
        bot.bot,
        with_margin(bot.rating, bot.high),
        f"{bot.mean_place:.2f}{_margin(bot.place_margin, '.2f')}",
        f"{bot.win_rate:.1%}{_margin(bot.win_margin, '.1%')}",
        _score(bot),
        brief_time(bot.seconds_per_turn),
        str(bot.faults),
    )


def _score(bot: BotReport) -> str:
    if bot.raw is None or bot.raw_margin is None:
        return f"{bot.mean_score if bot.raw is None else bot.raw:,.1f}"
    return with_margin(bot.raw, bot.raw + bot.raw_margin)


def _margin(margin: float | None, style: str) -> str:
    return "" if margin is None else f" ± {margin:{style}}"
