"""Refitting from the database."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from statistics import fmean

import pytest
from sqlmodel import select

from cardarena.games import game_type
from cardarena.house.bot import HouseBot
from cardarena_services.db.database import now
from cardarena_services.features.bots.models import Bot, BotKind, BotVersion, VersionStatus
from cardarena_services.features.bots.own_bots import retire
from cardarena_services.features.bots.sanctions import disqualify
from cardarena_services.features.bots.versions import activate, find_bot, version_with
from cardarena_services.features.ladders.ladder_file import planned_ladders
from cardarena_services.features.ladders.lookup import ladder_named
from cardarena_services.features.ladders.preparation import prepare_ladders
from cardarena_services.features.matches.models import PlayedTable
from cardarena_services.features.ratings.evidence import mark_for_refit, running_ranking
from cardarena_services.features.ratings.fields import roll_of
from cardarena_services.features.ratings.models import Ranking, Rating, RatingPoint
from cardarena_services.features.ratings.refit import Refitter
from cardarena_services.features.ratings.standings import standings
from cardarena_services.features.refusals import NotNow
from harness.played import (
    add_bot,
    add_match,
    claim,
    house_version,
    play_and_store,
    queue_match,
)
from harness.support import wait_until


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


def test_new_versions_of_every_house_bot_cut_nobody_off_from_the_scale(database, house):
    refitter, other = Refitter(database), add_bot(database, "ada")
    add_match(database, {other: "beginner", **house}, tables=120)
    before = ratings(database, refitter)
    with database.writing() as session:
        bots = [session.get(Bot, session.get(BotVersion, old).bot_id) for old in house]
        new = [version_with(session, bot, BotKind.HOUSE, "next")[0] for bot in bots]
        for version in new:
            activate(session, version)
    newcomer = add_bot(database, "bob")
    upgraded = {version.id: name for version, name in zip(new, house.values(), strict=True)}
    add_match(database, {newcomer: "beginner", **upgraded}, tables=120)

    after = ratings(database, refitter)
    assert after[new[0].id][:2] == (1500, 0)
    assert max(after[newcomer][1], after[other][1]) < 60
    assert after[other][0] == pytest.approx(before[other][0], abs=20)
    assert all(after[old] == before[old] for old in house)


def test_a_version_that_has_left_keeps_its_rating_and_still_counts_for_its_rivals(database, house):
    refitter, stays, leaves = Refitter(database), add_bot(database, "ada"), add_bot(database, "bob")
    steady = house_version(database, "steady")
    add_match(database, {stays: "beginner", leaves: "beginner", steady: "steady"}, tables=120)
    before = ratings(database, refitter)
    with database.writing() as session:
        retire(session, session.get(Bot, session.get(BotVersion, leaves).bot_id))

    after = ratings(database, refitter)
    assert after[leaves] == before[leaves]
    assert after[stays][0] == pytest.approx(before[stays][0], abs=10)
    with database.writing() as session:
        mark_for_refit(session, ladder_named(session, "kadi").id)
    assert ratings(database, Refitter(database))[stays] == pytest.approx(after[stays])


def test_provisional_rows_come_after_the_ranked_ones(database, house):
    proven, lucky = add_bot(database, "ada"), add_bot(database, "bob")
    add_match(database, {proven: "random", **house}, tables=102)
    add_match(database, {lucky: "steady", **dict.fromkeys(house, "random")}, tables=12)
    ratings(database, Refitter(database))
    with database.reading() as session:
        *ranked, last = standings(session, session.get(Ranking, ranking_id(database)))
    assert (last.version.id, last.rating.best_rank) == (lucky, None)
    assert last.rating.rating > ranked[0].rating.rating


def test_a_house_bot_too_slow_to_meet_the_rest_is_rated_outside_the_field(database, house):
    search = house_version(database, "search")
    add_match(database, {search: "steady", **house}, tables=102)
    with database.writing() as session:
        ranking = session.get(Ranking, ranking_id(database))
        assert roll_of(session, ranking, ()).field.owners.keys() == {search, *house}
        session.get(BotVersion, search).spent_seconds = 200
        assert roll_of(session, ranking, ()).field.guests.keys() == {search}


def test_a_clock_that_was_put_back_does_not_stop_refits(database, house):
    add_match(database, {add_bot(database, "ada"): "random", **house})
    with database.writing() as session:
        session.get(Ranking, ranking_id(database)).refit_after = now() + timedelta(hours=1)
    assert Refitter(database).refit(ranking_id(database))


def prepare(database, folder, text=""):
    (folder / "ladders.toml").write_text(text)
    with database.writing() as session:
        prepare_ladders(session, planned_ladders(folder / "ladders.toml"))


def test_new_rules_start_the_ratings_again(database, house, tmp_path, monkeypatch):
    refitter, bot = Refitter(database), add_bot(database, "ada")
    add_match(database, {bot: "random", **house}, tables=30)
    assert ratings(database, refitter)
    monkeypatch.setattr(game_type("kadi"), "newest_rules", 2)
    prepare(database, tmp_path)

    assert ratings(database, refitter) == {}
    add_match(database, {bot: "random", **house}, tables=6)
    assert ratings(database, refitter)[bot][2] == 6


def test_by_score_a_rating_is_the_mean_score_and_a_forfeit_gets_the_penalty(
    database, house, tmp_path
):
    refitter, quitter = Refitter(database), add_bot(database, "ada")
    add_match(database, {quitter: HouseBot(lambda turn: "fold", "Never legal."), **house}, 102)
    by_place = ratings(database, refitter)
    prepare(database, tmp_path, '[ladders.kadi]\nrank_by = "score"')

    with database.reading() as session:
        tables = session.exec(select(PlayedTable)).all()
    means = [fmean(table.scores[table.seating.index(at)] for table in tables) for at in range(3)]
    by_score = ratings(database, refitter)
    assert means[0] < 5, "its stand-in played well"
    expected = [-54, -means[1], -means[2]]
    assert [by_score[each][0] for each in (quitter, *house)] == pytest.approx(expected, abs=0.01)
    prepare(database, tmp_path)
    assert ratings(database, refitter)[quitter] == pytest.approx(by_place[quitter])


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
