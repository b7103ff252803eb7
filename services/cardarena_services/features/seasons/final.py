"""Moves seasons on: begins each final when it is due, keeps it supplied with rounds, and closes."""

import statistics
from collections.abc import Sequence

from sqlmodel import Session, col, select

from cardarena.ranking.final import FEWEST_TABLES, Final, in_doubt, seats_the_house
from cardarena.text import counted
from cardarena_services.db.database import now
from cardarena_services.features.bots.models import BotKind, VersionStatus
from cardarena_services.features.bots.presence import online_versions
from cardarena_services.features.ladders.models import Ladder
from cardarena_services.features.ratings.evidence import raise_revision
from cardarena_services.features.ratings.models import Ranking, Rating
from cardarena_services.features.seasons.comparisons import Comparisons
from cardarena_services.features.seasons.entries import entries_now, final_standings
from cardarena_services.features.seasons.fixtures import Fixtures, Unplayed
from cardarena_services.features.seasons.freezing import extensions_of, freeze_due_entries
from cardarena_services.features.seasons.models import Ending, Season, SeasonEntry, SeasonStatus

_MATCH_SECONDS = 20.0
"""The most thinking that a match of typical entries should hold."""
_FIXTURES_AHEAD = 256
"""How far the others may play on, while a round waits for a slow entry."""
_TIE_BREAK_ROUNDS_AHEAD = 4
_TABLES_COUNTED_AT_ONCE = 5000
"""All scheduling waits while they are read."""
_LONGEST_LOOK_SECONDS = 10.0
"""A longer gap between looks is the arena's absence, not an entry's."""


def advance_seasons(session: Session, playable: Sequence[Ladder]) -> dict[int, list[Unplayed]]:
    """Gives what the finals under way have yet to play, by ladder. Hold the scheduling lock."""
    unplayed, playing = {}, {ladder.id for ladder in playable if not ladder.paused}
    for season in session.exec(select(Season).where(Season.status != SeasonStatus.CLOSED)).all():
        if season.status == SeasonStatus.OPEN and _is_due(session, season):
            _begin_final(session, season)
        if season.status == SeasonStatus.FINAL:
            final = _FinalUnderWay(session, season)
            unplayed[season.ladder_id] = final.advance(playing=season.ladder_id in playing)
    return unplayed


def _is_due(session: Session, season: Season) -> bool:
    """Once the last deadline has passed, and the trials of what was submitted in time."""
    extended = (each.closes_at for each, _ in extensions_of(session, season))
    passed = (last := max(extended, default=season.closes_at)) is not None and last <= now()
    return not freeze_due_entries(session, season.ladder_id) and passed


def _begin_final(session: Session, season: Season) -> None:
    frozen = entries_now(session, season)
    if season.ranking_id is None:
        session.add(ranking := Ranking(ladder_id=season.ladder_id, final=True))
        session.flush()
        season.ranking_id = ranking.id
    season.status = SeasonStatus.FINAL
    session.add_all(SeasonEntry(season_id=season.id, version_id=version) for version in frozen)


