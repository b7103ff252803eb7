"""How exploitable hold'em's house bots are, by a local best response (Lisý and Bowling, 2017).

python -m benchmarks.accuracy.holdem_response [BOT ...] [--hands N] [--seed S]

The responder knows the bot's policy but not its cards. It keeps the chance of each hand that the
bot could hold, and takes the action that would pay best if the rest were checked down. It raises
only on the turn and the river, as that short sight is costly earlier. What it wins is a lower
bound on what a true best response would.
"""

import argparse
from itertools import combinations
from random import Random

import numpy as np

import cardarena
from benchmarks.comparing import print_row
from cardarena.games.holdem.house import POLICIES
from cardarena.games.holdem.house.reading import Spot, holding_of
from cardarena.games.holdem.odds import deck_without
from cardarena.games.holdem.strength import BIT, DECK_SIZE, bits_of, strength
from cardarena.house import house_bot
from cardarena.ranking.scale import Z_95

GAME = cardarena.load("holdem", hands=1)
PAIRS = np.array(list(combinations(range(DECK_SIZE), 2)))
BITS = np.array(BIT)[PAIRS].sum(axis=1)
POT_SHARES = (0.33, 0.7, 1.0, 1.4, 2.5, 5.0)
SHOWDOWNS = 300
"""Sampled for each decision."""


def chances_of(name, turn, holdings):
    """For each action that the bot may take, its chance with each holding."""
    if name == "random":
        return dict.fromkeys(turn.legal, np.full(len(holdings), 1 / len(turn.legal)))
    if name == "caller":
        return {house_bot("holdem", name).act(turn): np.ones(len(holdings))}
    spot, chances = Spot(turn), {}
    for at, holding in enumerate(holdings):
        for action, chance in POLICIES[name](spot, holding).items():
            chances.setdefault(action, np.zeros(len(holdings)))[at] = chance
    return chances


class Responder:
    """For one hand. It is given the table, and reads neither the bot's cards nor any to come."""

    def __init__(self, name, own, rng):
        self.name, self.own, self.rng, self.board = name, bits_of(own), rng, None
        self.range = (BITS & self.own == 0).astype(float)

    def see(self, board):
        if board == self.board:
            return
        self.board = board
        self.range *= BITS & bits_of(board) == 0
        # Hands are alike if their ranks are, and their cards of any suit that could matter.
        suits = PAIRS // 13
        if board:
            matters = np.bincount(np.array(board) // 13, minlength=4) >= 2 + (len(board) == 5)
            suits = np.where(matters[suits], suits + 1, 0)
        else:
            suits = np.repeat(suits[:, :1] == suits[:, 1:], 2, axis=1)
        kinds = np.sort(13 * suits + PAIRS % 13, axis=1) @ [100, 1]
        self.possible = np.flatnonzero(self.range)
        _, firsts, self.kinds = np.unique(
            kinds[self.possible], return_index=True, return_inverse=True
        )
        self.holdings = [holding_of(hole, board) for hole in PAIRS[self.possible[firsts]].tolist()]

    def chance_of(self, action, state):
        """That the bot would take it now, with each pair of cards."""
        chances = chances_of(self.name, cardarena.Turn.at(state, Random(0)), self.holdings)
        by_pair = np.zeros(len(PAIRS))
        if action in chances:
            by_pair[self.possible] = chances[action][self.kinds]
        return by_pair

    def showdowns(self):
        """Hands drawn from the bot's range, and our share of the pot against each on some board."""
        hands = self.rng.choice(len(PAIRS), SHOWDOWNS, p=self.range / self.range.sum())
        known, lacking = bits_of(self.board), 5 - len(self.board)
        deck = np.array(deck_without(self.own | known))
        order = self.rng.random((SHOWDOWNS, len(deck))) + (deck & BITS[hands, None] != 0)
        boards = known + deck[order.argsort(axis=1)[:, :lacking]].sum(axis=1)
        gaps = [
            strength(self.own | board) - strength(theirs | board)
            for theirs, board in zip(BITS[hands].tolist(), boards.tolist(), strict=True)
        ]
        return hands, (1 + np.sign(gaps)) / 2

    def choose(self, state):
        view = state.view(state.seat)
        raising = view.max_raise and len(self.board) >= 4
        if not (view.to_call or raising):
            return "check"
        hands, shares = self.showdowns()
        level, called = max(view.bets), view.pot + view.to_call
        stay = "call" if view.to_call else "check"
        worths = {stay: shares.mean() * called - view.to_call} | (
            {"fold": 0} if view.to_call else {}
        )
        sizes = {level + round(share * called) for share in POT_SHARES} | {view.max_raise}
        for size in sorted(sizes) if raising else ():
            amount = min(max(size, view.min_raise), view.max_raise)
            after, more = state.copy(), amount - level
            after.apply(GAME.action_ids[f"raise:{amount}"])
            folds = self.chance_of("fold", after)[hands]
            shown_down = shares * (called + 2 * more) - view.to_call - more
            worths[f"raise:{amount}"] = np.mean(folds * view.pot + (1 - folds) * shown_down)
        return max(worths, key=worths.get)


def winnings(name, hands, seed):
    """The responder's, in bb/100 with luck taken out, for each deal played from both seats."""
    bot, choices, rng = house_bot("holdem", name), Random(seed), np.random.default_rng(seed)
    won = np.zeros((hands // 2, 2))
    for deal, seat in np.ndindex(won.shape):
        state, actions = GAME.new(seed << 32 | deal), []
        responder = Responder(name, state.hand.holes[seat], rng)
        while not state.over:
            responder.see(state.hand.board())
            if state.seat == seat:
                action = responder.choose(state)
            else:
                action = bot.act(cardarena.Turn.at(state, choices))
                responder.range *= responder.chance_of(action, state)
            actions.append(GAME.action_ids[action])
            state.apply(actions[-1])
        (reckoning,) = GAME.reckon(state.secret, actions)
        won[deal, seat] = (state.scores()[seat] - reckoning.luck[seat]) / GAME.ranked_scale
    return won.mean(axis=1)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bots", nargs="*", default=["random", "caller", *POLICIES])
    parser.add_argument("--hands", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    print_row("Bot", "The response wins, in bb/100")
    for name in arguments.bots:
        won = winnings(name, arguments.hands, arguments.seed)
        print_row(name, f"{won.mean():+.0f} ± {Z_95 * won.std(ddof=1) / len(won) ** 0.5:.0f}")


if __name__ == "__main__":
    main()
