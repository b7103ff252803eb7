"""What rotating seats saves on each game, and what a control variate would.

python -m benchmarks.accuracy.luck [--deals N] [GAME...]

One `beginner` plays every seat of each deal against `steady` in the others. Its result at a
table is its share of pairwise wins, which is what the ratings are fitted to.
"""

import argparse
import time
from random import Random

import numpy as np

import cardarena
from cardarena.house import house_bot


def play(game: cardarena.Game, deal: int, names: list[str], rng: Random) -> list[int]:
    acts = [house_bot(game.name, name).act for name in names]
    state = game.new(deal)
    while not state.over:
        state.apply(game.action_ids[acts[state.seat](cardarena.Turn.at(state, rng))])
    return state.scores()


def share_won(places: list[int], seat: int) -> float:
    beaten = sum((place > places[seat]) + (place == places[seat]) / 2 for place in places) - 0.5
    return beaten / (len(places) - 1)


def savings(results: np.ndarray, baselines: np.ndarray) -> tuple[float, float]:
    """The share of tables saved by rotation, and by regressing on the house's self-play.

    Both arrays go by deal, then seat. Fresh deals already balance the seats, so what a seat
    is worth by itself is taken out first.
    """
    results, baselines = results - results.mean(axis=0), baselines - baselines.mean(axis=0)
    rotation = 1 - results.sum(axis=1).var() / results.var(axis=0).sum()
    return float(rotation), float(np.corrcoef(results.ravel(), baselines.ravel())[0, 1] ** 2)


def measure(name: str, deals: int) -> str:
    game, rng = cardarena.load(name), Random(0)
    if game.solo:
        scores = np.array(
            [
                [play(game, deal, [bot], rng)[0] for bot in ("beginner", "steady")]
                for deal in range(deals)
            ]
        )
        same = np.sign(scores[:, 1] - scores[:, 0]) / 2
        apart = np.sign(scores[:, 1][:, None] - scores[:, 0][None, :]) / 2
        saved = 1 - (same.var() / same.mean() ** 2) / (apart.var() / apart.mean() ** 2)
        return f"same deals for all save {saved:.0%}, connected bots included"
    seats = range(game.seats)
    results, baselines, seconds = [], [], [0.0, 0.0]
    for deal in range(deals):
        began = time.process_time()
        lineups = [["beginner" if at == seat else "steady" for at in seats] for seat in seats]
        places = [game.places(play(game, deal, lineup, rng)) for lineup in lineups]
        results.append([share_won(places[seat], seat) for seat in seats])
        seconds[0] += (time.process_time() - began) / game.seats
        began = time.process_time()
        own = game.places(play(game, deal, ["steady"] * game.seats, rng))
        baselines.append([share_won(own, seat) for seat in seats])
        seconds[1] += time.process_time() - began
    both = np.array([results, baselines])
    rotation, control = savings(*both)
    picks = np.random.default_rng(0).integers(deals, size=(400, deals))
    margins = 1.96 * np.std([savings(*both[:, pick]) for pick in picks], axis=0)
    return (
        f"rotation saves {rotation:.0%} ± {margins[0]:.0%}; a control variate saves "
        f"{control:.0%} ± {margins[1]:.0%} for {seconds[1] / seconds[0]:.0%} more play"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=cardarena.game_names())
    parser.add_argument("--deals", type=int, default=600)
    arguments = parser.parse_args()
    for name in arguments.games:
        print(f"{name}: {measure(name, arguments.deals)}", flush=True)


if __name__ == "__main__":
    main()
