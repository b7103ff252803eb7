"""People's tables in Chromium, by real clicks, drags and keys."""

import re
from itertools import count, takewhile

import pytest
from playwright.sync_api import expect

from cardarena.games import game_names, game_type, tutorial_of
from tests.web.browser import LAPTOP, PHONE, fits_its_window
from tests.web.clicking import (
    SHORT_DEALS,
    at_once,
    card,
    click_move,
    drag,
    follow_advice,
    good_move,
    learn,
    next_turn,
    set_up,
    sit,
)
from tests.web.layout import assert_laid_out, layout_faults
from tests.web.site import MARKUP


@pytest.mark.parametrize("game", game_names())
def test_each_game_is_played_to_its_result_and_replay(site, empty_database, browse, deal, game):
    deal(SHORT_DEALS[game])
    page = at_once(browse(site.url, viewport=LAPTOP, reduced_motion="reduce"))
    # Nothing lapses in a page that is out of sight, so a slow machine plays the same game.
    page.add_init_script("Object.defineProperty(document, 'hidden', {value: true})")
    sit(page, game)
    for turn in takewhile(lambda _: next_turn(page), count()):
        # Drawing every card at a new size is slow, so it is not done at each turn.
        if turn % 6 == 0:
            assert_laid_out(page)
        else:
            assert not layout_faults(page)
        words = page.inner_text("#play")
        assert not re.search(r"slot|seat \d|\b([RGB][1-9D]|\d\d[ABDJKR])\b", words), words
        click_move(page, good_move(page, empty_database))

    sheet = page.locator("#sheet")
    expect(sheet.locator(".scores li")).to_have_count(game_type(game).ladder_seats)
    score = sheet.locator(".scores .own span").last.inner_text().replace(",", "")
    sheet.get_by_role("link", name="Watch the replay").click()
    expect(page.locator(".seats .score").first).to_have_text(f"{score} {game_type(game).unit}")
    expect(page.locator("#table .card").first).to_be_attached()


@pytest.mark.parametrize("game", game_names())
def test_each_tutorial_waits_for_every_move_on_a_phone(site, browse, game):
    page = learn(at_once(browse(site.url, viewport=PHONE, reduced_motion="reduce")), game)
    for lesson in tutorial_of(game).lessons:
        assert next_turn(page)
        expect(page.locator("#prompt")).to_contain_text(lesson.text)
        assert fits_its_window(page) and not layout_faults(page)
        follow_advice(page)
    expect(page.get_by_role("heading", name="Tutorial complete")).to_be_visible()


@pytest.mark.parametrize(
    ("game", "option", "carried", "speed"),
    [("gostop", "hands", "deals hand 2", 20), ("richman", "rounds", "back to", 100)],
)
def test_a_match_goes_on_to_its_next_round(
    site, empty_database, browse, deal, game, option, carried, speed
):
    deal(SHORT_DEALS[game])
    page = at_once(browse(site.url), speed)
    page.goto(f"/play/{game}")
    page.fill(f"#options [name={option}]", "2")
    page.get_by_role("button", name="Deal").click()
    while next_turn(page) and carried not in page.inner_text("#log"):
        click_move(page, good_move(page, empty_database))
    expect(page.locator("#sheet-title")).to_have_text("The round is over")
    expect(page.locator(".middle .facts")).to_contain_text("2 of 2")
    expect(page.locator("#table .card:not(.spot > *)")).to_have_count(0)


def test_a_run_is_dragged_and_snaps_back_from_a_wrong_place(site, browse):
    page = learn(browse(site.url), "shenzhen")
    drag(page, card(page, "G5"), card(page, "B8"))
    expect(page.locator("#remark")).not_to_be_empty()
    expect(card(page, "G5")).to_have_attribute("data-zone", "column-2")
    drag(page, card(page, "G5"), card(page, "B6"))
    expect(page.locator("#prompt")).to_contain_text("2 of 7")
    drag(page, card(page, "B4"), card(page, "G5"))
    expect(card(page, "G3")).to_have_attribute("data-zone", "column-1")


