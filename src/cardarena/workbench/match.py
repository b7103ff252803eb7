"""A match: the same bots at every table."""

import math
import os
import time
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import tee
from pathlib import Path
from typing import Any, TypeVar

from cardarena.kit.game import RankBy
from cardarena.match.driver import Outcome
from cardarena.match.replay import Replay
from cardarena.match.table import is_zero_sum
from cardarena.ranking.scale import NO_WIDTH, at_a_table, unit_name, with_interval
from cardarena.sdk.bot.source import BotSource
from cardarena.sdk.process.jobs import OnProgress, core_count
from cardarena.text import brief_time, counted, one_line
from cardarena.workbench.given import GivenBots, GivenGame, game_for, kind_of
from cardarena.workbench.keeping import RunFolder, Stage
from cardarena.workbench.legs import Assignment, play_locally, unwatched
from cardarena.workbench.planner import Planner
from cardarena.workbench.saving import ReplayFolder
from cardarena.workbench.setup import Clocks, Run, Setup, check_count, named, set_up
from cardarena.workbench.showing import Block, Report, Table, progress_bar, remarks_on
from cardarena.workbench.tally import BotReport, Conduct, Tally

_DEALS_A_LEG = range(8, 251)
_LEGS_WANTED = 12
ReportT = TypeVar("ReportT", bound=Report)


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
    capped_at: float | None
    """The most that one rival counts for in a rating, either way."""
    zero_sum: bool
    """Whether scores rank them, there are two seats, and each wins what the other loses."""
    score_unit: str
    """Of each bot's `mean_score`."""
    bots: list[BotReport] = field(default_factory=list)
    """In the order given."""

    def blocks(self) -> Iterator[Block]:
        played = f"{counted(self.tables, 'table')}, {counted(self.turns, 'turn')}"
        yield f"{self.setup}: {played} in {self.seconds:.1f} s (--seed {self.seed})"
        if self.tables:
            yield from self.results()
        yield from remarks_on(self.conduct())

    def results(self) -> Iterator[Block]:
        yield self.table_of(self.bots)
        yield self.key()

    def table_of(self, bots: Sequence[BotReport]) -> Table:
        unit, corrected = unit_name(self.unit), bots[0].raw is not None
        own = f"winnings ({unit})"
        ranked = own if self._ranks_by_winnings else f"rating ({unit})"
        headings = [
            "bot",
            *(["capped rating", own] if self.capped_at else [ranked]),
            "mean place",
            "wins",
            f"raw ({unit})" if corrected else f"score ({self.score_unit})",
            "per turn",
            "faults",
        ]
        blank = ["-"] * (len(headings) - 1)
        rows = [(bot.bot, *(self._cells(bot) if bot.tables else blank)) for bot in bots]
        return Table(headings, rows, "<" + ">" * len(blank))

    def key(self) -> str:
        figure = "Winnings are" if self._ranks_by_winnings else "The rating is"
        key = f"± or brackets give the 95% interval. {figure} {self.scale}."
        if self.rank_by == "score" and any(b.high - b.low < 2 * NO_WIDTH for b in self.bots):
            key += " A figure with no interval came out the same at every deal."
        return key

    @property
    def _ranks_by_winnings(self) -> bool:
        return not self.capped_at and (self.zero_sum or "/" in self.unit)

    def _cells(self, bot: BotReport) -> Iterator[str]:
        yield with_interval(bot.rating, bot.low, bot.high)
        if self.capped_at:
            yield _mean(bot.winnings, bot.winnings_low, bot.winnings_high)
        yield with_interval(bot.mean_place, bot.place_low, bot.place_high, ".2f")
        yield with_interval(bot.win_rate, bot.win_low, bot.win_high, ".1%")
        yield _mean(bot.raw, bot.raw_low, bot.raw_high) or f"{bot.mean_score:z,.1f}"
        yield brief_time(bot.seconds_per_turn)
        yield str(bot.faults)

    def conduct(self) -> Sequence[Conduct]:
        return self.bots


Visit = tuple[tuple[int, ...], int, int]
"""A lineup, its tables, and the most deals in one of its legs."""
Visits = Callable[[Stage, Planner], Iterable[Visit]]
Folder = str | os.PathLike[str] | None


def _planned(setup: Setup, visits: Visits) -> Iterator[tuple[tuple[int, ...], Assignment]]:
    """Each stage is planned as a whole run, less the tables that each lineup has already had."""
    first, had, seats = 0, Counter[tuple[int, ...]](), setup.planner.game.seats
    for stage in setup.stages:
        planner, credit = replace(setup.planner, most_at_once=stage.most_at_once), had.copy()
        for lineup, wanted, deals in visits(stage, planner):
            tables = max(0, wanted - credit[lineup])
            credit[lineup] -= wanted - tables
            had[lineup] += tables
            bots = [setup.bots[at] for at in lineup]
            for leg in planner.rotated(bots, range(first, first + tables), deals):
                yield lineup, leg
            first += math.ceil(tables / seats) * seats


