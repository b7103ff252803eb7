"""Finals from their freeze to their standings, with house bots' play standing in for entries'."""

from datetime import timedelta

import pytest
from sqlmodel import col, select

from cardarena_services.db.database import now
from cardarena_services.features.bots.models import Bot, BotVersion
from cardarena_services.features.bots.sanctions import disqualify
from cardarena_services.features.ladders.ladder_file import planned_ladders
from cardarena_services.features.ladders.lookup import ladder_named
from cardarena_services.features.ladders.preparation import prepare_ladders
from cardarena_services.features.matches import leases
from cardarena_services.features.matches.models import Match
from cardarena_services.features.ratings.evidence import running_ranking
from cardarena_services.features.ratings.models import Rating
from cardarena_services.features.refusals import NotNow
from cardarena_services.features.seasons import lifecycle
from cardarena_services.features.seasons.final import advance_seasons
from cardarena_services.features.seasons.models import SeasonEntry
from harness.played import add_bot, open_season
from tests.features.seasons.contest import DRAWS, QUITS, Contest

SLOWLY = 1.2
"""Seconds a table, which makes for many small matches."""

quickly = pytest.mark.parametrize("database", ["sqlite"], indirect=True)


@pytest.fixture
def contest(database, tmp_path):
    return lambda *arguments, **options: Contest(database, tmp_path, *arguments, **options)


def test_a_final_waits_for_trials_and_takes_a_proven_bot_over_a_lucky_one(database):
    proven, lucky = add_bot(database, "ada", "proven"), add_bot(database, "ada", "lucky")
    last_minute = add_bot(database, "bob")
    with database.writing() as session:
        ladder = ladder_named(session, "kadi")
        shared = {"ranking_id": running_ranking(session, ladder.id).id, "provisional": False}
        session.add(
            Rating(version_id=proven, rating=1600, deviation=5, low=1590, high=1610, **shared)
        )
        session.add(
            Rating(version_id=lucky, rating=1700, deviation=90, low=1524, high=1876, **shared)
        )
        session.get(BotVersion, last_minute).status = "trial"
        open_season(session, ladder, "spring", table_budget=100, closes_at=now())
        assert advance_seasons(session, [ladder]) == {}

        session.get(BotVersion, last_minute).status = "active"
        assert advance_seasons(session, [ladder])[ladder.id]
        assert set(session.exec(select(SeasonEntry.version_id))) == {proven, last_minute}


def test_a_season_with_no_entries_closes_and_outlasts_its_ladder(database):
    with database.writing() as session:
        ladder = ladder_named(session, "kadi")
        open_season(session, ladder, "empty", table_budget=100, closes_at=now())
        advance_seasons(session, [ladder])
        prepare_ladders(session, planned_ladders(None)[1:])
        season = lifecycle.season_named(session, ladder_named(session, "kadi"), "empty")
        assert (season.status, season.ending) == ("closed", "no_entries")


@quickly
def test_a_small_budget_is_shared_and_the_house_fills_only_the_empty_seat(contest):
    result = contest([DRAWS, "steady"], 300, seats=3).play_out()
    assert [(row.owner, row.rank) for row in result.rows] == [("o1", 1), ("o0", 2)]
    assert 100 <= result.rows[0].tables == result.rows[1].tables <= 300
    assert result.ending == "settled"
    assert "house:steady filled" in result.scale


@quickly
def test_tie_breaks_go_to_those_in_doubt_who_are_shown_as_level_when_the_budget_ends(contest):
    final = contest(["steady", QUITS, "steady"], 720)
    result = final.play_out()
    first, second, last = result.rows
    assert (result.ending, result.order_settled, last.owner) == ("budget", False, "o1")
    assert [row.level_with_next for row in result.rows] == [True, False, False]
    assert first.tables == second.tables == last.tables
    assert first.tie_break_tables == second.tie_break_tables > last.tie_break_tables == 0
    assert sum(match.tables for match in final.finished()) <= 720
    assert result.head_to_head.scores[0][2].share == 1


