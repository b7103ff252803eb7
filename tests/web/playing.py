"""Playing at a person's table, through the API."""

import httpx

from cardarena.games import game_type

SHORT = {
    "kaboom": {"rounds": "1"},
    "gostop": {"hands": "1"},
    "richman": {"rounds": "1"},
    "oogaah": {"rounds": "1"},
    "holdem": {"hands": "2"},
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
