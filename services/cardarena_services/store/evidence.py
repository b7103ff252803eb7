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

from sqlalchemy import update
from sqlmodel import Session, col, select

from cardarena_services.store.database import insert_into
from cardarena_services.store.models.ladders import PairTotal, Ranking
from cardarena_services.store.models.matches import Entrant, PlayedTable

_FAULTS_OF_ONE_TABLE = ("illegal_action", "answered_twice")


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


def placings_of(tables: Sequence[PlayedTable]) -> list[Placing]:
    cut_short = {
        table.deal
        for table in tables
        if any(forfeit["kind"] not in _FAULTS_OF_ONE_TABLE for forfeit in table.forfeits or ())
    }
    return [
        Placing(
            None if table.deal in cut_short else table.deal,
            [place for _, place in sorted(zip(table.seating, table.places, strict=True))],
        )
        for table in tables
    ]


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


def stored_evidence(session: Session, match_id: int) -> Evidence:
    """A finished match's evidence, worked out again from its tables."""
    entrants = select(Entrant.version_id).where(Entrant.match_id == match_id)
    tables = select(PlayedTable).where(PlayedTable.match_id == match_id)
    return match_evidence(
        session.exec(entrants.order_by(col(Entrant.number))).all(),
        placings_of(session.exec(tables.order_by(col(PlayedTable.number))).all()),
    )


def add_evidence(session: Session, ranking_id: int, evidence: Evidence, sign: int = 1) -> None:
    """With a `sign` of -1, takes a match out again."""
    # Locking the ranking first keeps writers in line, so they cannot deadlock on the pairs.
    revision = session.connection().scalar(
        update(Ranking)
        .where(col(Ranking.id) == ranking_id)
        .values(revision=col(Ranking.revision) + 1)
        .returning(col(Ranking.revision))
    )
    insert = insert_into(session, PairTotal)
    sums = ("games", "first_wins", "spread")
    session.connection().execute(
        insert.on_conflict_do_update(
            index_elements=["ranking_id", "first_id", "second_id"],
            set_={name: getattr(PairTotal, name) + insert.excluded[name] for name in sums}
            | {"revision": revision},
        ),
        [
            {"ranking_id": ranking_id, "first_id": first, "second_id": second, "revision": revision}
            | {name: sign * getattr(pair, name) for name in sums}
            for (first, second), pair in evidence.items()
        ],
    )
