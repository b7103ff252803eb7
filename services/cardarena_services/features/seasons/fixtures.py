"""A final's stored rounds. Only whole rounds count, so entries' shares are always even."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass
from itertools import chain
from math import inf
from typing import Any

from sqlmodel import Session, col, func, select, update

from cardarena.ranking.evidence import Evidence, Lineup
from cardarena.ranking.final import Fixture
from cardarena_services.features.ladders.models import Ladder
from cardarena_services.features.matches import leases
from cardarena_services.features.matches.models import OPEN, Entrant, Match, MatchStatus
from cardarena_services.features.ratings.evidence import add_evidence, stored_evidence
from cardarena_services.features.seasons.models import (
    Comparison,
    FixtureRow,
    FixtureStatus,
    Season,
    SeasonEntry,
)


@dataclass(frozen=True)
class Unplayed:
    fixture: FixtureRow | Comparison
    tables: int
    """Those that no match has played or is playing."""
    rounds_ahead: int = 0
    """Of the next that its final will count."""


class Fixtures:
    """Those of one final, for the length of a transaction that holds the scheduling lock."""

    def __init__(self, session: Session, ladder: Ladder, season: Season) -> None:
        self._session, self._ladder, self._season = session, ladder, season
        self.pending = self._with(FixtureStatus.PENDING)
        self._matches = self._matches_of(self.pending)

    def add_round(self, fixtures: Sequence[Fixture]) -> None:
        season = self._season
        rows = [
            FixtureRow(season_id=season.id, round=season.rounds, **asdict(each))
            for each in fixtures
        ]
        self._session.add_all(rows)
        self.pending += rows
        season.rounds += 1
        season.tables_planned += sum(each.tables for each in fixtures)

    def unplayed(self) -> list[Unplayed]:
        """Earlier rounds first. A match that was cut short or void leaves its tables here."""
        taken = (*OPEN, MatchStatus.FINISHED)
        short = ((each, each.tables - self._tables(each, taken)) for each in self.pending)
        return [
            Unplayed(each, tables, each.round - self.pending[0].round)
            for each, tables in short
            if tables > 0
        ]

    def holding_up(self) -> tuple[list[FixtureRow], str]:
        """What the next round to count still lacks, and why a match for that last failed."""
        first = [each for each in self.pending if each.round == self.pending[0].round]
        lacking = [each for each in first if not self._is_finished(each)]
        latest = [self._matches[at] for each in lacking for at in each.match_ids[-2:]]
        return lacking, next((match.void_reason for match in latest if match.void_reason), "")

    def count_finished_rounds(self, most_tables: float = inf) -> None:
        """In order, so that no entry can choose which of them count."""
        rounds: dict[int, list[FixtureRow]] = defaultdict(list)
        for each in self.pending:
            rounds[each.round].append(each)
        for fixtures in rounds.values():
            if most_tables <= 0 or not all(map(self._is_finished, fixtures)):
                break
            for each in fixtures:
                each.evidence, each.status = self._evidence(each), FixtureStatus.COUNTED
                most_tables -= each.tables
                seconds = sum(self._matches[at].seconds for at in each.match_ids)
                self._season.round_seconds += seconds
            self._count(fixtures, 1)
            del self.pending[: len(fixtures)]

    def drop_pending(self, reason: str) -> None:
        leases.cancel(self._session, col(Match.id).in_(self._matches), reason)
        self._drop(self.pending)
        self.pending, self._matches = [], {}

    def strike_out(self, version_ids: set[int]) -> None:
        """As if the counted fixtures with any of these entries had never been played."""
        counted = self._with(FixtureStatus.COUNTED)
        struck = [each for each in counted if version_ids.intersection(each.lineup)]
        self._count(struck, -1)
        self._drop(struck)

    def _evidence(self, fixture: FixtureRow) -> list[Any]:
        found, apart = [], set(fixture.lineup) - set(fixture.counts_for)
        for match_id in fixture.match_ids:
            if self._matches[match_id].status == MatchStatus.FINISHED:
                seated = select(Entrant.version_id).where(Entrant.match_id == match_id)
                counts_for = set(self._session.exec(seated)) - apart
                found.append(stored_evidence(self._session, self._ladder, match_id, counts_for))
        return [each.to_json() for each in found]

    def _count(self, fixtures: Sequence[FixtureRow], sign: int) -> None:
        session, season = self._session, self._season
        assert season.ranking_id is not None
        by_lineup: dict[Lineup, Evidence] = {}
        tables: Counter[tuple[int, bool]] = Counter()
        for fixture in fixtures:
            for more in map(Evidence.from_json, fixture.evidence):
                so_far = by_lineup.get(more.lineup)
                by_lineup[more.lineup] = so_far + more if so_far else more
            tables.update(
                {(each, fixture.tie_break): fixture.tables for each in fixture.counts_for}
            )
        for evidence in by_lineup.values():
            add_evidence(session, season.ranking_id, evidence, sign)
        for entry in session.exec(select(SeasonEntry).where(SeasonEntry.season_id == season.id)):
            entry.tables += sign * tables[entry.version_id, False]
            entry.tie_break_tables += sign * tables[entry.version_id, True]
        played = col(Match.id).in_([at for each in fixtures for at in each.match_ids])
        rated = update(Match).where(played, col(Match.status) == MatchStatus.FINISHED)
        session.exec(rated.values(ranking_id=season.ranking_id if sign > 0 else None))

    def _drop(self, fixtures: Sequence[FixtureRow]) -> None:
        self._session.flush()
        for each in fixtures:
            self._season.tables_planned -= each.tables
            self._session.delete(each)

    def _with(self, status: FixtureStatus) -> list[FixtureRow]:
        own = FixtureRow.season_id == self._season.id, FixtureRow.status == status
        return list(self._session.exec(select(FixtureRow).where(*own).order_by(col(FixtureRow.id))))

    def _matches_of(self, fixtures: Sequence[FixtureRow]) -> dict[int, Match]:
        ids = [match_id for each in fixtures for match_id in each.match_ids]
        return {m.id: m for m in self._session.exec(select(Match).where(col(Match.id).in_(ids)))}

    def _is_finished(self, fixture: FixtureRow) -> bool:
        return self._tables(fixture, [MatchStatus.FINISHED]) >= fixture.tables

    def _tables(self, fixture: FixtureRow, statuses: Collection[MatchStatus]) -> int:
        matches = (self._matches[match_id] for match_id in fixture.match_ids)
        return sum(match.tables for match in matches if match.status in statuses)


def tables_uncounted(session: Session, season: Season) -> dict[int, int]:
    """By version, those played in rounds that are not yet whole."""
    pending = FixtureRow.season_id == season.id, FixtureRow.status == FixtureStatus.PENDING
    matches = list(chain(*session.exec(select(FixtureRow.match_ids).where(*pending))))
    played = select(Entrant.version_id, func.sum(Match.tables)).join(Match)
    played = played.where(col(Match.id).in_(matches), Match.status == MatchStatus.FINISHED)
    return dict(session.exec(played.group_by(col(Entrant.version_id))).all())
