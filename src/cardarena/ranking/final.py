"""What a final plays next, and when it is decided. No database, no clock.

Even rounds come first. Tie-breaks are more rounds of the same schedule, less the lineups in
which nobody is in doubt, and they count only for those who are. So an entry's tie-breaks are
as even a sample of the field as its other games, and change nobody else's result.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from random import Random
from statistics import NormalDist
from typing import Protocol

from cardarena.ranking.evidence import Lineup
from cardarena.ranking.schedule import balanced_round, rounds_to_meet_all
from cardarena.ranking.uncertainty import PROVISIONAL_TABLES

SURE = 0.9995
"""The chance at which two neighbours count as told apart. It is high because a final looks
again after every round."""
SURE_DEVIATIONS = NormalDist().inv_cdf(SURE)
FEWEST_TABLES = 12
"""An entry with fewer is not ranked."""
SOLO_ENTRANTS = 3
"""How many share their deals in a match of a game for one."""

_EVEN_SHARE, _MOST_EVEN_TABLES = 0.5, 2000
"""Tie-breaks may begin after this share of the budget, or this many tables for each entry."""
_FEWEST_EVEN_ROUNDS = 8
_MOST_MATCH_TABLES = 96
_PRIZES = 3


class Standing(Protocol):
    version_id: int
    provisional: bool
    best_rank: int | None
    beats_next: float | None


@dataclass(frozen=True)
class Fixture:
    """One lineup's part in a round."""

    lineup: Lineup
    counts_for: Lineup
    tables: int
    tie_break: bool = False


def seats_the_house(entries: int, seats: int) -> bool:
    """Whether the entries are too few to fill a table while one sits out, or to show which of two
    rivals is the odd one."""
    return entries <= (max(seats, 3) if seats > 1 else 1)


def in_doubt(standings: Sequence[Standing]) -> list[Standing]:
    """Those that cannot yet be told from a neighbour. `standings` is best first."""
    close = [at for at, each in enumerate(standings[:-1]) if (each.beats_next or 0) < SURE]
    doubted = {*close, *(at + 1 for at in close)}
    return [each for at, each in enumerate(standings) if at in doubted or each.provisional]


@dataclass(frozen=True)
class Final:
    entries: Sequence[int]
    seats: int
    budget: int
    """In tables."""
    seed: int = 0
    affordable_tables: int = _MOST_MATCH_TABLES
    """The most that one match should hold, at the entries' pace."""

    @property
    def width(self) -> int:
        """How many play in each match. House bots make up what the entries cannot."""
        return self.seats if self.seats > 1 else min(max(len(self.entries), 2), SOLO_ENTRANTS)

    def budget_for(self, tables_each: int) -> int:
        """The tables that give every entry that many."""
        lineups = self._lineups(0)
        return math.ceil(tables_each * len(self.entries) * len(lineups) / sum(map(len, lineups)))

    def is_even(self, spent: int) -> bool:
        """Whether the round that follows `spent` tables is for everyone, whatever the results."""
        most = min(_EVEN_SHARE * self.budget, self.budget_for(_MOST_EVEN_TABLES))
        return spent < max(most, self.budget_for(PROVISIONAL_TABLES))

    def round(self, number: int, spent: int, standings: Sequence[Standing]) -> list[Fixture]:
        """Empty when the budget has no room for it. An even round needs no `standings`."""
        wanted = set(self.entries if self.is_even(spent) else self._tied(number, standings))
        lineups = [each for each in self._lineups(number) if wanted.intersection(each)]
        tables = min(self._match_tables, (self.budget - spent) // len(lineups))
        if spent < self.budget_for(FEWEST_TABLES):
            # A little over the budget is better than a contest that ranks nobody.
            tables = max(tables, self._step)
        if tables < self._step:
            return []
        tables, tie_break = tables - tables % self.seats, len(wanted) < len(self.entries)
        return [
            Fixture(each, tuple(entry for entry in each if entry in wanted), tables, tie_break)
            for each in lineups
        ]

    def levelling_round(self, tables: Mapping[int, int]) -> list[Fixture]:
        """Makes up the `tables` that some entries lost when another was withdrawn."""
        rng, fixtures, most = Random(self.seed), [], max(tables.values())
        for entry, played in tables.items():
            others = [other for other in self.entries if other != entry]
            for reached in range(played, most, self._match_tables):
                lineup = sorted([entry, *rng.sample(others, min(self.width - 1, len(others)))])
                size = min(self._match_tables, most - reached)
                fixtures.append(Fixture(tuple(lineup), (entry,), size))
        return fixtures

    @property
    def _step(self) -> int:
        """The smallest match. Scatter is measured between a match's deals, so it needs two."""
        return 2 * self.seats

    @property
    def _match_tables(self) -> int:
        """As many as leave the even part its sample of lineups: a small leg's batches are small,
        and it pays as much to start its bots."""
        complete = math.ceil(rounds_to_meet_all(len(self.entries), self.width))
        rounds = min(complete, _FEWEST_EVEN_ROUNDS)
        room = int(_EVEN_SHARE * self.budget) // (rounds * len(self._lineups(0)))
        tables = min(room, self.affordable_tables, _MOST_MATCH_TABLES)
        return max(tables - tables % self._step, self._step)

    def _lineups(self, number: int) -> list[Lineup]:
        lineups = balanced_round(self.entries, self.width, self.seed, number)
        if len(self.entries) > 1 and seats_the_house(len(self.entries), self.seats):
            # Each gives up its seat in turn, or nobody would be seen without it.
            lineups += combinations(sorted(self.entries), len(lineups[0]) - 1)
        return lineups

    def _tied(self, number: int, standings: Sequence[Standing]) -> list[int]:
        """Doubt about the prizes is played for in every round, and twice as far down in every
        second, and so on."""
        doubted = in_doubt(standings)
        if not doubted or len(standings) < len(self.entries):
            return list(self.entries)
        reach = (doubted[0].best_rank or 1) - 1 + _PRIZES * (number & -number or 1)
        return [each.version_id for each in doubted if (each.best_rank or 1) <= reach]
