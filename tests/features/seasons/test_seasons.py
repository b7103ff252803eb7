from sqlmodel import select

from cardarena_services.db.database import now
from cardarena_services.features.bots.models import BotVersion
from cardarena_services.features.ladders.ladder_file import planned_ladders
from cardarena_services.features.ladders.lookup import ladder_named
from cardarena_services.features.ladders.preparation import prepare_ladders
from cardarena_services.features.ratings.models import Rating
from cardarena_services.features.ratings.rankings import running_ranking
from cardarena_services.features.seasons import lifecycle
from cardarena_services.features.seasons.models import SeasonEntry
from tests.features.played import add_bot


def test_a_final_waits_for_trials_and_takes_a_proven_bot_over_a_lucky_one(database):
    proven, lucky = add_bot(database, "ada", "proven"), add_bot(database, "ada", "lucky")
    last_minute = add_bot(database, "bob")
    with database.writing() as session:
        ladder = ladder_named(session, "kadi")
        shared = {"ranking_id": running_ranking(session, ladder.id).id, "provisional": False}
        session.add(Rating(version_id=proven, rating=1600, deviation=5, **shared))
        session.add(Rating(version_id=lucky, rating=1700, deviation=90, **shared))
        session.get(BotVersion, last_minute).status = "trial"
        lifecycle.open_season(session, ladder, "spring", table_budget=100, closes_at=now())
        assert lifecycle.advance_seasons(session) == {}

        session.get(BotVersion, last_minute).status = "active"
        assert list(lifecycle.advance_seasons(session).values()) == [100]
        assert set(session.exec(select(SeasonEntry.version_id))) == {proven, last_minute}


def test_a_season_with_no_entries_closes_and_outlasts_its_ladder(database):
    with database.writing() as session:
        ladder = ladder_named(session, "kadi")
        lifecycle.open_season(session, ladder, "empty", table_budget=100, closes_at=now())
        assert lifecycle.advance_seasons(session) == {}
        prepare_ladders(session, planned_ladders(None)[1:])
        assert (
            lifecycle.season_named(session, ladder_named(session, "kadi"), "empty").status
            == "closed"
        )
