import re

import pytest
from playwright.sync_api import expect
from sqlalchemy import update

from cardarena import game_names
from cardarena.match.replay import Replay
from cardarena_services.features.ratings.models import Rating
from harness.dashboard import serving
from harness.user import TWO_LINE_BOT
from tests.web.browser import PHONE, fits_its_window
from tests.web.layout import assert_laid_out
from tests.web.site import LOG, MARKUP, History

PAGES = {
    "/": "--server arena.test:50051",
    "/ladders/kadi?older=true": "Head to head",
    "/ladders/kadi/matches": "Match 2",
    "/ladders/kadi/seasons/spring": "ada/first",
    "/ladders/kadi/bots/ada/first": "its answer was not a legal action",
    "/matches/2": "its answer was not a legal action",
    "/matches/2/tables/0": "its answer was not a legal action",
    "/data": "/api/v1/matches/{match}",
    "/me": "Have a token?",
    **{f"/rules/{game}": "Card faces" for game in game_names()},
}
CARDS_DRAWN = """() => Object.fromEntries([...document.querySelectorAll('.zone')].map(
    zone => [zone.dataset.zone, [...zone.querySelectorAll('.spot')].map(spot => spot.dataset.code)]
))"""


@pytest.mark.parametrize(
    "options",
    [
        {"color_scheme": "light", "java_script_enabled": False},
        {"color_scheme": "dark", "viewport": PHONE},
    ],
    ids=["desktop without scripts", "phone"],
)
def test_every_page_shows_its_data_and_fits(browse, web, options):
    page = browse(web.url, **options)
    for path, text in PAGES.items():
        assert page.goto(path).ok
        assert text in page.inner_text("main"), path
        assert fits_its_window(page), path


def test_a_phone_shows_and_explains_all_of_a_rating(browse, own_history):
    with own_history.database.writing() as session:
        # As after a hundred tables.
        ranked = {"provisional": False, "best_rank": 1, "worst_rank": 2, "beats_next": 0.8}
        session.exec(update(Rating).values(ranked))
    with serving(own_history.database) as web:
        page = browse(web.url, viewport=PHONE)
        page.goto("/ladders/kadi")
        rows = page.locator(".standings tbody tr")
        assert re.search(r"Likely rank 1.*Beats next 80%", rows.first.inner_text())
        assert re.search(r"1500\s+fixed", rows.filter(has_text="house:steady").inner_text())
        for path in ("/ladders/kadi", "/", "/ladders/kadi/bots/ada/first"):
            page.goto(path)
            assert "? marks one that is provisional" in page.inner_text("main")
        page.close()


