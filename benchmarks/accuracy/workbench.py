"""Whether `tune` and `review` find what is there, and nothing that is not, on real play.
And how much a second core gives `match`.

python -m benchmarks.accuracy.workbench [cores] [tune] [null] [review] [--runs 100] [--seed 1]
"""

import argparse
import json
import os
import shlex
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import chdir
from functools import partial
from pathlib import Path
from statistics import fmean, median
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks import comparing
from cardarena.workbench.tune.report import run_tune
from harness.support import CARDARENA

BOTS = Path(__file__).resolve().with_name("bots")
RANGES = ("height=0:2", "broken_set=0:10", "card_shed=0:5", "passing=0:30")
STARTS = {
    "poor": "height=0.3,broken_set=0.0,card_shed=0.0,passing=2.5",
    "fair": "height=0.3,broken_set=0.5,card_shed=0.5,passing=5.0",
}
HABITS = {
    "richman": ["pass"],
    "oogaah": ["pass"],
    "kaboom": ["take"],
    "kadi": ["draw"],
    "gostop": ["go"],
    "holdem": ["call", "fold", "check/call,instead_of=raise,share=1"],
}


class Took(NamedTuple):
    seconds: float
    cpu_seconds: float

    def __str__(self) -> str:
        return f"{self.seconds:.0f} s ({self.cpu_seconds:.0f} s of CPU)"


def timed(*arguments: object) -> tuple[dict, Took]:
    began, before = time.perf_counter(), os.times()
    output = subprocess.check_output([CARDARENA, *map(str, arguments), "--json"])
    seconds, after = time.perf_counter() - began, os.times()
    cpu = (
        after.children_user + after.children_system - before.children_user - before.children_system
    )
    return json.loads(output), Took(seconds, cpu)


def interval(mean: float, low: float, high: float) -> str:
    return f"{mean:+.0f} Elo ({low:+.0f} to {high:+.0f})"


def cores(given: argparse.Namespace) -> None:
    """Two separate matches at once show the most that this machine's second core can give."""
    match = "match", "kadi", *["house:random"] * 3, "--tables", 900, "--seed", given.seed

    def seconds(jobs: int, copies: int = 1) -> float:
        with ThreadPoolExecutor(copies) as pool:
            runs = pool.map(lambda _: timed(*match, "--jobs", jobs)[1].seconds, range(copies))
            return fmean(runs) / copies

    ways = {"one": (1,), "two": (2,), "apart": (1, 2)}
    took = comparing.interleaved({way: partial(seconds, *ways[way]) for way in ways}, given.rounds)
    print(
        f"match: {median(took['one']):.1f} s on one core, and "
        f"{comparing.ratio(took['one'], took['two'])} as fast on two; "
        f"two separate matches reach {comparing.ratio(took['one'], took['apart'])}"
    )


def tune(given: argparse.Namespace) -> None:
    """A duel, which shares neither deals nor rivals with the tuning, checks the gain."""
    file, params = BOTS / "weights.py", [f"--param={each}" for each in RANGES]
    bot = f"{file}@{STARTS[given.start]}"
    found, took = timed("tune", "richman", bot, *params, "--seed", given.seed)
    gain = interval(found["gain"], found["low"], found["high"])
    print(f"tune: {found['params']} gains {gain} in {took}", flush=True)
    duel, _ = timed("duel", "richman", f"{file}@{found['params']}", bot, "--seed", given.seed + 1)
    print(f"duel: {duel['verdict']}, {interval(duel['elo'], duel['low'], duel['high'])}")


def null(given: argparse.Namespace) -> None:
    bot = "cmd:" + shlex.join([sys.executable, "-S", str(BOTS / "salted.py")])
    reports = [
        run_tune("kadi", bot, ["salt=0:1.0"], tables=200, seats=2, seed=given.seed + run)
        for run in range(given.runs)
    ]
    held = sum(report.low <= 0 <= report.high for report in reports)
    mean, margin = (sum(getattr(r, f) for r in reports) / given.runs for f in ("gain", "high"))
    print(
        f"null: the interval holds zero in {held} of {given.runs} runs of 200 tables; "
        f"the mean gain is {mean:+.0f} Elo, and the mean margin {margin - mean:.0f}"
    )


def review(given: argparse.Namespace) -> None:
    comparing.print_row("Game", "Bot", "Loss a table", "Habits", "First habit", "Time")
    for game in given.games:
        planted = [f"{BOTS / 'habit.py'}@habit={habit}" for habit in HABITS[game]]
        for bot in (*planted, "house:expert" if game == "holdem" else "house:search"):
            found, took = timed("review", game, bot, "--seed", given.seed)
            first = [f"{h['habit']}: {h['loss']:.2f}" for h in found["habits"][:1]]
            loss = f"{found['loss']:.2f} ± {found['margin']:.2f} {found['unit']}"
            cells = loss, len(found["habits"]), "".join(first), took
            comparing.print_row(game, bot.rpartition("@")[2], *cells)


def main() -> None:
    parts = {part.__name__: part for part in (cores, tune, null, review)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--runs", type=int, default=100)
    parser.add_argument("--start", choices=STARTS, default="poor")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--games", nargs="+", choices=HABITS, default=list(HABITS)[:3])
    given = parser.parse_args()
    comparing.require_compiled()
    with TemporaryDirectory() as folder, chdir(folder):
        for name in given.parts:
            parts[name](given)


if __name__ == "__main__":
    main()
