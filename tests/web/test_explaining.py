"""Pages and tables say what happened, in a newcomer's words, down to a short phone."""

import csv
import io
import re

import pokerkit
import pytest
from playwright.sync_api import expect
from sqlalchemy import update

import cardarena
from cardarena.games import find_game
from cardarena.match.replay import Replay
from cardarena_services.db.database import now
from cardarena_services.features.matches.models import Match, Purpose
from cardarena_services.features.people.models import PersonsTableRow
from cardarena_services.features.seasons.models import Season
from harness.dashboard import serving
from tests.own_games import KUHN
from tests.web.browser import LAPTOP, fits_its_window, still_loading
from tests.web.clicking import at_once, next_turn, press
from tests.web.layout import layout_faults

SHORT_PHONE = {"width": 360, "height": 600}


def seated(site, browse, game, bots, speed=100, viewport=SHORT_PHONE, **options):
    page = at_once(browse(site.url, viewport=viewport, reduced_motion="reduce"), speed)
    order = {"game": game, "options": options, "opponents": [{"bot": bot} for bot in bots]}
    opened = page.request.post("/api/v1/play/tables", data=order, headers={"Origin": site.url})
    page.goto(f"/play/tables/{opened.json()['id']}")
    return page


def signed_in(browse, web, token, **options):
    page = browse(web.url, **options)
    page.goto("/me")
    page.get_by_label("Token").fill(token)
    page.get_by_role("button", name="Sign in").click()
    expect(page.locator("main")).to_contain_text("Signed in as")
    return page


def stay_in(page):
    press(page.locator('#buttons :is([data-action="check"], [data-action="call"])'))


def test_a_bots_costliest_hand_opens_at_that_hand_and_downloads_alone(web, history, browse):
    match, hands = history.matches["holdem"], []
    for table in web.get(f"/api/v1/matches/{match}/tables").json()["rows"]:
        replay = Replay.from_json(
            web.get(f"/api/v1/matches/{match}/tables/{table['table']}/replay").json()
        )
        played = replay.game.hands_played(replay.secret, replay.boards[0])
        hands += [hand.won(table["entrants"].index(0)) for hand in played]
    found = web.get("/api/v1/ladders/holdem/bots/ada/first/rounds").json()
    assert [each["score"] for each in found["worst"]] == sorted(hands)[:8]
    assert [each["score"] for each in found["best"]] == sorted(hands)[:-9:-1]

    page, worst = browse(web.url, viewport=LAPTOP), found["worst"][2]
    page.goto("/ladders/holdem/bots/ada/first")
    expect(page.locator("#rounds")).to_contain_text("Of its last 200 hands")
    expect(page.locator("main")).to_contain_text("big blinds won in 100 hands")
    assert page.locator(".chart").count() == 0
    page.locator("#worst a").nth(2).click()
    expect(page.locator("#table")).to_contain_text(f"{worst['round']} of 100")
    assert not layout_faults(page, ".moves .pager > *")
    with page.expect_download() as download:
        page.click("#this-round")
    (hand,) = pokerkit.HandHistory.load_all(io.BytesIO(download.value.path().read_bytes()))
    own = hand.players.index("ada/first")
    assert (hand.hand, list(hand)[-1].payoffs[own]) == (worst["round"], worst["score"])


@pytest.mark.parametrize(("game", "has_rounds"), [("richman", True), ("kadi", False)])
def test_any_game_with_rounds_lists_them(web, game, has_rounds):
    found = web.get(f"/api/v1/ladders/{game}/bots/ada/first/rounds").json()
    assert bool(found["worst"]) == bool(found["best"]) == has_rounds


def test_next_table_follows_the_bot_whose_view_is_on_show(web, history, browse):
    page = browse(web.url)
    page.goto(f"/matches/{history.matches['holdem']}/tables/0?entrant=0")
    page.get_by_role("link", name="Next table").click()
    expect(page.locator("h1")).to_contain_text("Table 1")
    expect(page.locator(".seats [aria-current]")).to_contain_text("ada/first")


def test_a_showdown_names_the_kicker_and_lights_a_side_pots_winner():
    state = cardarena.games.holdem.replay_phh("""
        variant = 'NT'
        antes = [0, 0, 0]
        blinds_or_straddles = [1, 2, 0]
        min_bet = 2
        starting_stacks = [100, 100, 20]
        actions = ['d dh p1 JsKd', 'd dh p2 Jd9c', 'd dh p3 5s5d', 'p3 cbr 20', 'p1 cbr 100',
          'p2 cc', 'd db JhJc5h', 'd db 2s', 'd db 3d']
    """)
    scene = state.scene(None)
    assert [each.status for each in scene.seats] == [
        "Three Jacks, King kicker",
        "Three Jacks, 9 kicker",
        "Full house, 5s over Jacks",
    ]
    assert [len(zone.marked) for zone in scene.zones if zone.HasField("seat")] == [2, 0, 2]


