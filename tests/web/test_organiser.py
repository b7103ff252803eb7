"""Who may open the organiser's pages, and what everyone else is kept from."""

import re
from datetime import timedelta

import httpx
import pytest
from playwright.sync_api import expect

from cardarena_services.db.database import now
from cardarena_services.features.organising import seasons
from cardarena_services.features.organising.organiser import Organiser
from cardarena_services.features.seasons.final import advance_seasons
from cardarena_services.web import organiser as pages
from harness.dashboard import serving
from tests.web.browser import still_loading
from tests.web.site import MARKUP

PASSWORD = "twenty-four characters or more"
OWN_PAGE = {"Sec-Fetch-Site": "same-origin"}


@pytest.fixture
def public(own_history):
    with serving(own_history.database, organiser_password=PASSWORD) as client:
        yield client


@pytest.fixture
def organiser(public):
    with httpx.Client(base_url=public.url, trust_env=False, headers=OWN_PAGE, timeout=30) as client:
        client.post("/organiser/sign-in", data={"name": "staff", "password": PASSWORD})
        yield client


def filled(path, **values):
    names = {"owner": "ada", "member": "ada", "bot": "first", "season": "spring", "table": 0}
    names |= {"person": "nobody"}
    names |= dict.fromkeys(("ladder", "name", "game"), "kadi") | {"match": 1, "number": 1}
    return re.sub(r"{(\w+)}", lambda found: str((names | values)[found[1]]), path)


def readable_routes(client):
    """Every public page and route that takes a GET, bar people's tables and files."""
    paths = [
        path for path, ways in client.get("/openapi.json").json()["paths"].items() if "get" in ways
    ]
    api = [path for path in paths if path.startswith("/api/") and "/play/" not in path]
    return [
        *api,
        "/",
        "/ladders/{ladder}",
        "/ladders/{ladder}/matches",
        "/ladders/{ladder}/watch",
        "/ladders/{ladder}/seasons/{season}",
        "/ladders/{ladder}/bots/{owner}/{bot}",
        "/matches/{match}",
        "/matches/{match}/tables/{table}",
    ]


def test_nothing_but_the_password_opens_any_of_their_routes(own_history, public, organiser):
    token = own_history.tokens["ada"]
    strangers = [
        OWN_PAGE,
        OWN_PAGE | {"Authorization": f"Bearer {token}"},
        OWN_PAGE | {"Cookie": f"cardarena_token={token}; cardarena_organiser={token}"},
    ]
    parts = pages.contest, pages.people, pages.rosters, pages.running
    routes = [(*route.methods, route.path) for part in parts for route in part.router.routes]
    assert len(routes) > 25
    for method, path in routes:
        path = "/organiser" + filled(path)
        for headers in strangers:
            refused = public.request(method, path, headers=headers)
            assert refused.status_code == (303 if method == "GET" else 401), path
        if method == "POST":
            assert organiser.post(path, headers={"Sec-Fetch-Site": "same-site"}).status_code == 403
    assert public.post("/organiser/sign-in", data={"password": token}).status_code == 401
    assert organiser.get("/api/v1/me").status_code == 401
    with serving(own_history.database) as without_a_password:
        assert without_a_password.post("/organiser/sign-in").status_code == 401
        without_a_password.cookies = organiser.cookies
        assert without_a_password.get("/organiser").is_redirect


