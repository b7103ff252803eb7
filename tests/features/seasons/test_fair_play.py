"""What a final finds out beside its order: house bots beaten, copies, and pairs that stand out."""

import csv

import httpx
import pytest
from sqlmodel import delete, select

from cardarena.games.kadi import starter
from cardarena.house import house_bot
from cardarena.house.bot import HouseBot
from cardarena_services.features.matches.models import Match
from cardarena_services.features.ratings.models import Rating
from cardarena_services.features.seasons.export import marks_csv
from cardarena_services.features.seasons.fair_play import findings
from cardarena_services.features.seasons.models import Comparison, Season
from harness.dashboard import serving
from tests.features.seasons.contest import QUITS, Contest

pytestmark = pytest.mark.parametrize("database", ["sqlite"], indirect=True)

PASSWORD = "twenty-four characters or more"


def submitted(act):
    """As a bot of its own process plays, which is never asked a forced move."""
    return HouseBot(lambda turn: act(turn) if len(turn.legal) > 1 else turn.legal[0], "")


def marks_of(final):
    with final.database.reading() as session:
        text = marks_csv(session, session.get(Season, final.season_id))
    rows = csv.DictReader(text.splitlines())
    return {row["owner"]: (row["surely_beat"], row["undecided"]) for row in rows}


def findings_of(final):
    with final.database.reading() as session:
        return findings(session, final.ladder, session.get(Season, final.season_id))


def test_house_bots_are_met_in_a_quarter_of_the_time_and_the_marks_then_stay(database, tmp_path):
    final = Contest(
        database, tmp_path, ["steady", QUITS], 2000, house=("steady", "random", "search")
    )
    final.play_out()
    marks = {"o0": ("random", "steady search"), "o1": ("", "search")}
    assert marks_of(final) == marks
    with database.writing() as session:
        rows = [each for each in session.exec(select(Comparison)) if each.house_id]
        whole = sum(match.seconds for match in session.exec(select(Match)) if not match.secret)
        assert 0 < sum(each.seconds for each in rows) <= whole / 4
        assert [each.tables for each in rows if each.sure] == [100] * 3
        session.exec(delete(Rating))
    assert marks_of(final) == marks


def test_a_final_that_is_stopped_names_what_it_left_undone(database, tmp_path):
    final = Contest(database, tmp_path, ["steady", "random"], 2000)
    for each in final.schedule():
        final.play(each)
    final.stop(even_unranked=True)
    assert marks_of(final) == {"o0": ("", "steady"), "o1": ("", "steady")}
    (left,) = findings_of(final)["Entries that play alike"]
    assert left.words == "Too little play to compare: o0/bot v1, o1/bot v1."


def test_copies_are_found_and_a_bot_with_one_rule_of_its_own_is_not(database, tmp_path):
    def own(turn):
        return (
            "draw" if turn.legal[-1] == "draw" and len(turn.view.hand) == 6 else starter.act(turn)
        )

    acts = house_bot("kadi", "beginner").act, starter.act, own, *[lambda turn: turn.legal[0]] * 2
    final = Contest(database, tmp_path, list(map(submitted, acts)), 40)
    final.play_out()
    assert [each.words for each in findings_of(final)["Entries that play alike"]] == [
        "o0/bot v1 and house:beginner made all the same moves.",
        "o1/bot v1 and the starter made all the same moves.",
        "o3/bot v1 and o4/bot v1 made all the same moves.",
    ]


def test_the_organiser_alone_is_shown_a_pair_that_stands_out_with_its_tables(database, tmp_path):
    final = Contest(database, tmp_path, ["steady"] * 4, 720)
    fed, feeder, *_ = final.ids
    final.playing = lambda ids: [QUITS if at == feeder and fed in ids else "steady" for at in ids]
    assert all(row.rank for row in final.play_out().rows)
    (pair,) = findings_of(final)["Pairs that stand out"]
    assert pair.words.startswith("o0/bot v1 does") and "better with o1/bot v1" in pair.words

    page, table = "/organiser/ladders/cup/fair-play?season=spring", "/matches/{}/tables/{}"
    with serving(database, organiser_password=PASSWORD) as public:
        assert public.get(page, follow_redirects=False).status_code == 303
        headers = {"Sec-Fetch-Site": "same-origin"}
        with httpx.Client(base_url=public.url, trust_env=False, headers=headers) as organiser:
            organiser.post("/organiser/sign-in", data={"name": "staff", "password": PASSWORD})
            assert page in organiser.get("/organiser").text
            shown = organiser.get(page, timeout=60).text
            assert pair.words in shown and table.format(*pair.tables[0]) in shown
            assert "o1" in organiser.get(table.format(*pair.tables[0])).text
            assert "None." in organiser.get(page.partition("?")[0]).text