def test_a_showdown_waits_with_its_reason_and_a_person_can_stop_there(site, browse, deal):
    deal(1)
    page = seated(site, browse, "holdem", ["house:caller"], speed=1)
    for _ in range(4):
        assert next_turn(page)
        stay_in(page)
    expect(page.get_by_role("button", name="Deal again")).to_be_focused()
    expect(page.locator("#caption")).to_have_text(re.compile(r"wins 4 from the pot \(.+\)\.$"))
    page.on("dialog", lambda dialog: dialog.accept())
    press(page.get_by_role("button", name="Stop here"))
    expect(page.locator("#sheet h2")).to_contain_text("You stop in")
    assert page.locator("#sheet .scores li > :last-child").all_inner_texts() == ["2", "-2"]
    page.keyboard.press("Escape")
    page.wait_for_url("**/play")


@pytest.mark.parametrize(("game", "rivals"), [("holdem", 5), ("holdem", 8), ("kaboom", 5)])
def test_a_full_table_fits_a_short_phone_with_cards_that_can_be_read(
    site, browse, deal, game, rivals
):
    deal(1)
    page = seated(
        site, browse, game, ["house:caller" if game == "holdem" else "house:steady"] * rivals
    )
    assert next_turn(page) and not layout_faults(page)
    sizes = "parts => parts.map(each => [each.offsetWidth, each.offsetHeight])"
    assert min(width for width, _ in page.locator(".seat .card").evaluate_all(sizes)) >= 26
    if game == "holdem":
        assert (
            min(height for _, height in page.locator(".presets button").evaluate_all(sizes)) >= 40
        )
        assert (
            min(width for width, _ in page.locator(".near .plate small").evaluate_all(sizes)) > 15
        )


def test_hearts_is_played_with_cards_and_has_its_rules(site, browse, deal):
    deal(2)
    name = find_game("openspiel:hearts").name
    page = seated(site, browse, name, ["house:random"] * 3)
    assert next_turn(page)
    expect(page.locator(".near .hand .card")).to_have_count(13)
    expect(page.locator(".near .plate")).to_contain_text("North")
    tricks = 0
    while next_turn(page):
        assert not page.locator("#buttons button").count() and not layout_faults(page)
        tricks += page.locator('.seat:not(.near) [data-zone^="played"] .card').count() > 0
        press(page.locator(".playable").first, position={"x": 6, "y": 6})
    assert tricks == 13 - (page.locator("#log").inner_text().count("Player plays 2C.") > 0)
    expect(page.locator("#sheet")).to_contain_text("26 less your penalty points")
    page.goto(f"/rules/{name}")
    expect(page.locator("main")).to_contain_text("Queen of spades")


def test_the_game_that_new_game_writes_shows_both_cards_only_at_a_showdown(own_game):
    for actions, shown in ((["bet", "call"], True), (["bet", "fold"], False)):
        state = own_game(KUHN)().new(1)
        for action in actions:
            state.apply(state.game.action_ids[action])
        drawn = [card for zone in state.scene(0).zones for card in zone.cards]
        told = " ".join(state.game.narrate(each, "AB") for each in state.events(0))
        assert (state.view(1).card in drawn, state.view(1).card in told) == (shown, shown)


def test_the_result_names_a_forfeit(site, empty_database, browse):
    page = seated(site, browse, "holdem", ["house:caller"], hands="1")
    assert next_turn(page)
    forfeit = {"position": 1, "kind": "crash", "reason": "it fell over", "at_action": 0}
    with empty_database.writing() as session:
        this = PersonsTableRow.id == page.url.rpartition("/")[2]
        session.exec(update(PersonsTableRow).where(this).values(forfeits=[forfeit]))
    while next_turn(page):
        stay_in(page)
    expect(page.locator("#sheet")).to_contain_text("forfeited, and so is last")


def test_the_first_card_of_a_gift_leaves_the_hand_at_once():
    state = cardarena.load("oogaah").new(1)
    while "first of two" not in state.scene(state.seat).prompt:
        state.apply(state.legal()[-1])
    giver = state.seat

    def hand(viewer):
        return next(z.cards for z in state.scene(viewer).zones if z.id == f"hand-{giver}")

    before = len(hand(giver))
    state.apply(state.legal()[0])
    assert (len(hand(giver)), len(hand((giver + 1) % 4))) == (before - 1, before)
    for move in state.scene(giver).moves:
        assert (
            move.label.upper().endswith(hand(giver)[move.cards[0].index]) or "Being" in move.label
        )


