"""A duel: whether one bot is better than another, from as few tables as that takes.

Each deal is played twice. The bots split the seats between them, then change
sides, so the cards, the seating and each seat's random numbers all cancel out.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

from cardarena.errors import BadInput
from cardarena.kit.game import Game, RankBy
from cardarena.match.driver import Outcome
from cardarena.match.table import final_places, is_zero_sum, possible_scores
from cardarena.ranking.places import ahead
from cardarena.ranking.scale import ELO, Bounds, at_a_table, gain_in_words
from cardarena.sdk.bot.source import BotSource
from cardarena.sdk.process.jobs import OnProgress, core_count
from cardarena.text import counted, one_line
from cardarena.v1.engine_pb2 import TableResult
from cardarena.workbench.given import GivenBot, GivenGame, game_for
from cardarena.workbench.keeping import RunFolder
from cardarena.workbench.legs import Assignment, play_locally, unwatched
from cardarena.workbench.match import Folder, finished
from cardarena.workbench.planner import Planner
from cardarena.workbench.sequential import Estimate, Lead, ScoreTest, SequentialTest, Verdict
from cardarena.workbench.setup import Clocks, Run, check_count, named, set_up
from cardarena.workbench.showing import Block, Report, progress_bar, remarks_on
from cardarena.workbench.tally import Conduct, ConductTally, lead_of, scores_counted

DEALS_A_LOOK = 24
GAIN_ELO = 20
_NEW, _OLD = 0, 1
_CONCLUSIONS = {
    "better": "{new} is better than {old}.",
    "not better": "{new} is not better than {old}: any gain is under {gain:g} {unit}.",
    "undecided": "Undecided between {new} and {old}{advice}.",
}


@dataclass(frozen=True)
class DuelResult:
    verdict: Verdict
    tables: int
    estimate: Estimate
    """How much stronger the new bot is, on the ladder's scale."""
    conduct: list[Conduct]
    """The new bot's, then the old one's."""
    gain: float | None
    """That was sought. None if the duel ended before it was chosen."""
    lead: Lead | None
    """The new bot's `lead_of` the old at a table, if that decided the duel."""
    interrupted: bool


