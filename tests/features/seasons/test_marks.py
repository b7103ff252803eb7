"""Who gets which result, as people move, drop out, are linked or are sanctioned."""

import csv
import re
from functools import partial

import pytest
from sqlalchemy import update
from sqlmodel import select

from cardarena_services.features.accounts.members import authenticate, issue_token
from cardarena_services.features.accounts.models import Invite
from cardarena_services.features.accounts.owners import owner_named
from cardarena_services.features.bots.own_bots import account_of
from cardarena_services.features.organising import people, play, seasons
from cardarena_services.features.organising.entrants import progress_of_all
from cardarena_services.features.organising.models import LoggedAction
from cardarena_services.features.organising.organiser import Organiser
from cardarena_services.features.refusals import Forbidden, NotNow
from cardarena_services.features.seasons.export import marks_csv, unclaimed_warning
from cardarena_services.features.seasons.models import Season
from harness.dashboard import serving
from harness.played import add_bot
from tests.features.accounts.test_teams import codes, invite, join, works
from tests.features.seasons.contest import QUITS, Contest
from tests.web.test_organiser import OWN_PAGE, PASSWORD

quickly = pytest.mark.parametrize("database", ["sqlite"], indirect=True)
ROSTER = "name,team\nA A,Red\nB B,Red\nC C,Blue\nD D,\nE E,Gold\n"


class Course(Contest):
    """A and C have signed up, for Red and Blue. So has o0, with no code. Only Blue plays well."""

    def __init__(self, database, folder):
        super().__init__(database, folder, [QUITS], 240)
        self.organiser, self.codes = Organiser(database, "a test"), codes(database, ROSTER)
        self.tokens = {at: join(database, at, self.codes["abc".index(at)])[1] for at in "ac"}
        self.bots[add_bot(database, "Red", ladder="cup")] = QUITS
        add_bot(database, "Blue", ladder="cup")

    def marks(self, *columns):
        with self.database.reading() as session:
            text = marks_csv(session, session.get(Season, self.season_id))
        return [tuple(map(row.get, columns)) for row in csv.DictReader(text.splitlines())]

    def warning(self):
        with self.database.reading() as session:
            return unclaimed_warning(session, session.get(Season, self.season_id))

    def entered(self):
        with self.database.reading() as session:
            return {each.owner.name for each in progress_of_all(session) if each.entries}

    def statuses(self, owner):
        with self.database.reading() as session:
            return [
                each.versions[0].status
                for each in account_of(session, owner_named(session, owner)).bots
            ]


@pytest.fixture
def course(database, tmp_path):
    return Course(database, tmp_path)


def test_marks_follow_links_and_corrections_but_not_a_later_change_of_team(course):
    course.play_out()
    assert "result of o0" in course.warning()
    people.link(course.organiser, "E E", "o0")
    before = course.marks("owner", "remark", "too_close_to_call")
    assert not course.warning() and before == [
        ("Red", "", "with Gold"),
        ("Red", "did not sign up", "with Gold"),
        ("Blue", "", ""),
        ("", "did not sign up", ""),
        ("Gold", "", "with Red"),
    ]
    ranks = course.marks("rank")
    assert ranks[0] == ranks[1] != ranks[2] == ("1",)

    for person, team in (("A A", "blue"), ("D D", "Green"), ("C C", "Green"), ("A A", "Green")):
        people.move(course.organiser, person, team)
    assert course.statuses("Green") == ["active"]
    assert course.marks("team") == [("Red",), ("Red",), ("Blue",), ("",), ("Gold",)]
    assert course.marks("rank") == ranks
    people.move(course.organiser, "B B", "Green", correcting=True)
    assert course.marks("team", "rank")[1] == ("Green", "1")


@quickly
def test_marks_name_sanctions_and_people_counts_only_what_the_marks_do(course):
    people.link(course.organiser, "D D", "o0")
    play.disqualify(course.organiser, "cup", "Red/bot", "copied")
    course.play_out()
    add_bot(course.database, "Red", "too-late", ladder="cup")
    assert course.entered() == {"Blue", "o0"}
    people.ban(course.organiser, "o0")
    assert course.entered() == {"Blue"}
    assert course.marks("rank", "remark")[:4] == [
        ("", "disqualified"),
        ("", "did not sign up; disqualified"),
        ("1", ""),
        ("2", "banned after the final"),
    ]


