"""Playing at a person's table, in a browser or through the API."""

import httpx

from cardarena.games import game_type

SHORT = {
    "kaboom": {"rounds": "1"},
    "gostop": {"hands": "1"},
    "richman": {"rounds": "1"},
    "oogaah": {"rounds": "1"},
}


class Person:
    """Has cookies of their own."""

    def __init__(self, url):
        self.client = httpx.Client(base_url=url, trust_env=False, timeout=60)

    def order(self, game, bots=None, **more):
        bots = ["house:steady"] * (game_type(game).ladder_seats - 1) if bots is None else bots
        opponents = [{"name": f"Bot {at}", "bot": bot} for at, bot in enumerate(bots)]
        order = {"game": game, "opponents": opponents, "options": SHORT.get(game, {})}
        return self.client.post("/api/v1/play/tables", json=order | more)

    def sit(self, game, bots=None, **more):
        opened = self.order(game, bots, **more)
        assert opened.status_code == 201, opened.text
        self.id = opened.json()["id"]
        self.url = f"/api/v1/play/tables/{self.id}"
        self.frames = []
        self._keep(self.client.get(self.url))
        return self

    @property
    def step(self):
        return self.frames[-1]["step"]

    @property
    def legal(self):
        return [move["action"] for move in self.frames[-1]["scene"]["moves"]]

    def post(self, route, **body):
        return self.client.post(f"{self.url}/{route}", json={"step": self.step} | body)

    def wait_for_turn(self):
        while self.progress["waiting"]:
            self._keep(self.post("advance"))
        return self

    def catch_up(self):
        self._keep(self.client.get(self.url, params={"first": self.step + 1}))
        return self.wait_for_turn()

    def move(self, action):
        self._keep(self.post("moves", action=action))

    def play_out(self):
        while not self.wait_for_turn().progress["result"]:
            self.move("kaboom" if "kaboom" in self.legal else self.legal[0])
        return self.progress["result"]

    def _keep(self, response):
        assert response.status_code == 200, response.text
        self.progress = response.json()
        self.frames += self.progress["frames"]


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
        page.get_by_role("button", name="Got it" if state == "looking" else "Next round").click()


def follow_advice(page):
    """Clicks the cards that a hint or a lesson marks, then any button that it marks."""
    step = page.get_attribute("#play", "data-step")
    asked = page.locator(f'#play[data-state=choosing][data-step="{step}"]')
    asked.locator(".suggested").first.wait_for()
    unpicked = asked.locator(".spot.suggested:not(.picked)")
    while unpicked.count():
        unpicked.first.click(position={"x": 6, "y": 6})
    if asked.count():
        asked.locator("#buttons .suggested").click()