def test_no_tutorial_needs_a_keyboard_or_a_mouse():
    for name in cardarena.game_names():
        text = find_game(name).parts.text("tutorial") if name in cardarena.games.OURS else ""
        assert not re.search(r"(?i)click|keyboard|arrows|press [A-Z]\b(?!')|Space", text), name


def test_a_replay_gives_a_forfeited_seats_moves_to_its_stand_in_and_explains_a_score(web, history):
    page = web.get(f"/matches/{history.matches['kadi']}/tables/0").text
    assert "ada/first’s stand-in" in page and ">forfeited<" in page
    assert "less the moves made" in web.get(f"/matches/{history.matches['shenzhen']}/tables/0").text


def test_watching_passes_over_trials_and_the_csv_ranks_no_provisional_bot(own_history):
    trial = own_history.play("kadi", own_history.enter("kadi", "tried"))
    with own_history.database.writing() as session:
        session.exec(update(Match).where(Match.id == trial).values(purpose=Purpose.TRIAL))
    with serving(own_history.database) as web:
        assert f"/matches/{trial - 1}/" in web.get("/ladders/kadi/watch").headers["location"]
        assert '<span class="tag">trial' in web.get(f"/matches/{trial}/tables/0").text
        rows = list(csv.DictReader(io.StringIO(web.get("/api/v1/ladders/kadi/standings.csv").text)))
    provisional = [row["rank"] for row in rows if row["provisional"] == "True"]
    assert provisional and not any(provisional)


def test_an_open_page_says_when_its_results_are_hidden_and_not_that_the_arena_is_down(
    own_history, browse
):
    with serving(own_history.database) as web:
        page = signed_in(browse, web, own_history.tokens["ada"], expected="403")
        page.goto("/ladders/kadi/bots/ada/first")
        with own_history.database.writing() as session:
            session.exec(update(Season).values(hidden_from=now()))
        expect(page.locator("h1")).to_have_text("Hidden for now")
        page.goto("/me")
        expect(page.locator("#bots")).to_contain_text("hidden")
        assert "0 tables" not in page.inner_text("#bots")
        page.close()


def test_a_reload_keeps_a_build_servers_token_and_a_replaced_token_signs_a_page_out(
    own_history, browse
):
    with serving(own_history.database) as web:
        page = signed_in(browse, web, own_history.tokens["ada"])
        page.on("dialog", lambda dialog: dialog.accept())
        page.get_by_role("button", name="Token for a build server").click()
        token = page.inner_text("pre")
        page.reload()
        assert page.inner_text("pre") == token
        page.get_by_role("link", name="I have saved it").click()
        page.goto("/me/new-token")
        assert token not in page.content()

        signed = {"Authorization": f"Bearer {own_history.tokens['ada']}"}
        web.post("/api/v1/me/token", headers=signed).raise_for_status()
        expect(page.locator("main")).to_contain_text("Have a token?")
        page.close()


def test_a_page_that_is_still_loading_asks_first_and_keeps_a_chosen_file(
    own_history, browse, tmp_path
):
    (bot := tmp_path / "early.py").write_text("")
    with serving(own_history.database) as web:
        page, asked = signed_in(browse, web, own_history.tokens["ada"]), []
        page.on("dialog", lambda dialog: (asked.append(dialog.message), dialog.dismiss()))
        with still_loading(page, "/me"):
            page.get_by_role("button", name="Replace my token").click()
            assert "Replace your token?" in "".join(asked)
            page.locator("#upload [type=file]").set_input_files(bot)
        expect(page.locator("#chosen")).to_have_text("early.py")
        expect(page.get_by_label("Bot’s name")).to_have_value("early")
        page.close()


def test_a_long_name_pushes_no_result_off_a_phone(own_history, browse):
    match = own_history.play("kadi", own_history.enter("kadi", "w" * 32))
    with serving(own_history.database) as web:
        page = browse(web.url, viewport=SHORT_PHONE)
        for address in (f"/matches/{match}", "/ladders/kadi"):
            page.goto(address)
            hidden = "parts => parts.map(each => each.scrollWidth - each.clientWidth)"
            assert not any(page.locator(".scroll").evaluate_all(hidden)) and fits_its_window(page)
        heights = "links => links.map(each => each.offsetHeight)"
        assert min(page.locator(".masthead nav a").evaluate_all(heights)) >= 40
        page.close()
