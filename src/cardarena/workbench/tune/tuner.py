"""Searches a bot's parameters with CMA-ES, and then measures the winner on fresh deals.

A generation's candidates play the same deals from the same seats, so most luck cancels among them.
The winner is where the search's centre settled, not the luckiest candidate.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from statistics import fmean, stdev

import numpy as np
from cmaes import CMA

from cardarena.errors import BadInput
from cardarena.kit.chance import secret_from
from cardarena.kit.game import RankBy
from cardarena.match.driver import Outcome
from cardarena.match.plan import derived_secret
from cardarena.ranking.scale import ELO_PER_LOGIT
from cardarena.sdk.bot.source import BotSource, with_params
from cardarena.sdk.process.jobs import Jobs, OnProgress
from cardarena.workbench.legs import Assignment, mostly_abandoned, play_legs
from cardarena.workbench.setup import Setup
from cardarena.workbench.tally import ConductTally, results_at, t_95
from cardarena.workbench.tune.journal import Journal, Results
from cardarena.workbench.tune.ranges import Range

_SHARE_TO_CONFIRM = 0.25
_FIRST_SPREAD = 0.3
"""Of each range."""
_FEWEST_CANDIDATES = 8
_FEWEST_DEALS = 8
_DEALS_A_SEARCH_LEG = 200
"""Each starts a process for its candidate."""
_DEALS_A_CONFIRMING_LEG = 50


class Stalled(Exception):
    """A bot abandoned most tables of a leg."""


class Tuner:
    """Its attributes hold the result so far, whenever `run` is stopped.

    `setup` has the bot and then its rival. The result follows from the arguments, whatever the
    number of jobs and however often it was resumed.
    """

    def __init__(
        self, setup: Setup, ranges: Sequence[Range], tables: int, rank_by: RankBy, journal: Journal
    ) -> None:
        self._game, self._setup, self._ranges = setup.planner.game, setup, ranges
        self._rank_by, self._journal = rank_by, journal
        self._planner = replace(setup.planner, secret=secret_from(journal.seed))
        self._legs_done = 0
        self._candidates = max(_FEWEST_CANDIDATES, 4 + int(3 * math.log(len(ranges))))
        self._confirming = int(tables * _SHARE_TO_CONFIRM / 2)
        for_each = (tables - 2 * self._confirming) // self._candidates
        self._generations = max(1, min(12 + 2 * len(ranges), for_each // _FEWEST_DEALS))
        self._deals = for_each // self._generations
        self._centres = [[each.start for each in ranges]]
        self.planned = self._generations * self._candidates * self._deals + 2 * self._confirming
        self.tables = 0
        self.pairs: list[tuple[float, ...]] = []
        """At each fresh deal, the winner's result and that of the bot as it was."""
        self.tally = ConductTally(setup.labels)

    @property
    def best(self) -> dict[str, float]:
        """The mean of the latest centres, which wander with the luck of their deals."""
        latest = self._centres[-math.ceil(len(self._centres) / 4) :]
        return self._values(np.mean(latest, axis=0).tolist())

    def run(self, jobs: Jobs, on_tables: OnProgress) -> None:
        bot, size = self._setup.bots[0], len(self._ranges)
        optimiser = CMA(
            np.array(self._centres[0]),
            _FIRST_SPREAD,
            bounds=np.array([[0.0, 1.0]] * size),
            seed=int.from_bytes(derived_secret(self._planner.secret, "search")[:4]),
            population_size=self._candidates,
        )
        for generation in range(self._generations):
            points = [optimiser.ask() for _ in range(self._candidates)]
            bots = [with_params(bot, self._values(point.tolist())) for point in points]
            legs = self._legs(bots, f"generation {generation}", self._deals, _DEALS_A_SEARCH_LEG)
            totals = np.zeros(len(bots))
            try:
                for deal in self._play(legs, len(bots), jobs, on_tables):
                    totals += deal
            except BadInput as error:
                raise BadInput(f"a --param range holds a value that fails: {error}") from None
            optimiser.tell(list(zip(points, (-totals).tolist(), strict=True)))
            self._centres.append(np.clip(optimiser.mean, 0, 1).tolist())
        bots = [with_params(bot, self.best), bot]
        legs = self._legs(bots, "fresh", self._confirming, _DEALS_A_CONFIRMING_LEG)
        for pair in self._play(legs, 2, jobs, on_tables):
            self.pairs.append(pair)

    def gain(self) -> tuple[float, float] | None:
        """With half its 95% interval: in Elo, or in score at a table."""
        if (count := len(self.pairs)) < 2:
            return None
        new, old = zip(*self.pairs, strict=True)
        gain, slopes = fmean(new) - fmean(old), [1.0, 1.0]
        if self._rank_by == "place":
            # One even result keeps a clean sweep finite.
            shares = [(sum(each) + 0.5) / (count + 1) for each in (new, old)]
            elos = [ELO_PER_LOGIT * math.log(share / (1 - share)) for share in shares]
            gain = elos[0] - elos[1]
            slopes = [ELO_PER_LOGIT / (share * (1 - share)) for share in shares]
        spread = stdev(slopes[0] * own - slopes[1] * other for own, other in self.pairs)
        return gain, t_95(count - 1) * spread / math.sqrt(count)

    def _values(self, point: Sequence[float]) -> dict[str, float]:
        return {each.name: each.value_at(at) for each, at in zip(self._ranges, point, strict=True)}

    def _legs(
        self, bots: Sequence[BotSource], purpose: str, deals: int, most: int
    ) -> list[Assignment]:
        """Each of `bots` in turn takes one seat among the rivals, a few deals at a time."""
        rivals = [self._setup.bots[1]] * max(1, self._game.seats - 1)
        lineups = [[bot, *rivals] for bot in bots]
        # The rival's process is kept through repeated deals: a start for each would cost too much.
        return [
            replace(leg, repeat=0, last_of=None if purpose == "fresh" else leg.lineup[0])
            for leg in self._planner.repeated(f"{purpose} from", lineups, deals, most)
        ]

    def _play(
        self, legs: Sequence[Assignment], bots: int, jobs: Jobs, on_tables: OnProgress
    ) -> Iterator[tuple[float, ...]]:
        """For each deal that all the bots finished, their results. The journal's are not played."""
        journal, first = self._journal, self._legs_done
        with closing(play_legs(jobs, legs[len(journal.legs) - first :], on_tables)) as outcomes:
            for leg in legs:
                if self._legs_done < len(journal.legs):
                    on_tables(len(leg.leg))
                else:
                    journal.add(self._results(leg, next(outcomes)))
                self.tables += sum(each is not None for each in journal.legs[self._legs_done])
                self._legs_done += 1
                if (self._legs_done - first) % bots == 0:
                    block = journal.legs[self._legs_done - bots : self._legs_done]
                    for deal in zip(*block, strict=True):
                        if None not in deal:
                            yield deal

    def _results(self, leg: Assignment, outcome: Outcome) -> Results:
        self.tally.add(outcome, [0] + [1] * (len(leg.lineup) - 1))
        if mostly_abandoned(outcome):
            raise Stalled
        own = {}
        for table in outcome.tables:
            position = table.plan.seating[:].index(0)
            own[table.plan.table] = results_at(self._game, table, self._rank_by)[position]
        return [own.get(plan.table) for plan in leg.leg]
