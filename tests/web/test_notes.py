"""Who may read a bot's notes on its moves, and how the replay shows them."""

import pytest
from playwright.sync_api import expect
from sqlmodel import select

from cardarena_services.db.database import now
from cardarena_services.features.ladders.ladder_file import planned_ladders
from cardarena_services.features.ladders.preparation import prepare_ladders
from cardarena_services.features.matches.models import PlayedTable
from cardarena_services.features.pruning import prune_replays
from cardarena_services.web import cookies
from harness.dashboard import serving
from tests.web.browser import PHONE, fits_its_window
from tests.web.site import MARKUP

PASSWORD = "twenty-four characters or more"
ADAS, RIVALS = "ada-thinks", "rival-thinks"


@pytest.fixture
def noted(own_history):
    """The dashboard, with the address of a table at which every move has a note."""
    version = own_history.enter("kadi")
    words = [f"{ADAS} {MARKUP} {'x' * 400}", RIVALS, RIVALS, RIVALS]
    match = own_history.play("kadi", version, rate=False, note=words.__getitem__)
    with serving(own_history.database, organiser_password=PASSWORD) as client:
        client.table = f"/matches/{match}/tables/0"
        yield client


def read_by(client, token=None):
    """Whose notes are given, which must be the same wherever a table can be had."""
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    api = f"/api/v1{client.table}"
    found = set()
    for path in (
        client.table,
        f"{api}/replay",
        f"{api}/frames",
        "/api/v1/ladders/kadi/history.jsonl",
    ):
        text = client.get(path, headers=headers).raise_for_status().text
        found.add(tuple(whose for whose in (ADAS, RIVALS) if whose in text))
    (whose,) = found
    return whose


def test_notes_are_for_the_owner_and_the_organiser_until_they_are_made_public(
    noted, own_history, tmp_path
):
    tokens = own_history.tokens
    signed = {"Authorization": f"Bearer {tokens['ada']}"}
    submit_only = noted.post("/api/v1/me/submit-token", headers=signed).json()["token"]
    assert read_by(noted, tokens["ada"]) == (ADAS,)
    for token in None, tokens["bob"], submit_only, "ca_wrong":
        assert read_by(noted, token) == ()

    noted.post("/organiser/sign-in", data={"name": "staff", "password": PASSWORD})
    assert read_by(noted) == (ADAS, RIVALS)
    noted.cookies.clear()

    (ladders := tmp_path / "ladders.toml").write_text("[ladders.kadi]\npublic_notes = true")
    with own_history.database.writing() as session:
        prepare_ladders(session, planned_ladders(ladders))
    assert read_by(noted) == (ADAS, RIVALS)
    assert "notes are public" in noted.get("/ladders/kadi").text

    prune_replays(own_history.database, now())
    with own_history.database.reading() as session:
        assert not any(session.exec(select(PlayedTable.notes)))


def test_the_replay_shows_a_note_as_text_beside_its_move(noted, own_history, browse):
    page = browse(noted.url, viewport=PHONE, reduced_motion="reduce")
    cookie = {"name": cookies.TOKEN, "value": own_history.tokens["ada"], "url": noted.url}
    page.context.add_cookies([cookie])
    page.goto(noted.table)
    line = page.locator("#log li", has=page.locator(".remark")).first
    line.wait_for()
    height = page.locator("#table").bounding_box()["height"]
    line.click()

    expect(page.locator("#caption")).to_contain_text(f"ada/first notes: “{ADAS} {MARKUP}")
    expect(line.locator("p").nth(1)).to_contain_text("ada/first")
    assert page.locator("#table").bounding_box()["height"] == height and fits_its_window(page)
    assert page.locator("#log img, #caption img").count() == 0
