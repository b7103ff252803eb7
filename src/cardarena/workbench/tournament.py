"""A tournament: a balanced round robin of any number of bots, fitted as a ladder is."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, count, islice
from pathlib import Path
from typing import Any

from cardarena.errors import BadInput
from cardarena.house import PREFIX, anchor_of
from cardarena.kit.game import Game, RankBy
from cardarena.ranking.scale import at_a_table, decimals
from cardarena.workbench.given import GivenBots, GivenGame, game_for
from cardarena.workbench.keeping import RunFolder, Stage
from cardarena.workbench.match import Folder, MatchReport, Visit, finished, summary_of
from cardarena.workbench.planner import Planner
from cardarena.workbench.setup import Clocks, Run, check_count, named, set_up
from cardarena.workbench.showing import Block, Table
from cardarena.workbench.tally import BotReport, Conduct, Tally

TABLES_A_BOT = 300
_MOST_BOTS = 1000
_DEALS_A_VISIT = 25
"""The most that a lineup plays before the others have, so that a result so far is even too."""
_MOST_COLUMNS = 20


@dataclass(frozen=True, repr=False)
class TournamentReport(MatchReport):
    fillers: list[BotReport] = field(default_factory=list)
    """The house bot that was added to fill seats, if one was."""
    head_to_head: list[list[float | None]] = field(default_factory=list)
    """For `bots` and then `fillers`: how often the row's finished ahead of the column's, a tie
    counting half, or by score its mean lead, which with `zero_sum` is its own winnings. None where
    they did not meet."""

    def results(self) -> Iterator[Block]:
        bots = self.bots + self.fillers
        order = sorted(
            range(len(bots)), key=lambda at: -bots[at].rating if bots[at].tables else math.inf
        )
        table = self.table_of([bots[at] for at in order])
        rows = [(str(rank), *row) for rank, row in enumerate(table.rows, 1)]
        yield Table(("#", *table.headings), rows, ">" + table.align)
        yield self.key()
        by_place = self.rank_by == "place"
        widest = max((abs(cell) for row in self.head_to_head for cell in row if cell), default=0)
        rivals = order[:_MOST_COLUMNS]
        style = ".0%" if by_place else f"+z.{decimals(widest)}f"
        rows = [
            (str(rank), bots[at].bot, *(_cell(self.head_to_head[at][on], style) for on in rivals))
            for rank, at in enumerate(order, 1)
        ]
        numbers = map(str, range(1, len(rivals) + 1))
        yield Table(("#", "head to head", *numbers), rows, "><" + ">" * len(rivals))
        what = "its winnings against" if self.zero_sum else "its mean score less that of"
        what = "how often it finished ahead of" if by_place else what
        unit = "" if by_place else f", in {at_a_table(self.unit)}"
        yield f"Each row is a bot, and gives {what} the column's bot{unit}."

    def conduct(self) -> Sequence[Conduct]:
        return self.bots + self.fillers


def run_tournament(
    game: GivenGame,
    bots: GivenBots,
    *,
    tables: int | None = None,
    seats: int | None = None,
    seed: int | None = None,
    options: Mapping[str, object] | None = None,
    rank_by: RankBy | None = None,
    replays: Folder = None,
    out: Folder = None,
    jobs: int | None = None,
    bank: float | None = None,
    increment: float | None = None,
    table_clock: float | None = None,
    progress: bool = True,
) -> TournamentReport:
    """`cardarena tournament`. `tables` is the total. Ctrl-C raises `Interrupted`."""
    rules, given = game_for(game, seats, options), named(bots)
    check_count("the number of bots", len(given), least=2, most=_MOST_BOTS)
    filler, entered, measure = PREFIX + anchor_of(rules.name), [*given], rules.ranked_by(rank_by)
    folder = None if out is None else RunFolder(Path(out), "tournament", rank_by=measure)
    fewest = folder.stages[0].bots if folder and folder.stages else len(given)
    if fewest < rules.seats and filler not in (label.lower() for label, _ in given):
        entered.append((filler, filler))
    labels, clocks = [label for label, _ in entered], Clocks(bank, increment, table_clock)
    spare = next((at for at, label in enumerate(labels) if label.lower() == filler), 0)
    run = Run(len(given), _Schedule(rules, len(given), spare, tables).tables, folder)
    tally = Tally(rules, labels, rank_by, by_pair=True)

    def visits(stage: Stage, planner: Planner) -> Iterator[Visit]:
        return _Schedule(rules, stage.bots, spare, stage.tables).visits(setup.seed, planner)

    with set_up(rules, entered, seed, jobs, clocks, run) as setup:
        summary = summary_of(visits, setup, tally, replays, progress)
        summary |= {"bots": summary["bots"][: run.bots], "fillers": summary["bots"][run.bots :]}
        met = _head_to_head(tally, len(labels))
        return finished(TournamentReport(**summary, head_to_head=met), setup)


class _Schedule:
    """A lineup plays each of its deals from every seat, and no two lineups share a deal."""

    def __init__(self, game: Game[Any, Any], bots: int, filler: int, tables: int | None) -> None:
        self._game, self._bots = game, range(bots)
        self._width = bots if game.solo else game.seats
        self._spare = [filler] * (self._width - bots)
        self._lineups = max(1, math.comb(bots, self._width))
        a_round = min(self._lineups, bots) * game.seats
        if tables is None:
            wanted = TABLES_A_BOT * max(1, bots / self._width)
            whole = self._lineups * game.seats
            step = whole if whole <= 2 * wanted else a_round
            tables = math.ceil(wanted / step) * step
        check_count("tables", tables)
        if tables < a_round:
            raise BadInput(f"{bots} bots need at least {a_round} tables of {game}, in all")
        self.tables = tables

    def visits(self, seed: int, planner: Planner) -> Iterator[Visit]:
        from cardarena.ranking.schedule import balanced_round  # Late: it loads numpy.

        seats = self._game.seats
        rounds = (balanced_round(self._bots, self._width, seed, n) for n in count())
        lineups = chain.from_iterable(rounds)
        most, first = planner.leg_size(_DEALS_A_VISIT), 0
        while left := math.ceil(max(0, self.tables - first) / seats):
            deals = min(most, max(1, left // self._lineups))
            for drawn in islice(lineups, min(self._lineups, left)):
                tables = min(deals * seats, self.tables - first)
                yield tuple(sorted([*drawn, *self._spare])), tables, deals
                first += deals * seats


def _head_to_head(tally: Tally, bots: int) -> list[list[float | None]]:
    grid: list[list[float | None]] = [[None] * bots for _ in range(bots)]
    for (first, second), met in tally.pairs.items():
        grid[first][second] = result = met.value
        grid[second][first] = 1 - result if tally.rank_by == "place" else -result
    return grid


def _cell(value: float | None, style: str) -> str:
    return "-" if value is None else format(value, style)
