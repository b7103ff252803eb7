"""The mean luck in the examples of variants, which should be 0, and the noise that it takes out.

python -m benchmarks.accuracy.holdem_variants [--hands N] [--seed S]

The first seat wins every auction that it can, so that a bias would not cancel between the seats.
"""

import argparse
from random import Random

import numpy as np

import cardarena
from benchmarks.comparing import print_row
from cardarena.house import house_bot
from cardarena.ranking.scale import Z_95
from harness.support import ROOT

EXAMPLES = ("swap", "river_of_blood", "auction_holdem", "bounty")


def passive(turn):
    if "bid" in turn.amounts:
        return f"bid:{min(1 - turn.seat, turn.amounts['bid'][-1])}"
    return "call" if "call" in turn.legal else turn.legal[0]


def all_in_on_the_flop(turn):
    return turn.legal[-1] if turn.view.board and "raise" in turn.amounts else passive(turn)


def played(game, bots, hands, rng):
    """The first seat's winnings and luck in each hand, in bb/100."""
    rows = []
    while len(rows) < hands:
        state, actions = game.new(rng.randbytes(16)), []
        while not state.over:
            actions.append(game.action_ids[bots[state.seat](cardarena.Turn.at(state, rng))])
            state.apply(actions[-1])
        won = (hand.won(0) for hand in game.hands_played(state.secret, actions))
        rows += zip(won, (each.luck[0] for each in game.reckon(state.secret, actions)), strict=True)
    return np.array(rows).T * 100 / game.options["big_blind"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hands", type=int, default=50_000)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    print_row("Variant", "Cap", "Passive", "All in on the flop", "steady against beginner")
    for name in EXAMPLES:
        game, cells = cardarena.load(ROOT / f"examples/{name}.py"), []
        house = [house_bot(name, bot).act for bot in ("steady", "beginner")]
        for way, bots in enumerate(([passive] * 2, [all_in_on_the_flop] * 2, house)):
            won, luck = played(
                game, bots, arguments.hands, Random(f"{arguments.seed} {name} {way}")
            )
            margin, share = Z_95 * luck.std() / len(luck) ** 0.5, (won - luck).var() / won.var()
            cells.append(f"{luck.mean():+z.1f} ± {margin:.1f} ({share:.2f})")
        print_row(name, f"{game.widest_mean:g}", *cells)


if __name__ == "__main__":
    main()
