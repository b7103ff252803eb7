"""The main paths, once, in Firefox. Playwright cannot drive a stock one, so Marionette does."""

import pytest
from marionette_driver import By
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette

from cardarena.games import tutorial_of
from harness.programs import program
from harness.raw_bot import RawBot
from harness.support import free_port, wait_until
from tests.web.browser import LAPTOP
from tests.web.clicking import SHORT_DEALS, good_move_at
from tests.web.layout import FAULTS, FINGER_PIXELS, ON_A_TABLE


class Firefox:
    def __init__(self, driver):
        self.driver = driver

    def run(self, script, *arguments):
        return self.driver.execute_script(script, arguments, sandbox=None)

    def find(self, selector):
        found = wait_until(lambda: self.driver.find_elements(By.CSS_SELECTOR, selector), selector)
        return found[0]

    def reads(self, selector, text):
        script = "return document.querySelector(arguments[0])?.textContent"
        wait_until(lambda: text in (self.run(script, selector) or ""), f"{text!r} in {selector}")

    def drag(self, *selectors):
        """From the top left corner of the first to that of the last. With one, a click."""
        mouse = self.driver.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        for at, selector in enumerate(selectors):
            box = self.run(
                "return arguments[0].getBoundingClientRect().toJSON()", self.find(selector)
            )
            mouse.pointer_move(int(box["x"]) + 8, int(box["y"]) + 8)
            if not at:
                mouse.pointer_down()
        mouse.pointer_up().pointer_move(1, 1).perform()

    def layout_faults(self):
        return self.run(f"return ({FAULTS})([...arguments])", ON_A_TABLE, FINGER_PIXELS)


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    folder = tmp_path_factory.mktemp("firefox")
    driver = Marionette(
        bin=program("firefox-esr"),
        port=free_port(),
        headless=True,
        workspace=str(folder),
        gecko_log=str(folder / "gecko.log"),
        prefs={"network.dns.disabled": True},
    )
    try:
        driver.start_session()
        page = Firefox(driver)
        frame = page.run("return outerHeight - innerHeight")
        driver.set_window_rect(width=LAPTOP["width"], height=LAPTOP["height"] + frame)
        yield page
    finally:
        profile = driver.instance.profile
        driver.cleanup()
        profile.cleanup()


def test_a_game_is_played_to_its_result_and_replay(firefox, site, empty_database, deal):
    deal(SHORT_DEALS["gostop"])
    firefox.driver.navigate(f"{site.url}/play/gostop")
    firefox.run(
        "localStorage.setItem('play.speed', 100); document.querySelector('[name=hands]').value = 1"
    )
    firefox.find(".go button").click()
    while firefox.find("#play:not([data-state=busy])").get_attribute("data-state") != "over":
        assert not firefox.layout_faults()
        move = good_move_at(firefox.driver.get_url(), empty_database)
        spots = [f'[data-zone="{spot.zone}"][data-index="{spot.index}"]' for spot in move.cards]
        firefox.drag(*spots or [f'[data-action="{move.action}"]'])
    firefox.drag("#sheet a[href$=replay]")
    firefox.find(".replay .felt")
    firefox.find("#last").click()
    firefox.reads("#caption", "The match ends")
    assert not firefox.layout_faults()


def test_a_card_is_dragged_in_a_tutorial(firefox, site):
    firefox.driver.navigate(f"{site.url}/play/shenzhen")
    firefox.find("[data-learn]").click()
    firefox.find("[data-state=choosing]")
    firefox.drag("[data-code=G5]", "[data-code=B6]")
    firefox.reads("#prompt", tutorial_of("shenzhen").lessons[1].text)


def test_a_visitor_reads_a_ladder_signs_up_and_uploads(firefox, arena, user, tmp_path):
    # The shared arena has no house worker, so a ladder is empty until some bot has played there.
    with RawBot(arena.server, user.token, table_limit=3) as bot:
        bot.play_on()
    firefox.driver.navigate(f"{arena.url}/ladders/kadi")
    firefox.reads("#standings", "house:steady")
    firefox.driver.navigate(f"{arena.url}/me")
    firefox.find("[name=name]").send_keys("firefox-author", Keys.ENTER)
    firefox.reads("pre", "ca_")
    token = firefox.find("pre").text
    firefox.driver.refresh()
    firefox.reads("pre", token)
    firefox.find("main a.primary").click()
    (tmp_path / "first.py").write_text("def act(turn):\n    return 'nonsense'\n")
    firefox.find("[name=file]").send_keys(str(tmp_path / "first.py"))
    firefox.find("#upload button").click()
    firefox.reads("output", "Entered as version 1 of first")
    firefox.reads("#bots", "Failed its trial")
