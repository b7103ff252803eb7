"""Refitting from the database."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlmodel import select

from cardarena.house.bot import HouseBot
from cardarena_services.features.bots.models import Bot, BotKind, BotVersion, VersionStatus
from cardarena_services.features.bots.sanctions import disqualify
from cardarena_services.features.bots.versions import activate, find_bot, version_with
from cardarena_services.features.ladders.lookup import ladder_named
from cardarena_services.features.ratings.models import Rating, RatingPoint
from cardarena_services.features.ratings.rankings import running_ranking
from cardarena_services.features.ratings.refit import Refitter
from cardarena_services.features.refusals import NotNow
from tests.features.played import (
    add_bot,
    add_match,
    claim,
    house_version,
    play_and_store,
    queue_match,
)
from tests.support import wait_until


def ranking_id(database):
    with database.reading() as session:
        return running_ranking(session, ladder_named(session, "kadi").id).id


def ratings(database, refitter):
    wait_until(lambda: refitter.refit(ranking_id(database)), "the refit's turn")
    with database.reading() as session:
        rows = session.exec(select(Rating))
        return {row.version_id: (row.rating, row.deviation, row.tables) for row in rows}


@pytest.fixture
def house(database):
    return {house_version(database, name): name for name in ("steady", "beginner")}


def test_a_disqualified_bots_matches_are_as_if_never_played(database, house):
    refitter = Refitter(database)
    honest, cheat = add_bot(database, "ada"), add_bot(database, "bob")
    add_match(database, {honest: "beginner", **house})
    before = ratings(database, refitter)
    steady = house_version(database, "steady")
    add_match(database, {cheat: "random", honest: "steady", steady: "random"}, seed=1)
    under_way = claim(database, queue_match(database, [cheat, *house]))
    assert ratings(database, refitter)[honest] != before[honest]

    with database.reading() as session:
        bot = find_bot(session, ladder_named(session, "kadi"), "BOB", "bot")
    assert [disqualify(database, bot, "threw games") for _ in range(2)] == [1, 0]
    assert not play_and_store(database, under_way, ["random"] * 3)

    after = ratings(database, refitter)
    assert after.keys() == before.keys()
    assert all(after[version] == pytest.approx(before[version]) for version in before)
    with database.writing() as session, pytest.raises(NotNow, match="disqualified"):
        version_with(session, bot, BotKind.HOSTED, "another try")


def test_many_processes_make_one_refit_between_them(database, house):
    add_match(database, {add_bot(database, "ada"): "random", **house})
    with ThreadPoolExecutor(4) as pool:
        assert (
            sum(pool.map(lambda _: Refitter(database).refit(ranking_id(database)), range(4))) == 1
        )
    with database.reading() as session:
        assert len(session.exec(select(RatingPoint)).all()) == 3


def test_the_scale_carries_over_to_a_new_anchor_version(database, house):
    refitter, other = Refitter(database), add_bot(database, "ada")
    old, beginner = house
    add_match(database, {other: "random", **house}, tables=60)
    with database.writing() as session:
        bot = session.get(Bot, session.get(BotVersion, old).bot_id)
        new, _ = version_with(session, bot, BotKind.HOUSE, "weaker")
        activate(session, new)
    add_match(database, {new.id: "random", other: "random", beginner: "beginner"}, tables=30)

    fitted = ratings(database, refitter)
    assert fitted[old][0] == 1500
    assert fitted[new.id][0] < 1350


def test_a_bot_that_keeps_forfeiting_most_of_its_tables_is_paused(database, house):
    version_id = add_bot(database, "ada")
    broken = HouseBot(lambda turn: "fold", "Never legal.")

    def status_after(*bots):
        for bot in bots:
            add_match(database, {version_id: bot, **house}, tables=3)
        with database.reading() as session:
            return session.get(BotVersion, version_id)

    assert status_after(broken, broken, "random", broken, broken).status == VersionStatus.ACTIVE
    paused = status_after(broken)
    assert paused.status == VersionStatus.PAUSED
    assert "it answered 'fold'" in paused.status_reason
