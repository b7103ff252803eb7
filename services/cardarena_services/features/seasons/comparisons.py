"""What a final measures beside its order: each entry against each house bot, and a sample of its
play for finding copies. None of it counts in a rating."""

from collections.abc import Mapping

from sqlmodel import Session, col, select

from cardarena.house import PREFIX, house_bot
from cardarena.match.plan import fresh_secret
from cardarena.ranking.uncertainty import PROVISIONAL_TABLES
from cardarena_services.features.bots.models import LISTED, Bot, BotKind, BotVersion
from cardarena_services.features.bots.presence import online_versions
from cardarena_services.features.ladders.models import Ladder
from cardarena_services.features.matches.models import OPEN, Match, MatchStatus, PlayedTable
from cardarena_services.features.ratings.evidence import evidence_of
from cardarena_services.features.seasons.fair_play import SAMPLE_TABLES
from cardarena_services.features.seasons.fixtures import Unplayed
from cardarena_services.features.seasons.models import Comparison, Duel, Season, SeasonEntry

_BESIDE_THE_ROUNDS = 1 / 3
"""Of their time, which makes a quarter of the whole."""
_MOST_TABLES, _MOST_MATCH_TABLES, _MOST_VOIDS = 4000, 400, 3
_SEARCH_SECONDS = 1.0
"""At a table, for a house bot that searches and has yet to play."""


class Comparisons:
    """Those of one final, for the length of a transaction that holds the scheduling lock."""

    def __init__(
        self, session: Session, ladder: Ladder, season: Season, entries: Mapping[int, BotVersion]
    ) -> None:
        self._session, self._ladder, self._season = session, ladder, season
        listed = select(BotVersion, Bot.name).join(Bot).where(col(BotVersion.status).in_(LISTED))
        listed = listed.where(Bot.ladder_id == ladder.id, BotVersion.kind == BotKind.HOUSE)
        house = session.exec(listed.order_by(col(BotVersion.id))).all()
        self._names = {version.id: name.removeprefix(PREFIX) for version, name in house}
        self._slow = {
            at for at, name in self._names.items() if house_bot(ladder.game, name).searches
        }
        self._versions = {version.id: version for version, _ in house} | dict(entries)
        self._all = session.exec(select(Comparison).where(Comparison.season_id == season.id)).all()
        stored = {(each.version_id, each.house_id): each for each in self._all}
        secret = next((each.secret for each in self._all if each.secret), fresh_secret())
        self._rows = [
            stored.get((entry, rival))
            or Comparison(
                season_id=season.id,
                version_id=entry,
                house_id=rival,
                secret=None if rival else secret,
            )
            for entry in entries
            for rival in (None, *self._names)
        ]
        session.add_all(self._rows)
        for each in self._rows:
            if ended := count_last_match(session, ladder, each):
                each.seconds += ended.seconds
                each.voids += ended.status != MatchStatus.FINISHED
        self.playing = [each for each in self._rows if each.playing]

    @property
    def have_begun(self) -> bool:
        """Whether every entry has met every quick house bot."""
        quick = (each for each in self._rows if each.house_id not in self._slow)
        return all(each.match_ids for each in quick)

    def due(self, round_tables: int) -> list[Unplayed]:
        """Whichever will have taken least time goes first, while the final has time to spare.

        `round_tables` is how many its rounds have counted.
        """
        if not round_tables:
            return []
        spare = _BESIDE_THE_ROUNDS * self._season.round_seconds
        a_table = self._season.round_seconds / round_tables

        def seconds(each: Comparison) -> float:
            """With its next match, or the one that it is playing."""
            pace = a_table + sum(map(self._pace, each.lineup))
            return each.seconds + pace * self._next_tables(each)

        spare -= sum(each.seconds for each in self._all if each.house_id)
        spare -= sum(seconds(each) - each.seconds for each in self.playing if each.house_id)
        online, due = online_versions(self._session), []
        for each in sorted(filter(self._wants_more, self._rows), key=seconds):
            entry = self._versions[each.version_id]
            if entry.kind != BotKind.CONNECTED or entry.id in online:
                spare -= seconds(each) - each.seconds if each.house_id else 0
                if spare >= 0 or not each.house_id:
                    due.append(Unplayed(each, self._next_tables(each)))
        return due

    def record(self, entry: SeasonEntry) -> None:
        own = [each for each in self._rows if each.version_id == entry.version_id]
        named = {self._names[each.house_id]: each for each in own if each.house_id}
        entry.surely_beat = " ".join(n for n, each in named.items() if each.sure and each.lead > 0)
        entry.undecided = " ".join(name for name, each in named.items() if not each.sure)

    def _wants_more(self, each: Comparison) -> bool:
        most = _MOST_TABLES if each.house_id else 1
        return not (each.playing or each.sure or each.tables >= most or each.voids >= _MOST_VOIDS)

    def _next_tables(self, each: Comparison) -> int:
        """In whole rotations, and few at first, as most comparisons are soon sure."""
        tables = min(max(PROVISIONAL_TABLES, each.tables), _MOST_MATCH_TABLES)
        return tables + -tables % self._ladder.seats if each.house_id else SAMPLE_TABLES

    def _pace(self, version_id: int) -> float:
        version = self._versions[version_id]
        guess = _SEARCH_SECONDS * (version_id in self._slow)
        return version.spent_seconds / version.tables if version.tables else guess


def count_last_match(session: Session, ladder: Ladder, duel: Duel) -> Match | None:
    """Gives it, if it has just ended."""
    match = session.get_one(Match, duel.match_ids[-1]) if duel.playing else None
    if match is None or match.status in OPEN:
        return None
    duel.playing = False
    if match.status == MatchStatus.FINISHED:
        tables = session.exec(select(PlayedTable).where(PlayedTable.match_id == match.id)).all()
        # By entrant, as the anchor may hold several seats.
        record = evidence_of(ladder, range(len(tables[0].seating)), tables).pairs[0, 1]
        duel.lead += record.first_lead if ladder.by_score else record.first_wins - record.games / 2
        duel.tables, duel.spread = duel.tables + record.games, duel.spread + record.spread
    return match
