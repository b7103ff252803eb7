"""What a hurried person, or one on a phone, would stumble on at a table."""

import re

import pytest
from playwright.sync_api import expect

from tests.web.browser import LAPTOP, PHONE
from tests.web.clicking import (
    SHORT_DEALS,
    at_once,
    card,
    click_move,
    drag,
    good_move,
    next_turn,
    press,
    set_up,
    sit,
)
from tests.web.layout import assert_laid_out, layout_faults
from tests.web.playing import Person

TOUCH = {"viewport": PHONE, "has_touch": True, "reduced_motion": "reduce"}


def open_in(page, person):
    """Takes up in the browser a table that was played so far through the API."""
    key = {"name": "cardarena_table", "value": person.client.cookies["cardarena_table"]}
    page.context.add_cookies([key | {"url": str(person.client.base_url)}])
    page.goto(f"/play/tables/{person.id}")
    assert next_turn(page)
    return page


def overlap(a, b):
    return all(
        a[at] < b[at] + b[size] and b[at] < a[at] + a[size]
        for at, size in (("x", "width"), ("y", "height"))
    )


@pytest.mark.parametrize(("size", "seats"), [(LAPTOP, "4"), (PHONE, "6")])
def test_kabooms_look_is_in_sight_and_a_double_click_calls_nothing(site, browse, size, seats):
    page = at_once(browse(site.url, viewport=size))
    page.add_init_script("Object.defineProperty(document, 'hidden', {value: true})")
    set_up(page, "kaboom")
    page.select_option("#seats", seats)
    page.get_by_role("button", name="Deal").click()
    got_it = page.get_by_role("button", name="Got it")
    place = got_it.bounding_box()
    expect(page.locator('.near .spot:not([data-code="?"])')).to_have_count(2)
    assert not layout_faults(page)
    got_it.dblclick(delay=40)
    assert next_turn(page)
    assert not overlap(place, page.get_by_role("button", name="Call Kaboom").bounding_box())
    assert page.get_attribute("#play", "data-step") == "0"


def test_a_second_click_or_key_does_not_make_the_next_move(site, browse, deal):
    deal(SHORT_DEALS["kadi"])
    page = sit(at_once(browse(site.url)), "kadi")
    assert next_turn(page)
    # The page's own time stands still, so the second press is as quick on a slow machine.
    page.evaluate("""() => {
        const set = setTimeout;
        performance.now = () => 1;
        window.setTimeout = (act, ms, ...more) => ms < 400 && set(act, ms, ...more);
    }""")
    pile = page.locator("[data-zone=pile] .playable").bounding_box()
    for _ in range(2):
        page.mouse.click(pile["x"] + 20, pile["y"] + 20)
        assert next_turn(page)
    assert page.inner_text("#log").count("Player draws") == 1

    page.locator("[data-zone=pile] .playable").focus()
    for _ in range(2):
        page.keyboard.press("Enter")
        assert next_turn(page)
    expect(page.locator("#log .own")).to_have_count(3)
    expect(page.locator("[data-zone=move] .spot")).to_have_count(0)


def test_a_card_is_given_away_only_when_confirmed(site, browse, deal):
    deal(SHORT_DEALS["richman"])
    person = Person(site.url).sit("richman", ["house:random"] * 3, options={"rounds": "9"})
    while not person.wait_for_turn().legal[0].startswith("give"):
        person.move(person.legal[-1])
    page = open_in(at_once(browse(site.url, **TOUCH)), person)
    assert page.locator(".hand .playable").count() >= 14 and not layout_faults(page)
    for act in ("tap", "tap", "click"):
        getattr(page.locator(".hand .spot").nth(3), act)()
    expect(page.get_by_role("button", name=re.compile("Give one"))).to_be_visible()
    assert page.get_attribute("#play", "data-state") == "choosing"
    assert person.catch_up().progress["frames"] == []


@pytest.mark.parametrize(("game", "pile"), [("gostop", ".far .pile"), ("oogaah", ".middle .pile")])
def test_a_phone_opens_a_pile_and_shows_an_ability(site, browse, deal, game, pile):
    deal(SHORT_DEALS[game])
    person = Person(site.url).sit(game)
    for _ in range(4):
        person.wait_for_turn().move(person.legal[0])
    page = open_in(at_once(browse(site.url, **TOUCH)), person.wait_for_turn())
    pile = page.locator(f"{pile}.shown").last
    kinds = pile.locator(".spot:not(.under)")
    kinds.last.tap()
    expect(page.locator(".closeup li")).to_have_count(kinds.count())
    assert page.locator(".closeup img").first.bounding_box()["width"] >= 60
    press(page.get_by_role("button", name="Close"))
    page.locator(".hand .playable").first.tap()
    expect(page.locator("#ability")).to_be_visible()
    assert_laid_out(page)


def test_a_double_click_deals_once_and_open_tables_can_be_told_apart(site, browse):
    page, opened = at_once(browse(site.url)), []
    page.on("request", lambda sent: sent.url.endswith("/play/tables") and opened.append(sent))
    for _ in range(2):
        set_up(page, "kadi")
        page.evaluate(
            "const deal = document.querySelector('.go button'); deal.click(), deal.click()"
        )
        assert next_turn(page)
    press(page.locator("[data-zone=pile] .playable"))
    assert next_turn(page)
    page.goto("/play")
    rows = page.locator("#unfinished li")
    expect(rows).to_have_count(2)
    assert len(opened) == 2 == len(set(rows.all_inner_texts()))
    assert "against Fox, Owl" in rows.first.inner_text()


def test_shenzhen_names_its_cards_gives_the_rule_and_undoes(site, empty_database, browse, deal):
    deal(546)
    page = sit(at_once(browse(site.url, viewport=LAPTOP)), "shenzhen")
    assert next_turn(page)
    undo, moves = page.locator("#undo"), page.locator(".middle > .facts")
    expect(undo).to_be_disabled()
    page.keyboard.press("h")
    expect(page.locator("#remark")).to_have_text(re.compile("Hint: Move the (red|green|black) "))
    drag(page, card(page, "G5"), card(page, "B8"))
    expect(page.locator("#remark")).to_contain_text("The green 5 cannot go on the black 8")
    dealt = page.inner_text("#log")
    for _ in range(2):
        click_move(page, good_move(page, empty_database))
        assert next_turn(page)
    page.once("dialog", lambda dialog: dialog.accept())
    press(page.get_by_role("button", name="Resign"))
    press(page.get_by_role("button", name="Undo the last move"))
    expect(undo).to_be_enabled()
    expect(moves).to_contain_text("Moves 2 of")
    page.keyboard.press("u")
    expect(moves).to_contain_text("Moves 1 of")
    page.reload()
    undo.click()
    expect(moves).to_contain_text("Moves 0 of")
    assert page.inner_text("#log") == dealt
