"""How often the duel's sequential test is wrong, and how many tables it takes.

    python -m benchmarks.accuracy.duel [--runs 2000] [--gain 20] [--seed 0]

Each run feeds simulated deals to the real test, looking as often as a duel does.
The baseline is the fixed-size test with the same two 5% error rates, given the
true spread of the results.
"""

import argparse
import statistics
from collections.abc import Callable
from random import Random

from cardarena.workbench.duel import DEALS_A_LOOK
from cardarena.workbench.sequential import SequentialTest, Verdict, expected_share

MAX_DEALS = 50_000
Z_ONE_SIDED = 1.644854

Deal = Callable[[Random, float], float]
"""Draws one deal's result, given its mean."""


def comparisons(count: int) -> Deal:
    return lambda rng, mean: sum(rng.random() < mean for _ in range(count)) / count


def mostly_level(rng: Random, mean: float) -> float:
    """A small change: four deals in five are played alike."""
    return float(rng.random() < 0.5 + 5 * (mean - 0.5)) if rng.random() < 0.2 else 0.5


def rare_disaster(rng: Random, mean: float) -> float:
    """Steady small wins that a rare total loss pays for, which fools a normal approximation."""
    return 0.0 if rng.random() < 1 - mean / 0.5625 else 0.5625


SHAPES: dict[str, Deal] = {
    "win or lose": comparisons(1),
    "eight comparisons": comparisons(8),
    "mostly level": mostly_level,
    "rare disaster": rare_disaster,
}


def run(deal: Deal, true_elo: float, gain_elo: float, rng: Random) -> tuple[Verdict, int]:
    """The verdict, and the tables that it took."""
    test, mean, deals = SequentialTest(gain_elo), expected_share(true_elo), 0
    while test.verdict == "undecided" and deals < MAX_DEALS:
        for _ in range(DEALS_A_LOOK):
            test.add(deal(rng, mean))
        deals += DEALS_A_LOOK
    return test.verdict, 2 * deals


def main(runs: int, gain_elo: float, rng: Random) -> None:
    print("results            equal called better  gain found  mean tables  of a fixed test's")
    for name, deal in SHAPES.items():
        equal = [run(deal, 0, gain_elo, rng) for _ in range(runs)]
        better = [run(deal, gain_elo, gain_elo, rng) for _ in range(runs)]
        wrong, found = (sum(v == "better" for v, _ in each) / runs for each in (equal, better))
        tables = statistics.fmean(count for _, count in equal + better)
        target = expected_share(gain_elo)
        spreads = sum(statistics.stdev(deal(rng, m) for _ in range(20_000)) for m in (0.5, target))
        fixed = 2 * (Z_ONE_SIDED * spreads / (target - 0.5)) ** 2
        print(f"{name:18} {wrong:19.1%} {found:11.1%} {tables:12,.0f} {tables / fixed:18.2f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--runs", type=int, default=2000)
    parser.add_argument("--gain", type=int, default=20, choices=range(5, 41), metavar="5..40")
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    main(given.runs, given.gain, Random(given.seed))
