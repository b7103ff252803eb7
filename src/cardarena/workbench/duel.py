"""A duel: whether one bot is better than another, from as few tables as that takes."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from cardarena.errors import BadInput
from cardarena.kit.game import RankBy
from cardarena.match.table import is_zero_sum, possible_scores
from cardarena.ranking.scale import ELO, Bounds, at_a_table, gain_in_words
from cardarena.text import counted, one_line
from cardarena.workbench.duel_play import Duel
from cardarena.workbench.sequential import Verdict
from cardarena.workbench.setup import (
    Clocks,
    GivenBot,
    GivenGame,
    check_count,
    game_for,
    measure_for,
    named,
    set_up,
)
from cardarena.workbench.showing import Block, Report, progress_bar, remarks_on
from cardarena.workbench.tally import Conduct

_CONCLUSIONS = {
    "better": "{new} is better than {old}.",
    "not better": "{new} is not better than {old}: any gain is under {gain:g} {unit}.",
    "undecided": "Undecided between {new} and {old}{advice}.",
}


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
        cut_short = self.interrupted or any(each.abandoned for each in self.bots)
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
    jobs: int | None = None,
    bank: float | None = None,
    increment: float | None = None,
    table_clock: float | None = None,
    progress: bool = True,
) -> DuelReport:
    """`cardarena duel`. Ctrl-C raises `Interrupted`."""
    check_count("max_tables", max_tables, least=2)
    rules = game_for(game, seats, options)
    measure = measure_for(rules, rank_by)
    if gain is not None and measure == "score" and not 1e-9 < gain < 1e12:
        raise BadInput(f"--gain must be a number of {rules.ranked_unit} above 0")
    if gain is not None and measure == "place" and not 1 <= gain <= 400:
        raise BadInput("--gain must be a number of Elo from 1 to 400")
    with (
        set_up(rules, named([new, old]), seed, jobs, Clocks(bank, increment, table_clock)) as setup,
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
    return DuelReport(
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
    ).unless_interrupted()
