"""A contest on the organiser's own game, as docs/running-a-contest.md describes it."""

import csv
import json
import re
import shlex
from datetime import datetime, timedelta
from zipfile import ZipFile
from zoneinfo import ZoneInfo

import pytest
import yaml
from playwright.sync_api import expect
from sqlalchemy import update

from cardarena_services.db.database import now
from cardarena_services.features.organising import front_page, people, seasons
from cardarena_services.features.organising.organiser import Organiser
from cardarena_services.features.seasons.models import Season, SeasonStatus
from harness.raw_bot import RawBot
from harness.support import ROOT, wait_until
from tests.arena.fixtures import PASSWORD
from tests.operations.proxy import Proxy
from tests.own_games import KUHN_BETS, KUHN_FOLDS
from tests.web.browser import PHONE, fits_its_window

ROSTER = """Spring term
Student;Address;Section;Team
Student A;a@example.org;North;红队
Student B;b@example.org;North;红队
Student C;c@example.org;North;1
Student D;d@example.org;South;1
Student E;e@example.org;South;N/A
Student F;f@example.org;South;N/A
Student A;A@example.org;;
Total: 6;;;
"""
LATER_ROSTER = """Student,Address,Section,Team
Student A,a@example.org,North,红队
Student B,b@example.org,North,红队
Student C,c@example.org,North,1
Student D,d@example.org,North,1
Student E Junior,e@example.org,South,N/A
Student G,g@example.org,South,N/A
"""
# Reds bet and Late folds, so Reds win a chip at every table between them.
MARKS = [
    ("Student A", "North", "Reds", "1", "1", ""),
    ("Student B", "North", "Reds", "1", "1", "did not sign up"),
    ("Student C", "North", "Late", "1", "2", ""),
    ("Student D", "North", "Late", "1", "2", ""),
    ("Student E Junior", "South", "zz9", "", "", "disqualified"),
    ("Student G", "South", "Late", "1", "2", "did not sign up"),
]


@pytest.fixture
def organiser(arena):
    """Leaves the shared arena with no contest."""
    yield (organiser := Organiser(arena.database, "a test"))
    front_page.set_front_page(organiser, "", "")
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


def confirm(page, *said):
    for each in said:
        expect(page.locator("main")).to_contain_text(each)
    press(page, "Yes, do it")


def go(page, *links):
    for link in links:
        page.get_by_role("link", name=link).first.click()


def preview(page, roster):
    go(page, "People")
    page.get_by_label("A CSV file").set_input_files(file_of("class.csv", roster))
    press(page, "Preview")


def at_six(days):
    return f"{datetime.now(ZoneInfo('Africa/Nairobi')) + timedelta(days):%Y-%m-%d}T18:00"


@pytest.fixture
def site(arena, tmp_path):
    with Proxy(arena, tmp_path, "none") as proxy:
        yield f"http://127.0.0.1:{proxy.http_port}"


