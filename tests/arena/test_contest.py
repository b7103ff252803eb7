"""A contest on the organiser's own game, as docs/running-a-contest.md describes it."""

import csv
import json
import shlex
from datetime import datetime, timedelta
from zipfile import ZipFile
from zoneinfo import ZoneInfo

import pytest
import yaml
from playwright.sync_api import expect

from cardarena_services.features.organising import people, seasons, words
from cardarena_services.features.organising.organiser import Organiser
from cardarena_services.features.seasons.models import Season, SeasonStatus
from harness.raw_bot import RawBot
from harness.support import ROOT, wait_until
from tests.arena.fixtures import PASSWORD
from tests.own_games import KUHN_BETS, KUHN_FOLDS
from tests.web.browser import PHONE, fits_its_window

ROSTER = """Spring term
Student;Address;Team
Student A;a@example.org;Aces
Student B;b@example.org;Aces
Student C;c@example.org;Folders
Student D;d@example.org;
Student A;A@example.org;
Total: 4;;
"""


@pytest.fixture
def organiser(arena):
    """Leaves the shared arena with no contest."""
    yield (organiser := Organiser(arena.database, "a test"))
    words.set_front_page(organiser, "", "")
    people.set_audience(organiser, members_only=False)
    people.set_sign_up(organiser, invite_only=False)
    with arena.database.writing() as session:
        for season in arena.all(Season):
            season.hidden_from, season.status = None, SeasonStatus.CLOSED
            session.merge(season)


def press(page, name, *, sure=False, role="button"):
    page.get_by_role(role, name=name, exact=True).click()
    if sure:
        page.get_by_role("button", name="Yes, do it").click()
    assert fits_its_window(page)


def downloaded(page, part, name):
    with page.expect_download() as download:
        part.get_by_role("link", name=name).click()
    return download.value.path()


