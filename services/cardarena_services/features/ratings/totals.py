"""A ranking's pair totals in memory, so that a refit reads only the pairs that have changed."""

import numpy as np
from sqlalchemy import select
from sqlmodel import Session, col

from cardarena.ranking.evidence import Evidence
from cardarena.ranking.fit import Floats, Indices, Pairs
from cardarena_services.features.ratings.models import PairTotal


class Totals:
    def __init__(self) -> None:
        self._revision = 0
        self._index: dict[int, int] = {}
        # Games, first wins and spread, by the two versions' places in the index.
        self._sums: Floats = np.zeros((3, 0, 0))

    def catch_up(self, session: Session, ranking_id: int) -> None:
        columns = ("first_id", "second_id", "games", "first_wins", "spread", "revision")
        changed = session.connection().execute(
            select(*(getattr(PairTotal, name) for name in columns)).where(
                col(PairTotal.ranking_id) == ranking_id, col(PairTotal.revision) > self._revision
            )
        )
        for rows in changed.partitions(50_000):
            block = np.array([tuple(row) for row in rows], dtype=np.float64)
            first, second = self._places(block[:, :2].astype(np.int64)).T
            self._sums[:, first, second] = block[:, 2:5].T
            self._revision = max(self._revision, int(block[:, 5].max()))

    def add(self, evidence: Evidence) -> None:
        """For totals that are worked out afresh, not read."""
        first, second = self._places(np.array(list(evidence))).T
        sums = [(pair.games, pair.first_wins, pair.spread) for pair in evidence.values()]
        self._sums[:, first, second] += np.array(sums).T

    def pairs(self, anchor_id: int) -> tuple[Pairs, list[int], list[int]]:
        """With the id and table count of each version. Only the anchor may have no tables."""
        self._places(np.array([anchor_id]))
        tables = np.diag(self._sums[0])
        ids = sorted(v for v, at in self._index.items() if tables[at] > 0 or v == anchor_id)
        places = np.array([self._index[version] for version in ids])
        games, first_wins, spread = (sums[np.ix_(places, places)] for sums in self._sums)
        counts = np.diag(games).astype(np.int64).tolist()
        np.fill_diagonal(games, 0.0)
        spread = np.where(games > 0, spread, 0.0)
        wins = first_wins + (games - first_wins).T
        return Pairs(games + games.T, wins, spread + spread.T), ids, counts

    def _places(self, ids: Indices) -> Indices:
        known, where = np.unique(ids, return_inverse=True)
        places = [self._index.setdefault(version, len(self._index)) for version in known.tolist()]
        if growth := len(self._index) - self._sums.shape[1]:
            self._sums = np.pad(self._sums, ((0, 0), (0, growth), (0, growth)))
        found: Indices = np.array(places)[where].reshape(ids.shape)
        return found