def test_the_keyboard_picks_and_confirms_and_a_reload_returns(site, browse):
    page = learn(at_once(browse(site.url)), "richman")
    for key in ("ArrowRight", "Space", "ArrowRight", "Space", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#prompt")).to_contain_text("2 of 6")
    log = page.inner_text("#log")
    assert "Player plays 7, 7." in log
    page.reload()
    expect(page.locator("#prompt")).to_contain_text("2 of 6")
    assert page.inner_text("#log") == log


def test_a_dropped_connection_loses_nothing(site, browse):
    page = learn(at_once(browse(site.url, expected="ERR_INTERNET_DISCONNECTED")), "kadi")
    page.wait_for_load_state("networkidle")
    page.context.set_offline(True)
    follow_advice(page)
    expect(page.locator("#prompt")).to_contain_text("not answering. Your move is kept")
    page.context.set_offline(False)
    expect(page.locator("#prompt")).to_contain_text("2 of 10")


def test_a_look_is_brief_and_a_tap_window_lapses(site, browse):
    page = at_once(browse(site.url))
    set_up(page, "kaboom")
    page.get_by_role("button", name="Deal").click()
    faces = page.locator('.seat .spot:not([data-code="?"], .vacant)')
    expect(faces).to_have_count(2)
    expect(faces).to_have_count(0)
    page.reload()
    expect(page.locator("#play")).to_have_attribute("data-state", "choosing")
    expect(faces).to_have_count(0)
    assert "Player is dealt four cards and looks at 2 cards." in page.inner_text("#log")

    page.locator("[data-zone=pile] .playable").click()
    page.locator(".near .playable").first.click()
    expect(page.locator("#prompt")).to_contain_text("Tap any card")
    expect(page.locator("#fuse")).to_be_visible()
    expect(page.locator("#log")).to_contain_text(re.compile("taps"))


def test_a_mixed_bot_gives_reasons_and_the_settings_work(site, browse, deal):
    deal(tutorial_of("oogaah").seed)
    page = at_once(browse(site.url, expected="409"))
    set_up(page, "oogaah")
    page.get_by_label("Name of opponent 1").fill(MARKUP[:20])
    for seat in (1, 2, 3):
        page.get_by_label(f"Bot of opponent {seat}").select_option("mix")
        page.locator(".mix [name=beginner]").nth(seat - 1).fill("0")
    page.get_by_role("button", name="Deal").click()
    assert next_turn(page)
    page.keyboard.press("h")
    expect(page.locator("#remark")).to_contain_text("Hint: Play")
    while next_turn(page) and not page.locator("#log button").count():
        page.keyboard.press("h")
        follow_advice(page)
    expect(page.locator('[data-seat="1"] .plate b')).to_have_text(MARKUP[:20])

    page.locator("#log button").first.click()
    page.get_by_role("button", name="Show me anyway").click()
    expect(page.locator(".votes b")).to_have_text(["tempo", "combo"])
    page.keyboard.press("Escape")

    held = page.locator(".near .spot").last
    held.hover()
    cards = {each.code: each for each in game_type("oogaah").cards}
    expect(page.locator("#preview")).to_contain_text(cards[held.get_attribute("data-code")].ability)
    page.keyboard.press("m")
    expect(page.locator("#mute")).to_have_attribute("aria-pressed", "true")
    page.keyboard.press("p")
    page.locator("#style").select_option("bold")
    page.get_by_role("button", name="Resume").click()
    expect(held.locator("img")).to_have_attribute("src", re.compile("/bold/"))


def test_resigning_asks_first_and_a_rematch_deals_anew(site, browse):
    page = at_once(browse(site.url))
    set_up(page, "shenzhen")
    page.get_by_role("button", name="Deal").click()
    page.once("dialog", lambda dialog: dialog.dismiss())
    page.get_by_role("button", name="Resign").click()
    assert next_turn(page)
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Resign").click()
    first = page.url
    page.get_by_role("button", name="New deal").click()
    expect(page).not_to_have_url(first)
    assert next_turn(page)
