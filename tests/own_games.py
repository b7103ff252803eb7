"""Games as an organiser would write them. As a pytest plugin, it forgets them after each test."""

import os
from importlib.resources import files

import pytest

from cardarena.games import find_game

KUHN = (files("cardarena.kit.rules") / "template.txt").read_text()
KUHN_BETS = "def act(turn):\n    return 'bet' if 'bet' in turn.legal else 'call'\n"
KUHN_FOLDS = "def act(turn):\n    return 'fold' if 'fold' in turn.legal else 'check'\n"
"""It loses a chip to KUHN_BETS at every table, whatever the cards."""

AUCTION = '''
"""Each seat bids once, unseen, for a card that is worth its rank. The higher bid buys it."""

from dataclasses import dataclass

from cardarena import Amount, Rules


@dataclass
class View:
    seat: int
    hand: list[str]
    prize: str
    stock_size: int
    bid: int | None


class Auction(Rules):
    seats = range(2, 4)
    actions = ("pass", "bid:AMOUNT")
    forfeit_score = -100_000

    def deal(self):
        self.stock = self.luck.shuffled(f"{rank}{suit}" for rank in range(2, 10) for suit in "HS")
        self.hands = [[self.stock.pop(), self.stock.pop()] for _ in range(self.seats)]
        self.prize = self.stock.pop()
        self.bids = []

    def legal(self):
        return ["pass", Amount("bid", 1, 100_000)] if len(self.bids) < self.seats else []

    def is_secret(self, action):
        return True

    def apply(self, action):
        self.bids.append(int(action.partition(":")[2] or 0))
        self.seat = len(self.bids) % self.seats
        if not self.seat:
            self.tell(f"{{{self.bids.index(max(self.bids))}}} buys it for {max(self.bids)}.")

    def view(self, seat):
        own = self.bids[seat] if seat < len(self.bids) else None
        return View(seat, self.hands[seat], self.prize, len(self.stock), own)

    def scores(self):
        buyer = self.bids.index(max(self.bids))
        return [(int(self.prize[0]) - bid) * (at == buyer) for at, bid in enumerate(self.bids)]
'''


def edited(text, old, new):
    assert old in text
    return text.replace(old, new)


@pytest.fixture(autouse=True)
def _no_game_stays_registered():
    before = os.environ.get("CARDARENA_GAMES", "")
    yield
    os.environ["CARDARENA_GAMES"] = before


@pytest.fixture
def own_game(tmp_path):
    """Writes a game's file and gives its class."""

    def install(text, name="kuhn"):
        (tmp_path / f"{name}.py").write_text(text)
        return find_game(tmp_path / f"{name}.py")

    return install
