"""What `house:expert` wins from another house bot, and how long it thinks.

python -m benchmarks.accuracy.holdem_expert [BOT] [--deals N] [--hands N] [--stack CHIPS] [--seed S]

Both strategies are known, so on each of the deals both seats hold all their hands at once. Only the
board and the line of betting are left to chance, and folds count by how likely they are. The mean
is that of real play, with a small part of its variance. Real hands check it, and give the time.
"""

import argparse
import time
from functools import lru_cache
from math import comb
from random import Random

import numpy as np

import cardarena
from cardarena.games.holdem.house import POLICIES
from cardarena.games.holdem.house.expert import expert
from cardarena.games.holdem.house.hands import PAIRS, strengths, without
from cardarena.games.holdem.house.reading import Spot, holding_of
from cardarena.house import house_bot
from cardarena.workbench.tally import Mean

APART = np.array([without(pair) for pair in PAIRS], np.float32)
"""Whether two hands share no card."""


@lru_cache(maxsize=8)
def holdings_on(board):
    """The different ones, and which each hand has."""
    known = {}
    possible = without(board)
    holes = np.where(possible[:, None], PAIRS, PAIRS[possible][0]).tolist()
    kinds = [known.setdefault(holding_of(hole, list(board)), len(known)) for hole in holes]
    return list(known), np.array(kinds)


def chances_of(bot, spot):
    """Each action's chance with every hand."""
    if bot == "expert":
        return expert(spot) or chances_of("steady", spot)
    holdings, kinds = holdings_on(tuple(spot.board))
    each = [POLICIES[bot](spot, holding) for holding in holdings]
    actions = dict.fromkeys(action for chances in each for action in chances)
    return {action: np.array([c.get(action, 0) for c in each])[kinds] for action in actions}


def won_by_ranges(state, bots, rng):
    """The first seat's chips."""
    ranges, hand, won = np.ones((2, len(PAIRS)), np.float32), state.hand, 0.0
    ranges[0] /= APART.sum()
    while not state.over:
        seat, spot = state.seat, Spot(cardarena.Turn.at(state, rng))
        chances, met = chances_of(bots[seat], spot), ranges[seat] * (APART @ ranges[1 - seat])
        masses = {action: float(met @ each) for action, each in chances.items()}
        won += masses.pop("fold", 0) * spot.view.committed[seat] * (1 if seat else -1)
        if not (going_on := sum(masses.values())):
            return won
        (action,) = rng.choices(list(masses), list(masses.values()))
        ranges[seat] *= chances[action] * going_on / masses[action]
        state.apply(state.game.action_ids[action])
        shown, dealt = len(spot.board), len(hand.board()) - len(spot.board)
        ranges *= without(hand.board())
        ranges[0] *= comb(52 - shown, dealt) / comb(48 - shown, dealt)
    strength = strengths(np.array([hand.runout]))[0]
    edges = np.sign(strength[:, None] - strength) * APART
    return won + min(hand.betting.committed) * float(ranges[0] @ edges @ ranges[1])


def won_in_play(state, bots, rng, seconds):
    """The first seat's chips, with luck taken out. Adds each of the expert's times to `seconds`."""
    game, actions = state.game, []
    while not state.over:
        turn, began = cardarena.Turn.at(state, rng), time.process_time()
        actions.append(game.action_ids[house_bot("holdem", bots[state.seat]).act(turn)])
        if bots[state.seat] == "expert":
            seconds.append(time.process_time() - began)
        state.apply(actions[-1])
    (reckoning,) = game.reckon(state.secret, actions)
    return state.scores()[0] - reckoning.luck[0]


def winnings(game, rival, count, seed, play):
    mean, rng = Mean(), Random(seed)
    for number in range(count):
        deal, seat = divmod(number, 2)
        bots = [rival, "expert"] if seat else ["expert", rival]
        chips = play(game.new(seed << 32 | deal), bots, rng)
        mean.add(deal, (-chips if seat else chips) / game.ranked_scale)
    return f"{mean.value:+.1f} ± {mean.margin:.1f} bb/100"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bot", nargs="?", default="search", choices=POLICIES)
    parser.add_argument("--deals", type=int, default=4000)
    parser.add_argument("--hands", type=int, default=2000)
    parser.add_argument("--stack", type=int, default=400)
    parser.add_argument("--seed", type=int, default=1)
    given, seconds = parser.parse_args(), []
    game = cardarena.load("holdem", hands=1, stack=given.stack)
    if given.hands:
        won = winnings(
            game, given.bot, given.hands, given.seed, lambda *its: won_in_play(*its, seconds)
        )
        print(f"In play: {won}, at {1000 * np.mean(seconds):.1f} ms of CPU a decision")
        print(f"The slowest took {1000 * max(seconds):.0f} ms", flush=True)
    if given.deals:
        print(f"By ranges: {winnings(game, given.bot, given.deals, given.seed, won_by_ranges)}")


if __name__ == "__main__":
    main()