def rows_of(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def file_of(name, text):
    return {"name": name, "mimeType": "text/plain", "buffer": text.encode()}


def join(page, name, code):
    page.goto("/me")
    page.get_by_label("Your name").fill(name)
    page.get_by_label("Invite code").fill(code)
    press(page, "Sign up")
    page.goto("/me")
    return page


def upload(page, code, version=1):
    page.get_by_label("Drop a").set_input_files(file_of("bot.py", code))
    press(page, "Submit")
    expect(page.get_by_role("row").filter(has_text=f"v{version}")).to_contain_text("Passed")


@pytest.mark.long
def test_from_roster_to_marks_in_the_browser_alone(arena, organiser, browse):
    page = browse(arena.url, timezone_id="Africa/Nairobi")
    page.goto("/organiser")
    page.get_by_label("Your name").fill("staff")
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Sign in")

    press(page, "People", role="link")
    page.get_by_label("A CSV file").set_input_files(file_of("class.csv", ROSTER))
    press(page, "Preview")
    for said in ("4 new codes", "same person as line 3", "Passed over line 8"):
        expect(page.locator("main")).to_contain_text(said)
    press(page, "Invite")
    press(page, "Keep it to members")
    codes = [row["code"] for row in rows_of(downloaded(page, page, "Invite codes"))]

    press(page, "Front page", role="link")
    page.get_by_label("Title").fill("The Kuhn Cup")
    page.get_by_label("Text, in Markdown").fill("Three cards, and **one prize**.")
    press(page, "Save")
    press(page, "Seasons", role="link")
    page.get_by_label("Ladder", exact=False).first.select_option("cup")
    page.get_by_label("Season’s name").fill("term")
    day = datetime.now(ZoneInfo("Africa/Nairobi")) + timedelta(days=3)
    page.get_by_label("Deadline, in Africa/Nairobi", exact=True).fill(f"{day:%Y-%m-%d}T18:00")
    press(page, "Open the season")

    abroad = {"timezone_id": "Asia/Tokyo", "locale": "en-GB", "viewport": PHONE}
    a, b, c = (join(browse(arena.url, **abroad), *each) for each in zip("abc", codes, strict=False))
    upload(a, KUHN_BETS)
    expect(b.get_by_text("Your entry is bot v1")).to_be_visible()
    press(b, "Choose bot v1 as my entry")
    b.goto("/")
    expect(b.get_by_role("heading", name="The Kuhn Cup")).to_be_visible()
    expect(b.locator(".deadline")).to_contain_text("00:00 GMT+9")
    expect(b.get_by_role("timer")).to_contain_text("left")
    b.close()
    upload(a, KUHN_FOLDS, version=2)
    expect(a.get_by_text("Your entry is bot v1, which you chose")).to_be_visible()
    a.close()
    press(page, "See who has not entered", role="link")
    for who, state in (("B", "bot v1"), ("C", "no entry"), ("D", "not signed up")):
        expect(page.get_by_role("row").filter(has_text=f"Student {who}")).to_contain_text(state)
    upload(c, KUHN_FOLDS)

    press(page, "Seasons", role="link")
    season = page.get_by_role("region", name="Season term")
    season.get_by_role("button", name="Hide the standings").click()
    press(page, "Start the final now", sure=True)
    expect(season.get_by_role("link", name="Marks")).to_be_visible()
    c.goto("/ladders/cup/seasons/term")
    expect(c.locator("main")).to_contain_text("hidden")
    expect(c.locator("main")).not_to_contain_text("Aces")

    season.get_by_role("button", name="Play a knockout").click()
    press(page, "Yes, do it")
    expect(season).to_contain_text("1 of the knockout’s 1 tie decided")
    press(page, "Open the bracket", role="link")
    c.goto(page.url)
    expect(c.get_by_role("heading", level=1)).to_have_text("Knockout")
    press(page, "Reveal round 1", sure=True)
    expect(c.get_by_role("heading", level=1)).to_have_text("Aces wins the knockout")
    press(c, "Watch one", role="link")
    expect(c.locator(".spot").first).to_be_visible()
    c.close()

    page.goto("/organiser")
    press(page, "Show the standings", sure=True)
    marks = rows_of(downloaded(page, season, "Marks"))
    assert [(row["name"][-1], row["team"], row["version"], row["rank"]) for row in marks] == [
        ("A", "Aces", "1", "1"),
        ("B", "Aces", "1", "1"),
        ("C", "Folders", "1", "2"),
        ("D", "", "", ""),
    ]
    assert float(marks[0]["low"]) > float(marks[2]["high"]) and not marks[2]["surely_beat"]
    assert marks[3]["remark"] == "did not sign up"
    with ZipFile(downloaded(page, season, "Standings and code")) as results:
        assert "standings.csv" in results.namelist()


def test_the_workflow_submits_with_a_token_that_can_do_nothing_else(arena, organiser, user):
    seasons.open_season(
        organiser, "cup", "pushed", datetime.now().astimezone() + timedelta(3.5), 100
    )
    people.set_audience(organiser, members_only=True)
    job = yaml.safe_load((ROOT / "examples/submit-on-push.yml").read_text())["jobs"]["submit"]
    command = job["steps"][-1]["run"].replace("$LADDER", "cup").replace("$NAME", job["env"]["NAME"])
    token, server = user.ok("submit-token").strip(), arena.user(signed_up=False)
    server.write("bot.py", KUHN_BETS)
    pushed = server.run(*shlex.split(command)[1:], CARDARENA_TOKEN=token, TZ="Asia/Tokyo")
    assert pushed.returncode == 0, pushed.stderr
    assert "JST, in 3 days. Your entry is mybot version 1" in pushed.stdout + pushed.stderr

    for arguments in (["retire", "mybot"], ["enter", "cup", "mybot"], ["submit-token"]):
        refused = server.run(*arguments, CARDARENA_TOKEN=token)
        assert refused.returncode == 1 and "can only submit" in refused.stderr
    with RawBot(arena.server, token, ladder="cup") as bot:
        assert "can only submit" in bot.refusal()[1]
    signed = {"Authorization": f"Bearer {token}"}
    assert arena.http.post("/api/v1/me/token", headers=signed).status_code == 403

    assert "mybot version 1, which you chose" in user.ok("enter", "cup", "mybot")
    assert "choose from 1" in user.refused("enter", "cup", "mybot", "--version", 2, status=2)
    assert "your best-rated" in user.ok("enter", "cup", "--best")


def test_hidden_standings_reach_no_stream_or_command(arena, organiser, user):
    seasons.open_season(organiser, "cup", "veiled", None, 100)

    def standings_told():
        with RawBot(arena.server, user.token, ladder="cup", table_limit=4) as bot:
            bot.play_on()
        return bot.standings

    def rating():
        return json.loads(user.ok("status", "--json"))["bots"][0]["versions"][0]["standing"]

    wait_until(standings_told, "a rating")
    assert rating() is not None
    seasons.hide(organiser, "cup", None)
    assert (standings_told(), rating()) == ([], None)
    assert "hidden" in user.ok("status")