def test_each_change_says_beforehand_what_it_then_does_and_is_logged(course):
    database, organiser, (a, c) = course.database, course.organiser, course.tokens.values()
    with database.writing() as session:
        for_pushes = issue_token(session, authenticate(session, c).member.id, submit_only=True)

    def do(action, **terms):
        foreseen = organiser.foresee(partial(action, **terms))
        assert action(organiser, **terms).text == foreseen
        with database.reading() as session:
            assert foreseen in session.exec(select(LoggedAction.text)).all()
        return foreseen

    do(people.rename, owner="red", name="Rubies")
    assert "Blue, so its bots are retired" in do(people.move, person="C C", team="rubies")
    assert course.statuses("Blue") == ["retired"] and not works(database, for_pushes)
    with database.reading() as session:
        assert authenticate(session, c).owner.name == "Rubies"
    assert "Rubies keeps its bots" in do(people.remove, person="A A")
    assert not works(database, a) and works(database, c)

    fresh = people.cancel_code(organiser, course.codes[1]).code
    with pytest.raises(Forbidden, match="cancelled"):
        join(database, "b", course.codes[1])
    owner, stolen = join(database, "b", fresh)
    assert owner == "Rubies" and "tokens of b" in do(people.cancel_code, person="B B")
    assert not works(database, stolen)
    assert {row.owner for row in course.play_out().rows} == {"Rubies", "o0"}


@quickly
def test_a_token_whose_holder_an_earlier_release_did_not_keep_is_linked_before_it_moves(course):
    with course.database.writing() as session:
        session.exec(update(Invite).values(member_id=None))
    with pytest.raises(NotNow, match="link them to it first"):
        people.move(course.organiser, "A A", "")
    with pytest.raises(NotNow, match="already signed up"):
        people.link(course.organiser, "A A", "Blue")
    assert "No bot, log, token or entry changes" in people.link(course.organiser, "A A", "Red").text
    people.move(course.organiser, "A A", "")
    assert (course.statuses("a"), course.statuses("Red")) == ([], ["active"])


@quickly
def test_both_files_begin_with_the_course_systems_own_columns(database, tmp_path):
    contest = Contest(database, tmp_path, ["steady"] * 2, 24)
    theirs = [
        ["Student", "ID", "SIS Login ID", "Section", "=Quiz (7)", "rank"],
        ["Wang, Wei", "11", "WWang@X.org", "One", "-1.50", "x"],
        ["Wang, Wei", "12", "WWang2@X.org", "Two", "", ""],
    ]
    saved = "\n".join(",".join(f'"{cell}"' for cell in row) for row in theirs)
    sent = invite(database, saved).codes
    people.link(Organiser(database, "a test"), "12", "o1")
    contest.play_out()
    with database.reading() as session:
        marks = marks_csv(session, session.get(Season, contest.season_id))
    for text, last in ((sent, "rank"), (marks, "roster rank")):
        headings, *rows = (row[:6] for row in csv.reader(text.splitlines()))
        assert (headings, rows) == ([*theirs[0][:4], "'=Quiz (7)", last], theirs[1:])
    assert [row["owner"] for row in csv.DictReader(marks.splitlines())] == ["", "o1"]


@quickly
def test_the_pages_give_a_closed_seasons_places_with_their_doubts_and_sanctions(course):
    _, second, third = (row.owner for row in course.play_out().rows)
    seasons.begin_knockout(course.organiser, "cup", "spring", 2, 8)
    play.disqualify(course.organiser, "cup", "Blue/bot", "copied")
    with serving(course.database, organiser_password=PASSWORD) as site:

        def words(path, **form):
            page = site.request("POST" if form else "GET", path, data=form, follow_redirects=True)
            return " ".join(re.sub("<.*?>|&nbsp;", " ", page.text).split())

        assert (
            f"1st: Blue (disqualified). 2nd: {second} (too close to call). 3rd: {third}"
            in words("/")
        )
        site.headers.update(OWN_PAGE)
        mine = words("/me/sign-in", token=course.tokens["a"])
        assert f"came {'2nd' if second == 'Red' else '3rd'} of 3 (too close to call)" in mine
        season = "/ladders/cup/seasons/spring"
        assert "v1 disqualified" in words(season)
        words("/organiser/sign-in", password=PASSWORD)
        early = words(f"/organiser{season}/reveal", round=1, sure="yes")
        assert "Round 1 is still being played" in early and "bot disqualified" in early