def test_what_cannot_be_undone_asks_first_and_every_action_is_logged(
    own_history, public, organiser
):
    route, form = "/organiser/owners/ada/bots/kadi/first/disqualify", {"reason": MARKUP}
    asked = organiser.post(route, data=form).text
    assert "cannot be undone" in asked and MARKUP not in asked
    assert "first" in public.get("/api/v1/ladders/kadi").text
    assert "own notes" in organiser.get("/organiser/owners/ada/bots/kadi/first/logs").text
    organiser.post(route, data=form | {"sure": "yes"})
    organiser.post("/organiser/ladders/kadi/pause", data={"paused": True})
    organiser.post("/organiser/owners/bob/ban", data={"sure": "yes"})
    running = own_history.start("kadi", own_history.enter("kadi", "second"))
    assert f"Cancel match {running.id}" in organiser.get("/organiser/queues").text
    assert "ada/second" in organiser.post(f"/organiser/matches/{running.id}/cancel").text
    organiser.post(f"/organiser/matches/{running.id}/cancel", data={"sure": "yes"})
    assert public.get(f"/api/v1/matches/{running.id}").json()["status"] == "void"
    assert public.get("/api/v1/ladders/kadi").json()["ladder"]["paused"]
    assert re.findall(r"by staff</small><p>(\w+ \w+)", organiser.get("/organiser/log").text) == [
        f"Match {running.id}",
        "bob is",
        "kadi is",
        "Disqualified ada",
        "Read the",
        "Signed in",
    ]


def test_the_organisers_words_are_markdown_and_never_markup(public, organiser):
    words = f"**Prizes** {MARKUP} [click](javascript:alert(1))"
    organiser.post("/organiser/front-page", data={"title": MARKUP, "text": words})
    organiser.post("/organiser/announcements", data={"text": words})
    home = public.get("/").text
    assert home.count("<strong>Prizes</strong>") == 2
    assert "<img src=x" not in home and 'href="javascript' not in home
    long = organiser.post(
        "/organiser/announcements", data={"text": "x" * 2001}, follow_redirects=True
    )
    assert long.url.path == "/organiser/front-page" and "the limit is 2,000" in long.text


def test_a_title_typed_while_the_page_is_still_loading_outlasts_an_announcement(public, browse):
    page = browse(public.url)
    page.goto("/organiser")
    page.get_by_label("Your name").fill("staff")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    page.get_by_role("link", name="Front page").wait_for()
    with still_loading(page, "/organiser/front-page"):
        page.get_by_label("Title").fill("The Kuhn Cup")
        page.get_by_label("An announcement").fill("Codes are out.")

    page.get_by_role("button", name="Announce").click()
    expect(page.locator(".news")).to_contain_text("Codes are out.")
    expect(page.get_by_label("Title")).to_have_value("The Kuhn Cup")
    expect(page.get_by_text("These changes are not saved yet.")).to_be_visible()
    expect(page.get_by_label("An announcement")).to_be_empty()


def test_hidden_standings_leave_no_route_changed_by_a_later_result(own_history, public, organiser):
    own = Organiser(own_history.database, "a test")
    seasons.open_season(own, "kadi", "summer", now() + timedelta(hours=3), 100)
    version = own_history.enter("kadi")
    own_history.play("kadi", version)
    signed = {"Authorization": f"Bearer {own_history.tokens['ada']}"}
    seasons.hide(own, "kadi", 2)
    assert public.get("/api/v1/ladders/kadi").json()["rows"]
    seasons.hide(own, "kadi", 4)
    seasons.unhide(own, "kadi")
    seasons.hide(own, "kadi", None)
    later = own_history.matches["kadi"] + 2

    def everything(client):
        paths = [filled(path, match=later, season="summer") for path in readable_routes(public)]
        pages = {path: client.get(path, headers=signed).text for path in [*paths, "/me"]}
        del pages["/api/v1/me/bots/kadi/first/logs"]
        # How much a bot has played, how fast and how long ago, says nothing of how well.
        keys = "tables_played|seconds_per_turn|fault_rate|rated_at"
        unrelated = rf'"({keys})":[^,]+|<time.*?</time>|\d+ tables?'
        return {path: re.sub(unrelated, "", text) for path, text in pages.items()}

    before, organisers = everything(public), everything(organiser)
    assert own_history.play("kadi", version) == later
    after, changed = everything(public), everything(organiser).items() - organisers.items()
    for path in before:
        if f"/matches/{later}" in path:
            assert f"has hidden match {later}" in after[path], path
        else:
            assert before[path] == after[path], path
    assert len(changed) > 12
    assert not any(re.search(r'"rating":-?\d', text) for text in after.values())

    seasons.freeze(own, "kadi")
    with own_history.database.writing() as session:
        advance_seasons(session, [])
    final = "/api/v1/ladders/kadi/seasons/summer"
    assert public.get(final).json()["rows"] == [] != organiser.get(final).json()["rows"]
    seasons.unhide(own, "kadi")
    assert public.get(final).json() == organiser.get(final).json()
    assert public.get(f"/api/v1/matches/{later}").is_success