def test_matches_that_are_cut_short_or_void_are_made_up(contest):
    final = contest(["steady"] * 2, 24)
    first, *others = final.schedule()
    for each in others:
        final.play(each)
    with final.database.writing() as session:
        leases.cancel(session, col(Match.id) == first.match.id, "by the operator")
        session.get(Match, first.match.id).finished_at = now() - timedelta(minutes=1)
    assert final.result().waiting_for == (
        "Round 1 waits for 1 lineup, with o0/bot, o1/bot. A match failed: by the operator."
    )
    result = final.play_out(most_tables=2)
    assert (result.rows[0].tables, sum(match.tables for match in final.finished())) == (16, 24)


@quickly
def test_others_play_on_past_a_slow_entry_and_a_stop_counts_only_whole_rounds(contest):
    final = contest(["steady"] * 5, 640)
    final.set_pace(SLOWLY)
    final.play_until(lambda result: result.rows[0].tables >= 12)
    counted = len(final.finished())
    final.play_until(lambda _: len(final.finished()) > counted + 12, stalled=final.ids[0])

    result = final.stop()
    assert (result.ending, len({row.tables for row in result.rows})) == ("stopped", 1)
    rated = sum(match.tables for match in final.finished() if match.ranking_id)
    assert 2 * rated == 5 * result.rows[0].tables
    assert [row.rank for row in result.rows] == [1, 2, 3, 4, 5]
    assert sum(row.rating for row in result.rows) == pytest.approx(5 * 1500)


def test_stopping_with_no_games_needs_a_second_flag_and_says_why_nobody_is_ranked(contest):
    final = contest(["random"] * 2, 1000)
    final.schedule()
    with pytest.raises(NotNow, match="--unranked"):
        final.stop()
    result = final.stop(even_unranked=True)
    assert "the operator stopped" in result.ended_because
    assert {(row.rank, row.unranked_because) for row in result.rows} == {
        (None, "it had 0 tables that count, and needs 12")
    }


@quickly
def test_a_connected_entry_that_stays_away_is_unranked_and_the_rest_go_on(contest):
    final = contest(["steady", "steady", DRAWS], 400, kinds={0: "connected"}, patience_seconds=0.12)
    result = final.play_out()
    assert [(row.owner, row.rank) for row in result.rows] == [("o1", 1), ("o2", 2), ("o0", None)]
    assert "not connected" in result.rows[-1].unranked_because


def test_after_a_disqualification_the_rest_are_levelled_as_if_it_had_never_played(contest):
    final = contest(["steady"] * 6, 96)
    final.play_until(lambda result: result.rows[0].tables)
    with final.database.reading() as session:
        bot = session.get(Bot, session.get(BotVersion, final.ids[0]).bot_id)
    disqualify(final.database, bot, "a second account")

    *ranked, out = final.play_out().rows
    assert (out.owner, out.tables, out.unranked_because) == ("o0", 0, "it was disqualified")
    assert len({row.tables for row in ranked}) == 1


@quickly
def test_tables_show_as_they_are_played_before_their_round_is_whole(contest):
    final = contest(["steady"] * 3, 360)
    first, *_ = final.schedule()
    final.play(first)
    rows = final.result().rows
    assert {row.tables for row in rows} == {0}
    assert sorted(row.tables_uncounted for row in rows) == [0, *[first.match.tables] * 2]


@quickly
def test_a_circle_is_named(contest):
    final = contest(["steady"] * 3, 720)

    def playing(version_ids):
        """Each gives way to the next."""
        after = dict(zip(final.ids, [*final.ids[1:], final.ids[0]], strict=True))
        return [QUITS if after.get(each) in version_ids else "steady" for each in version_ids]

    final.playing = playing
    result = final.play_out()
    (circle,) = result.circles
    assert "".join(each.owner[1] for each in circle) in "21021"
    assert not result.order_settled
