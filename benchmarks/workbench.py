"""Whether `tune` and `review` find what is there, and nothing that is not, on real play.

python -m benchmarks.workbench [tune] [null] [review] [--runs 100] [--seed 1]
"""

import argparse
import json
import shlex
import subprocess
import sys
import time
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import comparing
from cardarena.workbench.tune import run_tune
from tests.support import CARDARENA

BOTS = Path(__file__).resolve().with_name("bots")
RANGES = ("height=0:2", "broken_set=0:10", "card_shed=0:5", "passing=0:30")
HABITS = {"richman": "pass", "kadi": "draw", "gostop": "go", "oogaah": "pass", "kaboom": "take"}


def timed(*arguments: object) -> tuple[dict, float]:
    began = time.perf_counter()
    output = subprocess.check_output([CARDARENA, *map(str, arguments), "--json"])
    return json.loads(output), time.perf_counter() - began


def interval(mean: float, low: float, high: float) -> str:
    return f"{mean:+.0f} Elo ({low:+.0f} to {high:+.0f})"


def tune(given: argparse.Namespace) -> None:
    """A duel, which shares neither deals nor rivals with the tuning, checks the gain."""
    bot, params = BOTS / "weights.py", [f"--param={each}" for each in RANGES]
    found, seconds = timed("tune", "richman", bot, *params, "--seed", given.seed)
    gain = interval(found["gain"], found["low"], found["high"])
    print(f"tune: {found['params']} gains {gain} in {seconds:.0f} s")
    duel, _ = timed("duel", "richman", f"{bot}@{found['params']}", bot, "--seed", given.seed + 1)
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
    comparing.print_row("Game", "Bot", "Loss a table", "Habits", "First habit", "Seconds")
    for game in given.games:
        for bot in (f"{BOTS / 'habit.py'}@habit={HABITS[game]}", "house:search"):
            found, seconds = timed("review", game, bot, "--seed", given.seed)
            first = [f"{h['habit']}: {h['loss']:.2f}" for h in found["habits"][:1]]
            loss = f"{found['loss']:.2f} ± {found['margin']:.2f} {found['unit']}"
            cells = loss, len(found["habits"]), "".join(first), f"{seconds:.0f}"
            comparing.print_row(game, bot.rpartition("@")[2], *cells)


def main() -> None:
    parts = {part.__name__: part for part in (tune, null, review)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--runs", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--games", nargs="+", choices=HABITS, default=list(HABITS))
    given = parser.parse_args()
    comparing.require_compiled()
    with TemporaryDirectory() as folder, chdir(folder):
        for name in given.parts:
            parts[name](given)


if __name__ == "__main__":
    main()