@dataclass(frozen=True)
class Duel:
    """The result follows from these fields, whatever the number of jobs."""

    planner: Planner
    new: BotSource
    old: BotSource
    gain: float | None
    """The smallest to detect: in Elo, or by score in the game's unit."""
    max_tables: int
    rank_by: RankBy | None = None

    @property
    def game(self) -> Game[Any, Any]:
        return self.planner.game

    def play(self, *, jobs: int | None = None, on_tables: OnProgress = unwatched) -> DuelResult:
        """Ctrl-C ends it with the result so far."""
        by_score = self.game.ranked_by(self.rank_by) == "score"
        gain_elo = GAIN_ELO if by_score or self.gain is None else self.gain
        places, scores, tables = SequentialTest(gain_elo), ScoreTest(self.gain), 0
        test = scores if by_score else places
        tally, interrupted = ConductTally([self.new.label, self.old.label]), False
        legs = play_locally(self._legs(), (self.new, self.old), jobs or core_count(), on_tables)
        try:
            with closing(legs):
                for pairs in self._pairs(legs, tally):
                    for pair in pairs:
                        places.add(self._share(pair))
                        if by_score:
                            scores.add(self._lead(pair))
                        tables += 2
                    if test.verdict != "undecided":
                        break
        except KeyboardInterrupt:
            interrupted = True
        gain, lead = (scores.gain, scores.estimate) if by_score else (gain_elo, None)
        conduct = tally.conduct()
        return DuelResult(test.verdict, tables, places.estimate, conduct, gain, lead, interrupted)

    def _legs(self) -> Iterator[Assignment]:
        bots, seats = (self.new, self.old), range(self.game.seats)
        lineups = [[bots[_side(each, half)] for each in seats] for half in (0, 1)]
        return self.planner.repeated("from deal", lineups, self.max_tables // 2, DEALS_A_LOOK)

    def _pairs(
        self, legs: Iterator[Outcome], tally: ConductTally
    ) -> Iterator[list[tuple[TableResult, TableResult]]]:
        """For every two legs, the deals that both finished."""
        first: dict[int, TableResult] = {}
        for number, outcome in enumerate(legs):
            tally.add(outcome, [_side(each, number % 2) for each in range(self.game.seats)])
            finished = {table.plan.table: table for table in outcome.tables}
            if number % 2:
                # In the order dealt: the order of finishing depends on the results.
                yield [(first[deal], finished[deal]) for deal in sorted(first.keys() & finished)]
            first = finished

    def _share(self, pair: tuple[TableResult, TableResult]) -> float:
        """How often the new bot finished ahead of the old on this deal, a tie counting half."""
        if self.game.solo:
            forfeited = [half for half, table in enumerate(pair) if table.forfeits]
            new, old = final_places(self.game, [table.scores[0] for table in pair], forfeited)
            return float(ahead(new, old))
        meetings = []
        for half, table in enumerate(pair):
            places: tuple[list[int], list[int]] = [], []
            for entrant, place in zip(table.plan.seating, table.places, strict=True):
                places[_side(entrant, half)].append(place)
            meetings += [ahead(new, old) for new in places[_NEW] for old in places[_OLD]]
        return fmean(meetings)

    def _lead(self, pair: tuple[TableResult, TableResult]) -> float:
        scores: tuple[list[float], list[float]] = [], []
        for half, table in enumerate(pair):
            for entrant, score in zip(
                table.plan.seating, scores_counted(self.game, table), strict=True
            ):
                scores[_side(entrant, half)].append(score)
        return lead_of(self.game, fmean(scores[_NEW]), fmean(scores[_OLD]))


def _side(entrant: int, half: int) -> int:
    """Which bot plays for this entrant in the first or second half of a pair."""
    return (entrant + half) % 2


@dataclass(frozen=True, repr=False)
class DuelReport(Report):
    setup: str
    verdict: Verdict
    elo: float
    low: float
    high: float
    """How much stronger the new bot is, with its 95% interval."""
    gain: float | None
    """That was sought, in `unit`. None if the duel ended before it was chosen."""
    rank_by: RankBy
    unit: str
    faults: dict[str, int]
    bots: list[Conduct]
    """The new one, then the old."""
    zero_sum: bool = False
    """Whether scores rank them, there are two seats, and each wins what the other loses."""
    lead: float | None = None
    lead_low: float | None = None
    lead_high: float | None = None
    """By score: how much more the new bot makes at a table than the old, or with `zero_sum` its
    own winnings, with the 95% interval.

    NaN until a deal has been played from both sides.
    """

    def blocks(self) -> Iterator[Block]:
        new, old = (one_line(each.bot) for each in self.bots)
        unit = "Elo" if self.lead is None else at_a_table(self.unit, "a table")
        cut_short = self.interrupted or any(each.abandoned or each.tokens for each in self.bots)
        advice = " so far" if cut_short else ": raise --max-tables or --gain"
        words = {"new": new, "old": old, "gain": self.gain, "unit": unit, "advice": advice}
        found = gain_in_words(self.elo, self.low, self.high, unit)
        if self.tables and not (
            self.lead is None or self.lead_low is None or self.lead_high is None
        ):
            what = "Its winnings" if self.zero_sum else "Its score less the other's"
            found = f"{what}: {gain_in_words(self.lead, self.lead_low, self.lead_high, unit)}"
        yield (
            f"{_CONCLUSIONS[self.verdict].format(**words)}\n"
            f"{found if self.tables else 'Nothing is known'} after "
            f"{counted(self.tables, 'table')} of {self.setup} (--seed {self.seed})"
        )
        yield from remarks_on(self.bots)

    def conduct(self) -> Sequence[Conduct]:
        return self.bots

    def to_json(self) -> dict[str, Any]:
        fields = super().to_json().items()
        return {key: each for key, each in fields if self.lead is not None or "lead" not in key}


def run_duel(
    game: GivenGame,
    new: GivenBot,
    old: GivenBot,
    *,
    gain: float | None = None,
    max_tables: int = 100_000,
    seats: int | None = None,
    seed: int | None = None,
    options: Mapping[str, object] | None = None,
    rank_by: RankBy | None = None,
    out: Folder = None,
    jobs: int | None = None,
    bank: float | None = None,
    increment: float | None = None,
    table_clock: float | None = None,
    progress: bool = True,
) -> DuelReport:
    """`cardarena duel`. Ctrl-C raises `Interrupted`."""
    check_count("max_tables", max_tables, least=2)
    rules = game_for(game, seats, options)
    measure = rules.ranked_by(rank_by)
    if gain is not None and measure == "score" and not 1e-9 < gain < 1e12:
        raise BadInput(f"--gain must be a number of {rules.ranked_unit} above 0")
    if gain is not None and measure == "place" and not 1 <= gain <= 400:
        raise BadInput("--gain must be a number of Elo from 1 to 400")
    folder = None if out is None else RunFolder(Path(out), "duel", rank_by=measure, gain=gain)
    clocks, run = Clocks(bank, increment, table_clock), Run(2, max_tables, folder)
    with (
        set_up(rules, named([new, old]), seed, jobs, clocks, run) as setup,
        progress_bar(None, show=progress) as advance,
    ):
        duel = Duel(setup.planner, setup.bots[0], setup.bots[1], gain, max_tables, measure)
        result = duel.play(jobs=setup.jobs, on_tables=advance)
    lead = lead_low = lead_high = None
    zero_sum = measure == "score" and is_zero_sum(rules)
    if result.lead:
        lowest, highest = own = possible_scores(rules)
        possible = own if zero_sum else Bounds(lowest - highest, highest - lowest)
        lead, (lead_low, lead_high) = result.lead.lead, possible.interval(*result.lead)
    report = DuelReport(
        game=rules.name,
        tables=result.tables,
        seed=setup.seed,
        interrupted=result.interrupted,
        setup=str(rules),
        verdict=result.verdict,
        **result.estimate._asdict(),
        gain=result.gain,
        rank_by=measure,
        unit=rules.ranked_unit if result.lead else ELO,
        faults={"new": result.conduct[0].faults, "old": result.conduct[1].faults},
        bots=result.conduct,
        zero_sum=zero_sum,
        lead=lead,
        lead_low=lead_low,
        lead_high=lead_high,
    )
    return finished(report, setup)
