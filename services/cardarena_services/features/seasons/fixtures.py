"""A final's stored rounds. Only whole rounds count, so entries' shares are always even."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass

from sqlalchemy import update
from sqlmodel import Session, col, select

from cardarena.ranking.final import Fixture
from cardarena_services.features.ladders.models import Ladder
from cardarena_services.features.matches import leases
from cardarena_services.features.matches.models import OPEN, Entrant, Match, MatchStatus
from cardarena_services.features.ratings.evidence import add_evidence, stored_evidence
from cardarena_services.features.seasons.models import (
    FixtureRow,
    FixtureStatus,
    Season,
    SeasonEntry,
)


@dataclass(frozen=True)
class Unplayed:
    fixture: FixtureRow
    tables: int
    """Those that no match has played or is playing."""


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
        return [Unplayed(each, tables) for each, tables in short if tables > 0]

    def count_finished_rounds(self) -> None:
        """In order, so that no entry can choose which of them count."""
        rounds: dict[int, list[FixtureRow]] = defaultdict(list)
        for each in self.pending:
            rounds[each.round].append(each)
        for fixtures in rounds.values():
            if any(self._tables(each, [MatchStatus.FINISHED]) < each.tables for each in fixtures):
                break
            for each in fixtures:
                self._count(each, 1)
                each.status = FixtureStatus.COUNTED
            del self.pending[: len(fixtures)]

    def drop_pending(self, reason: str) -> None:
        leases.cancel(self._session, col(Match.id).in_(self._matches), reason)
        self._drop(self.pending)
        self.pending, self._matches = [], {}

    def strike_out(self, version_ids: set[int]) -> None:
        """As if the counted fixtures with any of these entries had never been played."""
        counted = self._with(FixtureStatus.COUNTED)
        struck = [each for each in counted if version_ids.intersection(each.lineup)]
        self._matches |= self._matches_of(struck)
        for each in struck:
            self._count(each, -1)
        self._drop(struck)

    def _count(self, fixture: FixtureRow, sign: int) -> None:
        session, ranking_id = self._session, self._season.ranking_id
        assert ranking_id is not None
        apart = set(fixture.lineup) - set(fixture.counts_for)
        for match in (self._matches[match_id] for match_id in fixture.match_ids):
            if match.status == MatchStatus.FINISHED:
                seated = session.exec(
                    select(Entrant.version_id).where(Entrant.match_id == match.id)
                )
                evidence = stored_evidence(session, self._ladder, match.id, set(seated) - apart)
                add_evidence(session, ranking_id, evidence, sign)
                match.ranking_id = ranking_id if sign > 0 else None
        tables = col(SeasonEntry.tie_break_tables if fixture.tie_break else SeasonEntry.tables)
        session.exec(
            update(SeasonEntry)
            .where(col(SeasonEntry.season_id) == self._season.id)
            .where(col(SeasonEntry.version_id).in_(fixture.counts_for))
            .values({tables: tables + sign * fixture.tables})
        )

    def _drop(self, fixtures: Sequence[FixtureRow]) -> None:
        self._session.flush()
        for each in fixtures:
            self._season.tables_planned -= each.tables
            self._session.delete(each)

    def _with(self, status: FixtureStatus) -> list[FixtureRow]:
        own = select(FixtureRow).where(FixtureRow.season_id == self._season.id)
        return list(
            self._session.exec(own.where(FixtureRow.status == status).order_by(col(FixtureRow.id)))
        )

    def _matches_of(self, fixtures: Sequence[FixtureRow]) -> dict[int, Match]:
        ids = [match_id for each in fixtures for match_id in each.match_ids]
        return {m.id: m for m in self._session.exec(select(Match).where(col(Match.id).in_(ids)))}

    def _tables(self, fixture: FixtureRow, statuses: Collection[MatchStatus]) -> int:
        matches = (self._matches[match_id] for match_id in fixture.match_ids)
        return sum(match.tables for match in matches if match.status in statuses)
