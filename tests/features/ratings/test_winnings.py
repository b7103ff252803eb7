"""A heads-up hold'em ladder's figures, from its tables to its API."""

import csv

import pytest
from sqlmodel import select

from cardarena.house.bot import HouseBot
from cardarena_services.features.bots.models import BotKind
from cardarena_services.features.ladders.ladder_file import planned_ladders
from cardarena_services.features.ladders.lookup import ladder_named
from cardarena_services.features.ladders.preparation import prepare_ladders
from cardarena_services.features.ratings.evidence import mark_for_refit, running_ranking
from cardarena_services.features.ratings.fields import roll_of
from cardarena_services.features.ratings.refit import Refitter
from cardarena_services.features.seasons.export import marks_csv
from cardarena_services.features.seasons.models import Season
from cardarena_services.web.queries.ladders import head_to_head, standings_of
from harness.played import add_bot, add_match, house_version
from harness.support import wait_until
from tests.features.seasons.contest import Contest

pytestmark = pytest.mark.parametrize("database", ["sqlite"], indirect=True)

POKER = 'game = "holdem"\noptions = { hands = 2 }\nhouse_bots = ["steady"]'
FOLDS = HouseBot(lambda turn: "fold" if turn.view.to_call else "check", "Never pays.")
LIMPS = HouseBot(lambda turn: "call" if turn.view.to_call == 1 else FOLDS.act(turn), "Then folds.")
RAISES = HouseBot(lambda turn: turn.legal[-1], "Bets all that it has.")
LEAVES = HouseBot(
    lambda turn: "?" if turn.view.hand_number > 1 else turn.legal[-1], "Quits while ahead."
)


@pytest.fixture
def steady(database, tmp_path):
    (tmp_path / "ladders.toml").write_text(f"[ladders.cup]\n{POKER}")
    with database.writing() as session:
        prepare_ladders(session, planned_ladders(tmp_path / "ladders.toml"))
    return house_version(database, "steady", "cup")


def rows(database):
    """By owner, after a refit."""
    with database.writing() as session:
        ranking = running_ranking(session, ladder_named(session, "cup").id)
        mark_for_refit(session, ranking.ladder_id)
    wait_until(lambda: Refitter(database).refit(ranking.id), "the refit's turn")
    with database.reading() as session:
        found = standings_of(session, ladder_named(session, "cup"), None, None)
    return {row.owner: row for row in found.rows}


def test_a_forfeiters_rival_wins_what_it_loses(database, steady):
    add_match(
        database, {add_bot(database, "ada", ladder="cup"): LEAVES, steady: LIMPS}, ladder="cup"
    )
    found = rows(database)
    assert found["ada"].fault_rate == 1
    assert found["ada"].winnings == pytest.approx(-found["house"].winnings)
    assert found["ada"].rating < 0 < found["house"].rating
    with database.reading() as session:
        met = head_to_head(session, ladder_named(session, "cup"), 2)
    assert met.scores[0][1].lead == pytest.approx(found["house"].winnings)


def test_a_leader_allows_for_a_newcomer_that_beats_it(database, steady):
    weak = add_bot(database, "weak", ladder="cup")
    add_match(database, {steady: "steady", weak: "random"}, 400, ladder="cup")
    before = rows(database)["house"]
    assert before.low > 0 and (before.best_rank, before.worst_rank) == (1, 1)

    new = add_bot(database, "new", ladder="cup")
    unseen = rows(database)["house"]
    add_match(database, {steady: FOLDS, new: RAISES}, 12, ladder="cup")
    young = rows(database)["house"]
    add_match(database, {steady: FOLDS, new: RAISES}, 400, seed=1, ladder="cup")
    add_match(database, {weak: FOLDS, new: RAISES}, 400, ladder="cup")
    after = rows(database)["house"]

    assert after.rank == 2 and after.rating < before.low
    for early in (unseen, young):
        assert early.rating == pytest.approx(before.rating, abs=1)
        assert -75 <= early.low <= after.rating <= early.high <= 75
        assert (early.best_rank, early.worst_rank) == (1, 2)


def test_a_connected_bot_that_is_away_is_not_about_to_join(database, steady):
    hosted = add_bot(database, "ada", ladder="cup")
    add_bot(database, "bob", kind=BotKind.CONNECTED, ladder="cup")
    with database.reading() as session:
        ranking = running_ranking(session, ladder_named(session, "cup").id)
        assert roll_of(session, ranking, ()).newcomers.versions == {steady, hosted}


def test_a_final_keeps_winnings_beside_its_capped_ratings(database, tmp_path):
    contest = Contest(database, tmp_path, ["steady", "random"], budget=48, ladder=POKER)
    result = contest.play_out()
    first, lead = result.rows[0], result.head_to_head.scores[0][1].lead
    assert all(-75 <= row.low <= row.rating <= row.high <= 75 for row in result.rows)
    # Half of its tables are against its twin, the anchor, where it breaks even.
    assert lead == pytest.approx(2 * first.winnings, rel=0.1) and "capped at ±75" in result.scale
    with database.writing() as session:
        season = session.exec(select(Season)).one()
        marks = next(csv.DictReader(marks_csv(session, season).splitlines()))
        # As the upgrade leaves a season that had closed.
        season.zero_sum = False
    assert (marks["unit"], float(marks["winnings"])) == ("bb/100", round(first.winnings, 2))
    assert contest.result().head_to_head.scores[0][1].lead == pytest.approx(2 * lead)