def test_an_arena_kept_to_its_members_shows_a_stranger_nothing(own_history, public, organiser):
    organiser.post("/organiser/audience", data={"members_only": True})
    signed = {"Authorization": f"Bearer {own_history.tokens['ada']}"}
    for path in map(filled, [*readable_routes(public), "/play", "/rules/kadi", "/data"]):
        assert public.get(path).status_code == 401, path
        assert public.get(path, headers=signed).status_code != 401, path
    assert public.post("/api/v1/owners", json={"owner": "walk-in"}).status_code == 403
    assert public.get("/me").is_success and organiser.get("/").is_success


def test_a_roster_that_is_not_unicode_is_read_again_as_its_names_look_right(organiser):
    saved = "name\nIşıl Doğan\n".encode("cp1254")
    preview = organiser.post("/organiser/roster", files={"file": saved}).text
    assert "a guess" in preview
    (encoding,) = re.findall(r'Işıl Doğan</bdi>.{0,50}name="reading" value="(\w+)"', preview)
    chosen = {"packed": re.search(r'name="packed" value="(.*?)"', preview)[1], "encoding": encoding}

    again = organiser.post("/organiser/roster", data=chosen | {"invite": "true"}).text
    assert "a guess" not in again and "Nobody has been invited yet" in again
    chosen["seen"] = re.search(r'name="seen" value="(.*?)"', again)[1]
    organiser.post("/organiser/roster", data=chosen | {"invite": "true"})
    assert "Işıl Doğan,inv-" in organiser.get("/organiser/invites.csv").text


def test_notices_give_no_shell_advice_and_leave_times_to_the_readers_zone(organiser):
    def notice(path, **form):
        page = organiser.post(f"/organiser{path}", data=form, follow_redirects=True)
        assert page.url.path == "/organiser"
        return re.search(r'role="(?:status|alert)">(.*)</p>', page.text)[1]

    terms = {"ladder": "kadi", "name": "summer", "budget": 5, "offset": "+03:00"}
    assert "is in the past" in notice("/seasons", **terms, closes="2020-03-01T18:00")
    opened = notice("/seasons", **terms, closes=f"{now().year + 1}-03-01T18:00")
    assert f'<time data-local datetime="{now().year + 1}-03-01T15:00Z">' in opened
    assert opened.endswith("raise it.")
    assert notice("/ladders/kadi/stop", sure="yes").endswith("has not begun.")
    notice("/ladders/kadi/hide", hours=2)
    assert "Change when" in organiser.get("/organiser").text


def test_a_cookie_stops_working_when_its_organiser_signs_out_and_no_other_does(public, organiser):
    with httpx.Client(base_url=public.url, trust_env=False, headers=OWN_PAGE) as colleague:
        colleague.post("/organiser/sign-in", data={"name": "staff", "password": PASSWORD})
        public.cookies = dict(organiser.cookies)
        assert public.get("/organiser").is_success
        organiser.post("/organiser/sign-out")
        assert public.get("/organiser").is_redirect
        pausing = public.post("/organiser/ladders/kadi/pause", headers=OWN_PAGE)
        assert pausing.status_code == 401
        assert colleague.get("/organiser").is_success
