"""A round robin in small rounds, in each of which every entrant plays equally often.

The entrants stand in a ring. A round is one lineup, moved round the ring a step at a time.
Every lineup is in just one such round, so the rounds make up complete round robins, one
after another. A field with too many lineups for that gets a random sample of the rounds.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations
from math import comb
from random import Random

from cardarena.ranking.evidence import Lineup

_MOST_LISTED = 5000


def balanced_round(entrants: Sequence[int], seats: int, seed: int, number: int) -> list[Lineup]:
    """Rounds count from 0, and the first links everyone. Too few entrants make one lineup."""
    count = len(entrants)
    if count <= seats:
        return [tuple(sorted(entrants))]
    listed = comb(count - 1, seats - 1) <= _MOST_LISTED
    cycle, turn = divmod(number, len(_patterns(count, seats)) if listed else 1)
    rng = Random(f"{seed} {cycle}")
    ring = rng.sample(sorted(entrants), count)
    neighbours, *others = _patterns(count, seats) if listed else [tuple(range(seats))]
    rng.shuffle(others)
    pattern = [neighbours, *others][turn]
    # Far apart on the ring, so that lineups which follow each other can be played at once.
    steps = sorted(range(count), key=lambda step: step % seats)
    lineups = (tuple(sorted(ring[(at + step) % count] for at in pattern)) for step in steps)
    return list(dict.fromkeys(lineups))


def rounds_to_meet_all(entrants: int, seats: int) -> float:
    """Those of a complete round robin, near enough."""
    return max(1.0, comb(entrants, seats) / entrants)


@lru_cache(maxsize=16)
def _patterns(count: int, seats: int) -> list[Lineup]:
    """Places on the ring, one lineup for each round, with that of neighbours first."""
    lineups = ((0, *rest) for rest in combinations(range(1, count), seats - 1))
    return [
        lineup
        for lineup in lineups
        if all(lineup <= tuple(sorted((at - first) % count for at in lineup)) for first in lineup)
    ]
