"""A season in a database, with house bots' play standing in for entries'."""

from datetime import timedelta

from sqlmodel import case, select, update

from cardarena.house.bot import HouseBot
from cardarena_services.db.database import now
from cardarena_services.features.bots.models import BotKind, BotVersion
from cardarena_services.features.ladders.ladder_file import planned_ladders
from cardarena_services.features.ladders.lookup import ladder_named
from cardarena_services.features.ladders.preparation import prepare_ladders
from cardarena_services.features.matches.models import Match, Queue
from cardarena_services.features.matches.queueing import open_matches
from cardarena_services.features.organising.organiser import Organiser
from cardarena_services.features.organising.seasons import stop_final
from cardarena_services.features.ratings.refit import Refitter
from cardarena_services.features.seasons.final import advance_seasons
from cardarena_services.features.seasons.knockout import advance_knockouts
from cardarena_services.features.seasons.models import Comparison, Season
from cardarena_services.features.seasons.results import season_result
from cardarena_services.matchmaking.finals import queue_finals, queue_ties
from cardarena_services.matchmaking.pool import read_pools
from cardarena_services.matchmaking.room import Room
from harness.played import add_bot, claim, house_version, open_season, play_and_store

DRAWS = HouseBot(lambda turn: turn.legal[-1], "Draws whenever it can.")


QUITS = HouseBot(lambda turn: "fold", "Never legal.")


class Contest:
    """Owners o0, o1... each have one entry, which plays as the bot given."""

    a_table, _pace = timedelta(milliseconds=1), 0.0

    def __init__(
        self,
        database,
        folder,
        bots,
        budget,
        seats=2,
        kinds=(),
        ladder='game = "kadi"',
        house=("steady",),
        **options,
    ):
        self.database, self._refitter = database, Refitter(database)
        file = folder / "ladders.toml"
        seated = "" if "house_bots" in ladder else f"\nhouse_bots = {list(house)}"
        file.write_text(f"[ladders.cup]\n{ladder}\nseats = {seats}{seated}")
        with database.writing() as session:
            prepare_ladders(session, planned_ladders(file))
            self.ladder = ladder_named(session, "cup")
        self.ids = [
            add_bot(database, f"o{at}", kind=dict(kinds).get(at, BotKind.HOSTED), ladder="cup")
            for at in range(len(bots))
        ]
        self.bots = dict(zip(self.ids, bots, strict=True))
        self.bots |= {house_version(database, name, "cup"): name for name in house}
        with database.writing() as session:
            options |= {"table_budget": budget, "closes_at": now(), "admits_connected": True}
            season = open_season(session, self.ladder, "spring", **options)
        self.season_id = season.id

    def schedule(self):
        """As Matchmaking and Rating would. Gives the open matches."""
        with self.database.writing() as session:
            room = Room({Queue.HOUSE: 0, Queue.NETWORK: 32}, 4)
            ties = advance_knockouts(session, [self.ladder])
            unplayed, under_way = advance_seasons(session, [self.ladder]), open_matches(session)
            for each in under_way:
                room.take(each.match.purpose, each.owner_ids, hosted=True)
            pools = read_pools(session, [self.ladder], under_way, {})
            queue_finals(session, pools, unplayed, room)
            queue_ties(session, pools, ties, room, 1.0)
            ranking_id = session.get(Season, self.season_id).ranking_id
            under_way = open_matches(session)
        self._refitter.refit(ranking_id)
        return under_way

    def play(self, each, most_tables=10**6):
        match = claim(self.database, each.match.id)
        match.tables = min(match.tables, most_tables)
        bots = self.playing(each.version_ids)
        assert play_and_store(self.database, match, bots, seed=match.id)
        with self.database.writing() as session:
            stored = session.get(Match, match.id)
            stored.started_at = stored.finished_at - stored.tables * self.a_table
        self.set_pace(self._pace)

    def set_pace(self, seconds):
        """Of each bot at a table. The machine's own speed must not decide what is played."""
        self._pace, tables = seconds, case((BotVersion.tables > 0, BotVersion.tables), else_=1)
        with self.database.writing() as session:
            session.exec(update(BotVersion).values(spent_seconds=seconds * tables))

    def playing(self, version_ids):
        return [self.bots.get(version, "steady") for version in version_ids]

    def play_until(self, done, stalled=None, **options):
        for _ in range(300):
            for each in self.schedule():
                if stalled not in each.version_ids:
                    self.play(each, **options)
            if done(result := self.result()):
                return result
        raise AssertionError(f"it never came to that: {result}")

    def play_out(self, **options):
        return self.play_until(lambda result: result.status == "closed", **options)

    def result(self):
        with self.database.reading() as session:
            return season_result(session, session.get(Season, self.season_id))

    def stop(self, **flags):
        stop_final(Organiser(self.database, "a test"), "cup", **{"even_unranked": False} | flags)
        return self.play_out()

    def finished(self):
        """Its rounds' matches, and any knockout's."""
        with self.database.reading() as session:
            apart = {at for ids in session.exec(select(Comparison.match_ids)) for at in ids}
            finished = session.exec(select(Match).where(Match.status == "finished"))
            return [match for match in finished if match.id not in apart]