@pytest.mark.parametrize("game", game_names())
def test_a_replay_draws_the_games_own_scenes(browse, web, history, game):
    table = f"/matches/{history.matches[game]}/tables/1"
    replay = Replay.from_json(web.get(f"/api/v1{table}/replay").json())
    zones = [{z.id: list(z.cards) for z in s.scene(None).zones} for s in replay.positions()]
    rounds = [state.round for state in replay.positions()]
    # The end of a round may be a frame of its own.
    middle = next(at for at in range(len(zones) // 2, 0, -1) if rounds[at] == rounds[at + 1])
    page = browse(web.url, reduced_motion="reduce")
    page.goto(f"{table}?step={middle}")
    page.wait_for_selector(".felt")
    for key, step in [("ArrowRight", middle + 1), ("End", len(zones) - 1), ("Home", 0)]:
        assert_laid_out(page)
        page.keyboard.press(key)
        expect(page.locator("#scrub")).to_have_value(str(step))
        assert page.evaluate(CARDS_DRAWN) == zones[step]
        assert page.evaluate("document.getAnimations().length") == 0
    page.wait_for_function("() => [...document.images].every(image => image.naturalWidth)")


def test_a_replay_is_scrubbed_seen_from_a_seat_and_downloaded(browse, web):
    page = browse(web.url)
    page.goto("/matches/1/tables/0")
    page.wait_for_selector(".felt")
    flights = "() => (forward.click(), document.getAnimations().length)"
    assert any(page.evaluate(flights) for _ in range(3))
    page.locator("#scrub").fill("5")
    expect(page).to_have_url(re.compile("step=5"))
    page.locator(".seats a").nth(2).click()
    expect(page).to_have_url(re.compile("seat=1"))
    expect(page.locator(".near")).to_have_attribute("data-seat", "1")
    page.locator("#log li").first.click()
    hands = page.evaluate(CARDS_DRAWN)
    assert hands["hand-0"] == ["?"] * 4 and "?" not in hands["hand-1"]
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    assert "ada/first" in Replay.load(download.value.path()).players


def test_watching_plays_one_finished_table_after_another(browse, web, history):
    page = browse(web.url)
    page.goto("/ladders/kadi")
    page.get_by_role("link", name="Watch").click()
    page.wait_for_selector(".felt")
    page.select_option("#speed", "8")
    page.click("#last")
    page.click("#back")
    page.click("#play")
    expect(page).to_have_url(re.compile(f"/matches/{history.matches['kadi']}/tables/1"))
    expect(page.locator("#play")).to_have_attribute("aria-pressed", "true")


def test_watching_waits_for_a_first_table_and_outlasts_an_absent_arena(
    browse, site, empty_database
):
    page = browse(site.url, expected="ERR_INTERNET_DISCONNECTED")
    page.goto("/ladders/kadi")
    page.get_by_role("link", name="Watch").click()
    expect(page.get_by_role("heading", name="Waiting for a table")).to_be_visible()
    History(empty_database, ["kadi"])
    page.wait_for_selector(".felt")
    page.wait_for_load_state("networkidle")
    first = page.url.partition("?")[0]
    page.context.set_offline(True)
    page.select_option("#speed", "8")
    page.click("#last")
    page.click("#play")
    expect(page.locator("#offline")).to_be_visible()
    page.context.set_offline(False)
    expect(page).not_to_have_url(re.compile(first + r"\?"))
    page.wait_for_selector(".felt")


def test_a_worst_loss_opens_the_bots_own_board(browse, web, history):
    page, match = browse(web.url), f"/matches/{history.matches['shenzhen']}"
    page.goto("/ladders/shenzhen/bots/ada/first")
    page.locator("#losses a").first.click()
    expect(page.locator(".near .plate b")).to_have_text("ada/first")
    assert "seat=" in page.url
    page.goto(f"{match}/tables/0?entrant=1")
    expect(page.locator(".near .plate b")).to_have_text("house:steady")
    assert web.get(f"{match}/tables/0?entrant=2").status_code == 422


def test_a_ladder_updates_in_place_and_the_theme_is_kept(browse, own_history):
    with serving(own_history.database) as web:
        page = browse(web.url, color_scheme="light")
        page.goto("/")
        page.click("#theme")
        page.goto("/ladders/kadi")
        expect(page.locator("html")).to_have_css("color-scheme", "dark")
        page.get_by_role("link", name="CSV").focus()
        own_history.play("kadi", own_history.enter("kadi", "newcomer"))
        expect(page.locator("#standings")).to_contain_text("ada/newcomer")
        expect(page.get_by_role("link", name="CSV")).to_be_focused()
        page.close()


def test_signing_in_shows_logs_as_text_and_never_the_token(browse, web, history):
    page = browse(web.url, viewport=PHONE, expected="401")
    page.goto("/me")
    for token, text in [("ca_wrong", "does not know"), (history.tokens["ada"], "Signed in as ada")]:
        page.get_by_label("Token").fill(token)
        page.keyboard.press("Enter")
        expect(page.locator("main")).to_contain_text(text)
    assert history.tokens["ada"] not in page.content() + page.evaluate("document.cookie")
    assert fits_its_window(page)
    page.get_by_role("link", name="Logs").first.click()
    expect(page.locator("pre").first).to_have_text(LOG)
    expect(page.locator("main")).to_contain_text(f"{MARKUP} was not offered")
    page.goto("/me")
    page.get_by_role("button", name="Sign out").click()
    expect(page.locator("main")).to_contain_text("Have a token?")


def test_an_author_signs_up_drops_a_bot_sees_its_verdict_and_retires_it(browse, arena):
    def submit(name, code):
        dropped = page.evaluate_handle(
            """([name, code]) => {
                const transfer = new DataTransfer();
                transfer.items.add(new File([code], name));
                return transfer;
            }""",
            [name, code],
        )
        page.dispatch_event(".drop", "drop", {"dataTransfer": dropped})
        page.get_by_role("button", name="Submit").click()

    page = browse(arena.url, expected="422")
    page.goto("/me")
    page.get_by_label("Your name").fill("browser-author")
    page.get_by_role("button", name="Sign up").click()
    expect(page.locator("pre").first).to_contain_text("ca_")
    page.get_by_role("link", name="I have saved it").click()
    page.wait_for_load_state()
    submit("dropped.zip", "not a zip")
    expect(page.locator("output")).to_contain_text("not a readable zip")
    text = {"name": "bot.txt", "mimeType": "text/plain", "buffer": b"def act(turn): ..."}
    page.set_input_files("[name=file]", text)
    page.get_by_role("button", name="Submit").click()
    expect(page.locator("output")).to_contain_text("end its name in .py")
    submit("dropped.py", "def act(turn):\n    return 'nonsense'\n")
    expect(page.locator("#bots")).to_contain_text(re.compile("Failed its trial.*nonsense"))
    submit("dropped.py", TWO_LINE_BOT)
    expect(page.locator("#bots")).to_contain_text("Passed its trial")
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Retire").click()
    expect(page.locator("#bots")).to_contain_text("retired")


def test_a_token_outlasts_a_reload_until_saved_and_can_be_replaced(browse, own_history):
    with serving(own_history.database) as web:
        page = browse(web.url, viewport=PHONE)
        page.goto("/me")
        page.get_by_label("Your name").fill("cy")
        page.get_by_role("button", name="Sign up").dblclick()
        first = page.inner_text("pre")
        page.reload()
        assert page.inner_text("pre") == first
        page.get_by_role("link", name="I have saved it").click()
        page.goto("/me/welcome")
        assert first not in page.content() and fits_its_window(page)
        page.on("dialog", lambda dialog: dialog.accept())
        page.get_by_role("button", name="Replace my token").click()
        for token, status in [(page.inner_text("pre"), 200), (first, 401)]:
            bearer = {"Authorization": f"Bearer {token}"}
            assert web.get("/api/v1/me", headers=bearer).status_code == status
        page.close()


def test_an_upload_follows_the_file_on_disk(browse, arena, user, tmp_path):
    page = browse(arena.url)
    page.goto("/me")
    page.get_by_label("Token").fill(user.token)
    page.keyboard.press("Enter")
    name, outcome = page.get_by_label("Bot’s name"), page.locator("output")
    submit = page.get_by_role("button", name="Submit")
    for each in ("other.py", "bot.py"):
        (tmp_path / each).write_text("def act(turn:")
        page.set_input_files("[name=file]", tmp_path / each)
        expect(name).to_have_value(each.removesuffix(".py"))
    (tmp_path / "bot.py").write_text("def act(turn): still broken")
    submit.click()
    expect(outcome).to_contain_text("has changed since you chose it")
    page.set_input_files("[name=file]", tmp_path / "bot.py")
    submit.click()
    expect(outcome).to_contain_text("Entered as version 1 of bot")
    submit.click()
    expect(outcome).to_contain_text("Choose the file again")
    expect(page.locator("#bots")).to_contain_text("v1")
    page.set_input_files("[name=file]", tmp_path / "bot.py")
    expect(page.locator("#supersedes")).to_be_visible()
    name.fill("typed")
    page.set_input_files("[name=file]", tmp_path / "other.py")
    expect(name).to_have_value("typed")
    expect(page.locator("#supersedes")).to_be_hidden()
