"""How the Shenzhen solver does on random deals, beside plain depth-first search.

    python benchmarks/solver.py [--deals 1000] [--first-seed 0] [--baseline-deals 50]

Times are CPU time. Every solution is replayed through the rules.
"""

import argparse
import resource
import statistics
import time
from collections.abc import Callable
from typing import NamedTuple

from cardarena.games.shenzhen import Shenzhen, ShenzhenState
from cardarena.games.shenzhen.house import positions, solve
from cardarena.games.shenzhen.rules import MAX_MOVES

GAME = Shenzhen()
BASELINE_BUDGET = 200_000

Answer = tuple[bool | None, int]
"""A verdict, and the length of the solution."""


class Outcome(NamedTuple):
    solvable: bool | None
    moves: int
    seconds: float


def solver(state: ShenzhenState) -> Answer:
    solution = solve(state)
    if solution.solvable:
        for name in solution.moves:
            state.apply(GAME.action_ids[name])
        if not state.won:
            raise SystemExit(f"a solution does not win this deal:\n{state.deal}")
    return solution.solvable, len(solution.moves)


def depth_first(state: ShenzhenState) -> Answer:
    """The solver's own positions and moves, with no sense of direction."""
    start = positions.position_of(state.board)
    seen, stack, cut_short = {start}, [(start, 0)], False
    while stack and len(seen) < BASELINE_BUDGET:
        position, depth = stack.pop()
        if position.endswith(positions.JOINT):
            return True, depth
        if depth == MAX_MOVES:
            cut_short = True
            continue
        for neighbour in positions.neighbours(position):
            if neighbour not in seen:
                seen.add(neighbour)
                stack.append((neighbour, depth + 1))
    return None if stack or cut_short else False, 0


def measure(method: Callable[[ShenzhenState], Answer], seeds: range) -> list[Outcome]:
    outcomes = []
    for seed in seeds:
        state = GAME.new(seed)
        began = time.process_time()
        outcomes.append(Outcome(*method(state), time.process_time() - began))
    return outcomes


def report(title: str, outcomes: list[Outcome]) -> None:
    verdicts = [outcome.solvable for outcome in outcomes]
    seconds = sorted(outcome.seconds for outcome in outcomes)
    lengths = [outcome.moves for outcome in outcomes if outcome.solvable] or [0]
    print(
        f"{title}, {len(outcomes)} deals: {1 - verdicts.count(None) / len(outcomes):.1%} decided "
        f"({verdicts.count(True)} won, {verdicts.count(False)} dead); "
        f"median {statistics.median(seconds):.3f} s, "
        f"95th percentile {seconds[len(seconds) * 95 // 100]:.3f} s, worst {seconds[-1]:.1f} s, "
        f"in all {sum(seconds):.1f} s; {statistics.mean(lengths):.1f} moves a win"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the Shenzhen solver.")
    parser.add_argument("--deals", type=int, default=1000)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--baseline-deals", type=int, default=50)
    arguments = parser.parse_args()
    seeds = range(arguments.first_seed, arguments.first_seed + arguments.deals)

    print("plain Python" if positions.__file__.endswith(".py") else "compiled")
    ours = measure(solver, seeds)
    report("solver", ours)
    print(f"peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")

    baseline = measure(depth_first, seeds[: arguments.baseline_deals])
    if baseline:
        same = ours[: len(baseline)]
        report("solver", same)
        report(f"depth-first to {BASELINE_BUDGET:,} positions", baseline)
        ratio = sum(o.seconds for o in baseline) / sum(o.seconds for o in same)
        print(f"depth-first takes {ratio:.1f} times as long")


if __name__ == "__main__":
    main()