class _FinalUnderWay:
    def __init__(self, session: Session, season: Season) -> None:
        assert season.ranking_id is not None
        self._session, self._season, self._ranking_id = session, season, season.ranking_id
        self._ladder = session.get_one(Ladder, season.ladder_id)
        self._fixtures = Fixtures(session, self._ladder, season)
        self._contesting = {
            version.id: (entry, version, owner)
            for entry, version, _, owner in final_standings(session, season)
            if not entry.unranked_because
        }

    def advance(self, *, playing: bool) -> list[Unplayed]:
        season, fixtures = self._season, self._fixtures
        if playing:
            self._wait_for_absent()
        self._withdraw()
        if not self._contesting:
            season.ending = season.ending or Ending.NO_ENTRIES
        entries = {at: version for at, (_, version, _) in self._contesting.items()}
        comparisons = Comparisons(self._session, self._ladder, season, entries)
        # Rounds are what earn the comparisons their time, so a settled order waits for them.
        if season.ending is None and not (self._is_settled() and comparisons.have_begun):
            fixtures.count_finished_rounds(_TABLES_COUNTED_AT_ONCE)
            if self._plan():
                so_far = season.tables_planned - sum(each.tables for each in fixtures.pending)
                return comparisons.due(so_far) + fixtures.unplayed()
        fixtures.drop_pending("the final ended")
        due = comparisons.due(season.tables_planned)
        if season.ending is None and (due or comparisons.playing):
            return due
        if self._is_fitted() or not self._contesting:
            for entry, *_ in self._contesting.values():
                comparisons.record(entry)
            self._close()
        return []

    def _wait_for_absent(self) -> None:
        season, online = self._season, online_versions(self._session)
        last, season.looked_at = season.looked_at or now(), now()
        waited = min(max((season.looked_at - last).total_seconds(), 0), _LONGEST_LOOK_SECONDS)
        needed = {entry for each in self._fixtures.unplayed() for entry in each.fixture.lineup}
        for entry, version, _ in self._contesting.values():
            if version.kind == BotKind.CONNECTED and version.id in needed - online:
                entry.away_seconds += waited

    def _withdraw(self) -> None:
        """The rest go on as if a withdrawn entry had never played."""
        patience = self._season.patience_seconds
        for entry, version, owner in self._contesting.values():
            if version.status == VersionStatus.DISQUALIFIED:
                entry.unranked_because = "it was disqualified"
            elif owner.banned:
                entry.unranked_because = "its owner was banned"
            elif entry.away_seconds > patience:
                entry.unranked_because = f"it was not connected for over {patience / 60:g} min"
        gone = {at for at, (entry, *_) in self._contesting.items() if entry.unranked_because}
        if not gone:
            return
        self._contesting = {at: own for at, own in self._contesting.items() if at not in gone}
        self._fixtures.drop_pending("an entry was withdrawn from the final")
        self._fixtures.strike_out(gone)
        raise_revision(self._session, self._ranking_id)
        if not self._season.tables_planned:
            self._season.rounds = 0
        elif self._contesting:
            tables = {at: entry.tables for at, (entry, *_) in self._contesting.items()}
            self._fixtures.add_round(self._final().levelling_round(tables))

    def _plan(self) -> bool:
        """Adds what rounds it may. False once the budget allows none, and none is left to play."""
        season, fixtures, final = self._season, self._fixtures, self._final()
        while len(fixtures.pending) < max(_FIXTURES_AHEAD, 2 * len(self._contesting)):
            standings: Sequence[Rating] = ()
            if not final.is_even(season.tables_planned):
                ahead = len({each.round for each in fixtures.pending})
                if ahead >= _TIE_BREAK_ROUNDS_AHEAD or not self._is_fitted():
                    break
                # Planned before any result, a tie-break would be one more round for everyone.
                if not (standings := self._standings()) and fixtures.pending:
                    break
            if not (planned := final.round(season.rounds, season.tables_planned, standings)):
                return bool(fixtures.pending)
            fixtures.add_round(planned)
        return True

    def _final(self) -> Final:
        seats, versions = self._ladder.seats, [own[1] for own in self._contesting.values()]
        pace = statistics.median(each.spent_seconds / (each.tables or 1) for each in versions)
        affordable = int(_MATCH_SECONDS / max(pace * seats, 1e-3))
        entries = list(self._contesting)
        return Final(entries, seats, self._season.table_budget, self._ranking_id, affordable)

    def _is_fitted(self) -> bool:
        fitted = select(Ranking.fitted_revision == Ranking.revision)
        return self._session.exec(fitted.where(Ranking.id == self._ranking_id)).one()

    def _is_settled(self) -> bool:
        standings = self._standings() if self._contesting and self._is_fitted() else ()
        return len(standings) == len(self._contesting) and not in_doubt(standings)

    def _standings(self) -> Sequence[Rating]:
        return self._session.exec(
            select(Rating)
            .where(Rating.ranking_id == self._ranking_id)
            .where(col(Rating.version_id).in_(self._contesting))
            .order_by(col(Rating.rating).desc(), col(Rating.version_id))
            .execution_options(populate_existing=True)
        ).all()

    def _close(self) -> None:
        season, ladder = self._season, self._ladder
        if self._contesting and self._is_settled():
            season.ending = Ending.SETTLED
        season.ending = season.ending or Ending.BUDGET
        season.status, season.closed_at, season.unit = SeasonStatus.CLOSED, now(), ladder.unit
        season.capped_at, season.zero_sum = ladder.widest_mean, ladder.zero_sum
        with_house = seats_the_house(len(self._contesting), ladder.seats)
        season.anchor = ladder.anchor if with_house else ""
        ratings = {each.version_id: each for each in self._standings()}
        ranked = [at for at in ratings if self._contesting[at][0].tables >= FEWEST_TABLES]
        for version_id, (entry, *_) in self._contesting.items():
            if version_id not in ranked:
                played = counted(entry.tables, "table")
                entry.unranked_because = f"it had {played} that count, and needs {FEWEST_TABLES}"
                continue
            rating, entry.rank = ratings[version_id], ranked.index(version_id) + 1
            entry.rating, entry.deviation = rating.rating, rating.deviation
            entry.low, entry.high, entry.winnings = rating.low, rating.high, rating.winnings
            entry.beats_next = rating.beats_next if entry.rank < len(ranked) else None
