"""Playing at a person's table in a browser."""

from random import Random

from cardarena.games import game_type
from cardarena.house import house_bot
from cardarena.turn import Turn
from cardarena_services.features.people.tables import find_table
from cardarena_services.web.play.stored_table import StoredTable
from tests.web.playing import SHORT

SHORT_DEALS = {
    "kadi": 11,
    "kaboom": 9,
    "gostop": 8,
    "richman": 20,
    "oogaah": 4,
    "shenzhen": 21,
    "holdem": 1,
}


def press(target, **options):
    """A click, after which the pointer moves on: one that stays is kept from pressing again."""
    target.click(**options)
    target.page.mouse.move(0, 0)


def at_once(page, speed=100):
    """By default the fastest speed, as the settings would leave it."""
    page.add_init_script(f"localStorage.setItem('play.speed', '{speed}')")
    return page


def next_turn(page):
    """Clicks through looks and rounds. False once the table is over."""
    while True:
        page.wait_for_selector("#play:not([data-state=busy]), #sheet[open]", state="attached")
        state = page.get_attribute("#play", "data-state")
        if state in ("choosing", "over"):
            return state == "choosing"
        press(page.get_by_role("button", name="Got it" if state == "looking" else "Next round"))


def follow_advice(page):
    """Clicks the cards that a hint or a lesson marks, then any button that it marks."""
    step = page.get_attribute("#play", "data-step")
    asked = page.locator(f'#play[data-state=choosing][data-step="{step}"]')
    asked.locator(".suggested").first.wait_for()
    unpicked = asked.locator(".spot.suggested:not(.picked)")
    while unpicked.count():
        press(unpicked.first, position={"x": 6, "y": 6})
    if asked.count():
        press(asked.locator("#buttons .suggested"))


def learn(page, game):
    page.goto("/play")
    page.get_by_role("button", name=f"Learn {game_type(game).title}").click()
    assert next_turn(page)
    return page


def set_up(page, game):
    page.goto(f"/play/{game}")
    for name, value in SHORT.get(game, {}).items():
        page.fill(f"#options [name={name}]", value)


def sit(page, game):
    set_up(page, game)
    press(page.get_by_role("button", name="Deal"))
    return page


def drag(page, source, target):
    source.hover(position={"x": 10, "y": 8})
    page.mouse.down()
    box = target.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=3)
    page.mouse.up()


def card(page, code):
    return page.locator(f'.spot[data-code="{code}"]').first


def good_move(page, database):
    return good_move_at(page.url, database)


def good_move_at(url, database):
    """A house bot's choice for the person's seat, from the stored table."""
    with database.reading() as session:
        state = StoredTable(database, find_table(session, url.rpartition("/")[2])).state
    bot = house_bot(state.game.name, "steady")
    action = bot.act(Turn.at(state, Random(0)))
    return next(move for move in state.scene(state.seat).moves if move.action == action)


def click_move(page, move):
    asked = f'#play[data-state=choosing][data-step="{page.get_attribute("#play", "data-step")}"]'
    for spot in move.cards:
        if spot.index == move.cards[0].index or not spot.zone.startswith("column"):
            place = f'.spot[data-zone="{spot.zone}"][data-index="{spot.index}"]'
            # Of like cards in a pile, the top one stands for all.
            top = page.locator(f"{place}:not(.under), {place}.under ~ :not(.under)").first
            press(top, position={"x": 6, "y": 6})
    if move.preset:
        press(page.locator(".presets").get_by_role("button", name=move.preset, exact=True))
        press(page.locator(".amount .primary"))
    elif page.locator(asked).count():
        press(page.locator(f'#buttons [data-action="{move.action}"]'))
