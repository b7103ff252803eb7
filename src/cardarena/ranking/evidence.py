"""Boils a match down to totals for each pair of versions. They add up, in any order.

`games` and `first_wins` give the ratings. `spread` gives the intervals: it is
minus the covariance of the two versions' pairwise wins, summed over groups of
tables that share their luck. Wins sum to a constant, so these covariances also
fix each version's variance. A group is a deal with all its rotations, or all the
tables lost to one timeout, crash or disconnect.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations


@dataclass(frozen=True)
class Placing:
    """One table's result, by entrant."""

    luck: Hashable
    """The same for tables that are not independent."""
    places: Sequence[int]


@dataclass
class PairEvidence:
    games: int = 0
    first_wins: float = 0.0
    spread: float = 0.0


Evidence = dict[tuple[int, int], PairEvidence]
"""By version ids, the lower first. A version paired with itself counts its tables."""


def match_evidence(version_ids: Sequence[int], placings: Sequence[Placing]) -> Evidence:
    """`version_ids` goes by entrant. A house bot may be there twice, and never plays itself."""
    evidence: Evidence = defaultdict(PairEvidence)
    for version in set(version_ids):
        evidence[version, version].games = len(placings)
    sizes: dict[Hashable, int] = defaultdict(int)
    leads: dict[Hashable, dict[int, float]] = defaultdict(lambda: defaultdict(float))
    by_version = sorted(range(len(version_ids)), key=version_ids.__getitem__)
    rivals = [(a, b) for a, b in combinations(by_version, 2) if version_ids[a] != version_ids[b]]
    for placing in placings:
        places, lead = placing.places, leads[placing.luck]
        sizes[placing.luck] += 1
        for a, b in rivals:
            won = 0.5 if places[a] == places[b] else float(places[a] < places[b])
            pair = evidence[version_ids[a], version_ids[b]]
            pair.games += 1
            pair.first_wins += won
            lead[version_ids[a]] += won - 0.5
            lead[version_ids[b]] -= won - 0.5
    for scatter in _scatters(sorted(set(version_ids)), sizes, leads):
        for first, second in combinations(scatter, 2):
            evidence[first, second].spread -= scatter[first] * scatter[second]
    return dict(evidence)


def _scatters(
    versions: list[int], sizes: dict[Hashable, int], leads: dict[Hashable, dict[int, float]]
) -> Iterable[dict[int, float]]:
    """How far each group fell from the match's other groups, scaled to have no bias."""
    tables = sum(sizes.values())
    totals = {version: sum(lead[version] for lead in leads.values()) for version in versions}
    for luck, size in sizes.items():
        share = size / tables
        # With one group there is nothing to compare, so an even result stands in.
        expected, scale = (share, (1 - share) ** -0.5) if share < 1 else (0.0, 1.0)
        if luck is None and share < 1:
            scale = 1 / (1 - share)
        yield {v: (leads[luck][v] - expected * totals[v]) * scale for v in versions}
