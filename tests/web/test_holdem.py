"""Hold'em on the dashboard: its table, its long replays, and its figures."""

import io
from statistics import fmean

import pokerkit
import pytest
from playwright.sync_api import expect

from tests.web.browser import LAPTOP, PHONE, fits_its_window
from tests.web.clicking import at_once, next_turn, press
from tests.web.layout import layout_faults


def test_a_ladder_rates_by_corrected_chips_and_a_bots_page_has_its_habits(web, history):
    tables = web.get(f"/api/v1/matches/{history.matches['holdem']}/tables").json()["rows"]
    seats = [(table, table["entrants"].index(0)) for table in tables]
    raw = fmean(table["scores"][seat] for table, seat in seats) / 2
    corrected = raw - fmean(table["luck"][seat] for table, seat in seats) / 2
    profile = web.get("/api/v1/ladders/holdem/bots/ada/first").json()
    figures = {each["label"]: each for each in profile["statistics"]}
    overall = figures["All hands"]
    assert (overall["raw"], overall["value"]) == pytest.approx((raw, corrected), abs=0.01)
    assert overall["about"] == "200 hands" and 50 < figures["Enters the pot"]["value"] < 100
    assert corrected != raw and corrected < -75
    assert profile["shown"]["rating"] == pytest.approx(-75, abs=0.01)
    (met,) = web.get("/api/v1/ladders/holdem/bots/ada/first/opponents").json()["rows"]
    assert met["lead"] == pytest.approx(corrected) == profile["shown"]["winnings"]
    match = web.get(f"/api/v1/matches/{history.matches['holdem']}").json()
    assert match["entrants"][0]["winnings"] == pytest.approx(corrected)
    lost = -min(table["scores"][seat] for table, seat in seats)
    assert profile["worst_losses"][0]["lost"] == lost
    page = web.get("/ladders/holdem/bots/ada/first").text
    assert "Winnings by position" in page and "VPIP" in page and "at most ±75" in page
    assert f"Lost {lost:,} chips" in page and "Capped rating, bb/100" in page
    assert all(-75 <= point["low"] <= point["high"] <= 75 for point in profile["history"])


def test_a_table_downloads_as_phh(web, history):
    address = f"/api/v1/matches/{history.matches['holdem']}/tables/0/replay"
    got = web.get(address, params={"format": "phh"})
    assert got.headers["content-disposition"].endswith('.phhs"')
    assert len(list(pokerkit.HandHistory.load_all(io.BytesIO(got.content)))) == 100
    other = web.get(f"/api/v1/matches/{history.matches['kadi']}/tables/0/replay?format=phh")
    assert (other.status_code, other.json()["detail"]) == (422, "PHH has no variant for kadi")


def test_a_replay_fetches_only_the_frames_near_it_and_jumps_by_hand(web, history, browse):
    page, cursors = browse(web.url, viewport=LAPTOP, reduced_motion="reduce"), []
    page.on("request", lambda sent: "/frames?" in sent.url and cursors.append(sent.url))
    page.goto(f"/matches/{history.matches['holdem']}/tables/0")
    expect(page.locator("#table")).to_contain_text("1 of 100")
    assert len(cursors) == 2 and int(page.get_attribute("#scrub", "max")) > 200
    expect(page.locator("#bankroll polyline")).to_have_count(3)
    page.keyboard.press("ArrowDown")
    expect(page.locator("#table")).to_contain_text("2 of 100")
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#table .winner").first).to_be_visible()
    page.fill("#round", "100")
    page.keyboard.press("Enter")
    expect(page.locator("#table")).to_contain_text("100 of 100")
    expect(page.locator("#log")).to_contain_text("Hand 100:")
    assert len(cursors) > 2


def test_nine_seats_fit_a_phone_any_raise_is_taken_and_the_winning_five_are_shown(
    site, browse, deal
):
    deal(1)
    page = at_once(browse(site.url, viewport=PHONE, reduced_motion="reduce"))
    page.goto("/play/holdem")
    page.select_option("#seats", "9")
    page.fill("#options [name=hands]", "1")
    for bot in page.locator("select[name=bot]").all():
        bot.select_option("house:caller")
    press(page.get_by_role("button", name="Deal"))
    assert next_turn(page)
    assert page.locator(".presets button").all_inner_texts() == ["Min", "½ pot", "Pot", "All in"]
    assert sorted(page.locator(".marker").all_inner_texts()) == ["BB", "D", "SB"]
    page.fill(".amount [type=number]", "37")
    press(page.get_by_role("button", name="Raise to 37"))
    expect(page.locator(".pots")).to_contain_text(str(9 * 37))
    while next_turn(page):
        assert fits_its_window(page) and not layout_faults(page)
        press(page.locator('#buttons [data-action="check"]'))
    expect(page.locator(".spot.marked")).to_have_count(5)
    expect(page.locator(".winner .chips")).to_have_text(f"+{9 * 37}")
