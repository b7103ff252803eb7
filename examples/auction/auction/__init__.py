"""Bid coins, unseen, for cards that are worth more to some seats than to others.

Each seat has 40 coins and one secret card. Six lots are turned up one at a time, and for each
every seat makes one sealed bid. The highest bid pays and takes the lot; a tie leaves it unsold.

A lot is worth its number, or twice that if it has the suit of your secret card. Your score is
what your lots are worth, less what you paid.
"""

from dataclasses import dataclass

from cardarena import Amount, Rules

DECK = [f"{number}{suit}" for suit in "HS" for number in range(2, 11)]
COINS = 40
LOTS = 6


def worth(lot: str, card: str) -> int:
    return int(lot[:-1]) * (2 if lot[-1] == card[-1] else 1)


@dataclass
class View:
    seat: int
    card: str
    lot: str | None
    lots_left: int
    coins: list[int]
    bought: list[list[str]]
    unsold: list[str]


class Auction(Rules):
    seats = range(2, 5)
    actions = ("bid:AMOUNT",)
    rank_by, unit, forfeit_score = "score", "coins", -COINS

    def deal(self):
        self.stock = self.luck.shuffled(DECK)
        self.cards = [self.stock.pop() for _ in range(self.seats)]
        self.lot, self.lots_left = self.stock.pop(), LOTS
        self.coins = [COINS] * self.seats
        self.bought = [[] for _ in range(self.seats)]
        self.unsold, self.bids = [], []

    def legal(self):
        return [Amount("bid", 0, self.coins[self.seat], usual=(3, 6, 9, 12))] if self.lot else []

    def is_secret(self, action):
        return True

    def apply(self, action):
        self.bids.append(int(action.removeprefix("bid:")))
        self.seat = len(self.bids) % self.seats
        if self.seat == 0:
            self.sell()

    def sell(self):
        price = max(self.bids)
        if self.bids.count(price) == 1:
            buyer = self.bids.index(price)
            self.coins[buyer] -= price
            self.bought[buyer].append(self.lot)
            self.tell(f"{{{buyer}}} buys the {self.lot} for {price}.")
        else:
            self.unsold.append(self.lot)
            self.tell(f"The {self.lot} is unsold, after a tie at {price}.")
        self.bids, self.lots_left = [], self.lots_left - 1
        self.lot = self.stock.pop() if self.lots_left else None

    def view(self, seat):
        card = self.cards[seat]
        return View(seat, card, self.lot, self.lots_left, self.coins, self.bought, self.unsold)

    def scores(self):
        return [
            sum(worth(lot, card) for lot in lots) + coins - COINS
            for card, lots, coins in zip(self.cards, self.bought, self.coins, strict=True)
        ]

    def imagine(self, view):
        self.seat, self.lot, self.lots_left = view.seat, view.lot, view.lots_left
        self.coins, self.bought, self.unsold = view.coins, view.bought, view.unsold
        seen = {view.card, view.lot, *view.unsold}.union(*view.bought)
        self.stock = self.luck.shuffled(card for card in DECK if card not in seen)
        self.cards = [
            view.card if at == view.seat else self.stock.pop() for at in range(self.seats)
        ]
        self.bids = [
            self.luck.choice(range(min(coins, 12) + 1)) for coins in view.coins[: view.seat]
        ]