def play_match(
    planner: Planner,
    bots: Sequence[BotSource],
    tables: int,
    *,
    jobs: int | None = None,
    on_tables: OnProgress = unwatched,
) -> Generator[Outcome, None, None]:
    """Each leg's outcome."""
    assignments = planner.rotated(bots, range(tables), _deals_a_leg(planner, tables))
    yield from play_locally(assignments, bots, jobs or core_count(), on_tables)


def _deals_a_leg(planner: Planner, tables: int) -> int:
    deals = math.ceil(tables / planner.game.seats)
    wanted = math.ceil(deals * planner.game.seats / _LEGS_WANTED)
    return min(max(wanted, _DEALS_A_LEG[0]), _DEALS_A_LEG[-1], deals)


def run_match(
    game: GivenGame,
    bots: GivenBots,
    *,
    tables: int = 300,
    seed: int | None = None,
    options: Mapping[str, object] | None = None,
    rank_by: RankBy | None = None,
    replays: Folder = None,
    out: Folder = None,
    jobs: int | None = None,
    bank: float | None = None,
    increment: float | None = None,
    table_clock: float | None = None,
    debug: bool = False,
    progress: bool = True,
) -> MatchReport:
    """`cardarena match`: each bot takes one seat. Ctrl-C raises `Interrupted`."""
    check_count("tables", tables)
    given = named(bots)
    # A game of one seat takes any number of bots.
    rules = game_for(game, 1 if kind_of(game).seat_range[-1] == 1 else len(given), options)
    tally = Tally(rules, [label for label, _ in given], rank_by)
    lineup, clocks = tuple(range(len(given))), Clocks(bank, increment, table_clock)
    folder = None if out is None else RunFolder(Path(out), "match", rank_by=tally.rank_by)
    run = Run(len(given), tables, folder)

    def visits(stage: Stage, planner: Planner) -> Iterator[Visit]:
        yield lineup, stage.tables, _deals_a_leg(planner, stage.tables)

    with set_up(rules, given, seed, jobs, clocks, run, debug or None) as setup:
        return finished(MatchReport(**summary_of(visits, setup, tally, replays, progress)), setup)


def finished(report: ReportT, setup: Setup) -> ReportT:
    if setup.folder:
        from cardarena.workbench.publishing import publish  # Late: it loads the templates.

        publish(setup.folder, setup, report)
    return report.unless_interrupted()


def summary_of(
    visits: Visits, setup: Setup, tally: Tally, replays: Folder, progress: bool
) -> dict[str, Any]:
    """The fields of a MatchReport, once each lineup has played its leg."""
    tables, (to_play, to_count) = setup.stages[-1].tables, tee(_planned(setup, visits))
    folder = None if replays is None else ReplayFolder(replays, setup.seed, tables)
    game, began, interrupted = setup.planner.game, time.monotonic(), False
    play = partial(play_locally, (leg for _, leg in to_play), setup.bots, setup.jobs)
    bar = progress_bar(tables, show=progress and not setup.debug)
    try:
        with bar as advance, closing(play(advance, setup.debug)) as outcomes:
            for outcome, (lineup, _) in zip(outcomes, to_count, strict=False):
                tally.add(outcome, lineup)
                if folder:
                    names = [setup.bots[at].label for at in lineup]
                    for table in outcome.tables:
                        folder.save(Replay.of(game, table, names), table.plan.table)
    except KeyboardInterrupt:
        interrupted = True
    seconds, bots = time.monotonic() - began, tally.reports()
    zero_sum = tally.rank_by == "score" and is_zero_sum(game)
    if tally.rank_by == "score":
        scale = f"the mean {at_a_table(tally.unit)}{', negated' * game.low_score_wins}"
        scale += " with the luck of the cards taken out (raw leaves it in)" * tally.corrected
        if tally.widest_mean is not None:
            scale += f", capped at ±{tally.widest_mean:g} against each rival (winnings are not)"
        if any(bot.faults for bot in bots):
            worst = round((game.forfeit_score or 0) / game.ranked_scale, 4)
            scale += f", a forfeit counting as {worst:.10g} at best"
            scale += " (its rival wins as much, and two forfeits tie)" * zero_sum
    else:
        fixed = "the bots' mean" if tally.anchor is None else one_line(bots[tally.anchor].bot)
        scale = f"in Elo, with {fixed} at 1500"
    return {
        "game": game.name,
        "tables": tally.tables,
        "seed": setup.seed,
        "interrupted": interrupted,
        "setup": str(game),
        "void_tables": tally.void_tables,
        "abandoned_tables": sum(bot.abandoned for bot in bots),
        "turns": sum(bot.turns for bot in bots),
        "seconds": seconds,
        "rank_by": tally.rank_by,
        "unit": tally.unit,
        "scale": scale,
        "capped_at": tally.widest_mean,
        "zero_sum": zero_sum,
        "score_unit": game.unit,
        "bots": bots,
    }


def _mean(value: float | None, low: float | None, high: float | None) -> str:
    return "" if value is None or low is None or high is None else with_interval(value, low, high)
