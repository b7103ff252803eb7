"""A tuning: the best values found for a bot's parameters, and what they gain."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from cardarena.games import code_digest
from cardarena.house import PREFIX, anchor_of
from cardarena.kit.game import RankBy
from cardarena.ranking.scale import ELO, at_a_table, gain_in_words, unit_name
from cardarena.sdk.bot.contents import version_of
from cardarena.text import counted, one_line
from cardarena.workbench.given import GivenGame, game_for
from cardarena.workbench.legs import local_jobs
from cardarena.workbench.setup import Clocks, check_count, named, set_up
from cardarena.workbench.showing import Block, Report, Table, progress_bar, remarks_on
from cardarena.workbench.tally import Conduct
from cardarena.workbench.tune.journal import Journal
from cardarena.workbench.tune.ranges import ranges_of
from cardarena.workbench.tune.tuner import Stalled, Tuner


@dataclass(frozen=True, repr=False)
class TuneReport(Report):
    setup: str
    best: dict[str, float]
    params: str
    """`best` and any that were fixed, as they follow the bot's `@`."""
    defaults: dict[str, float | None]
    gain: float | None
    low: float | None
    high: float | None
    """Over the defaults on fresh deals, with its 95% interval. None until some are played."""
    fresh_deals: int
    finished: bool
    rank_by: RankBy
    unit: str
    bots: list[Conduct]
    """All the candidates as one, and then the rival, since the tuning was last resumed."""

    def blocks(self) -> Iterator[Block]:
        bot, rival = (one_line(each.bot) for each in self.bots)
        played = f"{counted(self.tables, 'table')} of {self.setup} (--seed {self.seed})"
        yield f"{bot} against {rival}: {played}"
        rows = [
            (name, "?" if (was := self.defaults[name]) is None else str(was), str(value))
            for name, value in self.best.items()
        ]
        yield Table(("parameter", "was", "best" if self.finished else "best so far"), rows, "<>>")
        yield self._verdict()
        yield from remarks_on(self.bots)
        if not self.finished:
            yield "Run the same command again, in this folder, to go on."

    def conduct(self) -> Sequence[Conduct]:
        return self.bots

    def _verdict(self) -> str:
        if self.gain is None or self.low is None or self.high is None:
            return f"@{self.params} has not yet played fresh deals, so its gain is not known."
        gain = gain_in_words(self.gain, self.low, self.high, unit_name(self.unit))
        found = f"@{self.params} gains {gain} on {counted(self.fresh_deals, 'fresh deal')}."
        return found if self.low > 0 else f"{found}\nThat is no clear gain: keep the old values."


def run_tune(
    game: GivenGame,
    bot: str,
    params: Sequence[str],
    *,
    tables: int = 8000,
    against: str | None = None,
    seats: int | None = None,
    seed: int | None = None,
    options: Mapping[str, object] | None = None,
    rank_by: RankBy | None = None,
    jobs: int | None = None,
    bank: float | None = None,
    increment: float | None = None,
    table_clock: float | None = None,
) -> TuneReport:
    """`cardarena tune`. Ctrl-C raises `Interrupted`."""
    check_count("tables", tables, least=100)
    rules = game_for(game, seats, options)
    measure, given = rules.ranked_by(rank_by), [bot, against or PREFIX + anchor_of(rules.name)]
    finished = interrupted = False
    with set_up(rules, named(given), seed, jobs, Clocks(bank, increment, table_clock)) as setup:
        ranges = ranges_of(setup.bots[0], params)
        clock = (bank, increment) if table_clock is None else (table_clock,)
        command = given, list(params), str(rules), measure, tables, seed, *clock
        code = list(map(version_of, setup.bots)), rules.rules_version, code_digest(rules.name)
        journal = Journal(command, code, setup.seed)
        if journal.legs:
            print("Going on from where this command stopped.", file=sys.stderr)
        elif journal.outdated:
            print("Starting afresh, as a bot's or the game's files have changed.", file=sys.stderr)
        tuner = Tuner(setup, ranges, tables, measure, journal)
        try:
            with (
                progress_bar(tuner.planned, show=True) as advance,
                local_jobs(setup.jobs) as running,
            ):
                tuner.run(running, advance)
            finished = True
        except KeyboardInterrupt:
            interrupted = True
        except Stalled:
            pass
        finally:
            if finished or not journal.legs:
                journal.discard()
    best, found = tuner.best, tuner.gain()
    settings = dict(setup.bots[0].params) | {name.lower(): best[name] for name in best}
    return TuneReport(
        game=rules.name,
        tables=tuner.tables,
        seed=journal.seed,
        interrupted=interrupted,
        setup=str(rules),
        best=best,
        params=",".join(f"{name}={value}" for name, value in settings.items()),
        defaults={each.name: each.usual for each in ranges},
        gain=found and found[0],
        low=found and found[0] - found[1],
        high=found and found[0] + found[1],
        fresh_deals=len(tuner.pairs),
        finished=finished,
        rank_by=measure,
        unit=ELO if measure == "place" else at_a_table(rules.ranked_unit, "a table"),
        bots=tuner.tally.conduct(),
    ).unless_interrupted()
