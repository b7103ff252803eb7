"""Lineups' stored totals, and the part of them that a refit keeps in memory."""

from collections.abc import Collection, Sequence
from itertools import islice

import numpy as np
from sqlmodel import Session, col, not_, select

from cardarena.ranking.evidence import Floats, Lineup
from cardarena_services.features.ratings.models import LineupKeeper, LineupTotal, Ranking, Rating

_IDS_AT_ONCE = 5000


def lineup_text(lineup: Lineup) -> str:
    return ",".join(map(str, lineup))


def pack_sums(sums: Floats) -> bytes:
    return sums.astype("<f8").tobytes()


def unpack_sums(packed: bytes, members: int) -> Floats:
    return np.ndarray((members + 2, members), "<f8", packed)


def tables_played(
    session: Session, ranking_id: int, lineups: Sequence[Lineup]
) -> dict[Lineup, int]:
    by_text = {lineup_text(lineup): lineup for lineup in lineups}
    found = select(LineupTotal.lineup, LineupTotal.tables).where(
        LineupTotal.ranking_id == ranking_id, col(LineupTotal.lineup).in_(by_text)
    )
    return {by_text[text]: tables for text, tables in session.exec(found)}


class KeptTotals:
    """The lineups of the versions that are fitted. Each refit reads only what has changed."""

    def __init__(self, ranking: Ranking) -> None:
        self.countings = ranking.countings
        self.sums: dict[Lineup, Floats] = {}
        self._ranking_id, self._revision = ranking.id, ranking.fitted_revision
        self._keepers: set[int] = set()
        self._strengths: dict[int, float | None] = {}

    def catch_up(self, session: Session, ranking: Ranking) -> set[int]:
        """Gives the versions with results that the stored ratings do not yet count."""
        since = min(self._revision, ranking.fitted_revision)
        unfitted: set[int] = set()
        changed = LineupTotal.ranking_id == ranking.id, LineupTotal.revision > since
        totals = select(LineupTotal.lineup, LineupTotal.sums, LineupTotal.revision).where(*changed)
        for text, packed, revision in session.exec(totals):
            lineup = self._take(text, packed)
            unfitted.update(lineup if revision > ranking.fitted_revision else ())
            for version in lineup:
                self._strengths.pop(version, None)
        self._revision = ranking.revision
        return unfitted

    def keep(self, session: Session, keepers: Collection[int], house: set[int]) -> None:
        """Holds just these versions' lineups from now on. `house` is every house version."""
        arrived, self._keepers = set(keepers) - self._keepers, set(keepers)
        for some in _in_parts(arrived):
            kept = select(LineupKeeper.lineup_id).where(col(LineupKeeper.version_id).in_(some))
            own = LineupTotal.ranking_id == self._ranking_id, col(LineupTotal.id).in_(kept)
            totals = select(LineupTotal.lineup, LineupTotal.sums).where(*own)
            for text, packed in session.exec(totals):
                self._take(text, packed)
        owned = self._keepers - house
        self.sums = {
            lineup: sums
            for lineup, sums in self.sums.items()
            if not owned.isdisjoint(lineup)
            or (house.issuperset(lineup) and not self._keepers.isdisjoint(lineup))
        }

    def departed(self, session: Session) -> dict[int, float]:
        """The strengths with which the other members of the kept lineups left, if well known."""
        others = set().union(*self.sums) - self._keepers
        self._strengths = {v: self._strengths[v] for v in others & self._strengths.keys()}
        for some in _in_parts(others - self._strengths.keys()):
            rated = select(Rating.version_id, Rating.strength).where(
                Rating.ranking_id == self._ranking_id, col(Rating.version_id).in_(some)
            )
            self._strengths |= dict.fromkeys(some)
            self._strengths.update(session.exec(rated.where(not_(col(Rating.provisional)))).all())
        return {v: strength for v, strength in self._strengths.items() if strength is not None}

    def _take(self, text: str, packed: bytes) -> Lineup:
        lineup = tuple(map(int, text.split(",")))
        self.sums[lineup] = unpack_sums(packed, len(lineup))
        return lineup


def _in_parts(ids: Collection[int]) -> list[list[int]]:
    """A statement takes only so many parameters."""
    rest = iter(sorted(ids))
    return list(iter(lambda: list(islice(rest, _IDS_AT_ONCE)), []))