@pytest.mark.long
def test_a_whole_term_from_roster_to_marks_in_the_browser(arena, organiser, site, browse):
    abroad = {"timezone_id": "Asia/Tokyo", "locale": "en-GB", "viewport": PHONE}
    page = browse(site, timezone_id="Africa/Nairobi", locale="en-GB")
    page.goto("/organiser")
    page.get_by_label("Your name").fill("staff")
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Sign in")
    e = join(browse(site, **abroad), "zz9", "")

    # Week one: the roster, the front page and the season.
    preview(page, ROSTER)
    page.get_by_label("more than one Section").select_option("Each Section has teams of its own")
    press(page, "Invite")
    expect(page.get_by_role("alert")).to_contain_text("Nobody has been invited yet")
    teams = page.get_by_role("region", name="Teams").locator("td:first-child")
    expect(teams).to_contain_text(["红队", "North 1", "South 1", "Alone", "Alone"])
    press(page, "Invite")
    expect(page.get_by_role("status")).to_contain_text("Made 6 invites. Signing up takes an invite")
    codes = {
        row["Student"][-1]: row["code"] for row in rows_of(downloaded(page, page, "Invite codes"))
    }
    press(page, "Keep it to members")

    go(page, "Front page")
    page.get_by_label("Title").fill("The Kuhn Cup")
    page.get_by_label("An announcement").fill("Codes are out.")
    press(page, "Announce")
    expect(page.get_by_label("Title")).to_have_value("The Kuhn Cup")
    expect(page.get_by_label("An announcement")).to_be_empty()
    press(page, "Save")
    go(page, "Seasons")
    page.get_by_label("Ladder", exact=False).first.select_option("cup")
    page.get_by_label("Season’s name").fill("term")
    for days, role, said in ((-1, "alert", "in the past"), (3, "status", "18:00 GMT+3")):
        page.get_by_label("Deadline, in Africa/Nairobi", exact=True).fill(at_six(days))
        press(page, "Open the season")
        expect(page.get_by_role(role)).to_contain_text(said)

    a, c, d = (join(browse(site, **abroad), at.lower(), codes[at]) for at in "ACD")
    upload(a, KUHN_BETS)
    e.reload()
    upload(e, KUHN_BETS)
    e.close()
    d.goto("/")
    expect(d.get_by_role("heading", name="The Kuhn Cup")).to_be_visible()
    expect(d.locator(".deadline").first).to_contain_text("00:00 GMT+9")
    expect(d.locator("#enter")).to_contain_text("--invite YOUR_CODE")

    # Week two: D changes section, E's name is corrected, F drops out and G arrives.
    preview(page, LATER_ROSTER)
    page.get_by_label("Section, if each").select_option("Section")
    press(page, "Read it again")
    page.get_by_label("have signed up").select_option("Move them")
    page.get_by_label("not on this roster").select_option("Remove them")
    press(page, "Read it again")
    changes = page.get_by_role("region", name="Changes")
    expect(changes.locator(".tag")).to_have_text(["new", "renamed", "moved", "gone"])
    expect(changes).to_contain_text("entry of North-1 in place of those of South-1")
    press(page, "Invite")
    go(page, "Student E Junior")
    page.get_by_label("without their code").select_option("zz9")
    press(page, "Link")
    confirm(page, "No bot, log, token or entry changes")
    page.go_back()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Student E Junior")
    go(page, "People", "Student G")
    page.get_by_label("Another team").fill("North 1")
    press(page, "Move")
    confirm(page, "keep their code")
    for old, new, member in (("North", "Reds", "Student A"), ("North-1", "Late", "Student D")):
        go(page, "People")
        press(page, old, role="link")
        expect(page.get_by_role("row").filter(has_text=member)).to_contain_text("Revoke")
        page.get_by_label("Name on the arena").fill(new)
        press(page, "Rename")
        confirm(page, "tokens and entry stay")
    go(page, "People", "zz9")
    press(page, "Disqualify", sure=True)

    # The deadline passes, with one team late.
    go(page, "Seasons")
    season = page.get_by_role("region", name="Season term")
    season.get_by_label("An extension for").fill("Late")
    season.get_by_label("Until").fill(at_six(5))
    press(page, "Give the extension")
    confirm(page, "the final waits")
    season.get_by_role("button", name="Hide the standings").click()
    with arena.database.writing() as session:
        session.exec(update(Season).where(Season.name == "term").values(closes_at=now()))
    upload(a, KUHN_FOLDS, version=2)
    expect(a.locator("#deadlines")).to_contain_text(re.compile(r"frozen.*entry is bot v1", re.S))
    expect(c.get_by_role("timer")).to_contain_text("left")
    upload(c, KUHN_FOLDS)
    go(page, "See who has not entered")
    for who, state in (
        ("A", "bot v1"),
        ("D", "bot v1"),
        ("E", "disqualified"),
        ("G", "not signed"),
    ):
        expect(page.get_by_role("row").filter(has_text=f"Student {who}")).to_contain_text(state)

    # The final, and the closing event.
    go(page, "Seasons")
    press(page, "Start the final now", sure=True)
    expect(season.get_by_role("link", name="Marks")).to_be_visible()
    expect(d.locator("#contest")).to_contain_text("Its result is hidden")
    c.goto("/ladders/cup/seasons/term")
    expect(c.locator("main")).not_to_contain_text("Reds")
    season.get_by_label("Most tables in a tie").fill("8")
    press(page, "Play a knockout", sure=True)
    expect(season).to_contain_text("1 of the knockout’s 1 tie decided")
    press(page, "Show the standings", sure=True)
    go(page, "Open the bracket")
    c.goto(page.url)
    expect(c.get_by_role("heading", level=1)).to_have_text("Knockout")
    press(page, "Reveal round 1", sure=True)
    expect(c.get_by_role("heading", level=1)).to_have_text("Reds wins the knockout")
    expect(c.locator(".tie")).to_contain_text("takes at least 100 tables")
    press(c, "Watch one", role="link")
    expect(c.locator(".spot").first).to_be_visible()
    expect(d.locator("#contest")).to_contain_text("1st: Reds. 2nd: Late.")
    expect(a.locator("#deadlines")).to_contain_text("came 1st of 2")

    page.goto("/organiser")
    marks = rows_of(downloaded(page, season, "Marks"))
    columns = "Student", "Section", "owner", "version", "rank", "remark"
    assert [tuple(map(row.get, columns)) for row in marks] == MARKS
    assert float(marks[0]["low"]) > float(marks[2]["high"]) and not marks[2]["surely_beat"]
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


def test_in_a_season_submit_refuses_a_house_bot_at_once(arena, organiser, user):
    seasons.open_season(organiser, "cup", "own-work", None, 100)
    clone = user.write("clone.py", "from cardarena.house import house_bot\n" + KUHN_BETS)
    told = user.refused("submit", "cup", clone, "--name", "clone", status=1)
    assert "house_bot (clone.py, line 1), and the house bots are withheld" in told
    assert json.loads(user.ok("status", "--json"))["bots"] == []
    seasons.set_house_code(organiser, "cup", allowed=True)
    assert "passed its trial" in user.ok("submit", "cup", clone, "--name", "clone")
