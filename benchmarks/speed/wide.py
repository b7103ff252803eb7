"""What the headline figures leave out, small and large, each beside a floor of its own.

    python -m benchmarks.speed.wide [--only TEXT]

It runs on one core, and times commands from start to exit. A floor is the least that does the
same work: the rules and their views, and for a program its own reading of the same lines.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from random import Random

import numpy as np

import cardarena
from benchmarks import comparing
from cardarena.match.histories import replays_in
from cardarena.rl.vector import VectorEnv
from cardarena.sdk.bot.source import find_bot
from harness.support import CARDARENA

ALONE = "--jobs 1 --seed 1"
RECORDER = """import json, sys
with open("lines.jsonl", "a") as kept:
    for line in sys.stdin:
        kept.write(line)
        turn = json.loads(line)
        print(json.dumps({"table": turn["table"], "action": turn["legal"][0]}))
"""
Case = tuple[str, Callable[[], object], Callable[[], object]]


def run(words: str) -> str:
    return subprocess.check_output(
        [CARDARENA, *words.split()], text=True, stderr=subprocess.DEVNULL
    )


def seconds(work: Callable[[], object]) -> float:
    """The better of two, as the first may build or load something."""
    times = []
    for _ in range(2):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return min(times)


def random_turns(name: str, turns: int) -> None:
    game, rng = cardarena.load(name), Random(1)
    state = game.new(0)
    for turn in range(turns):
        state = game.new(turn) if state.over else state
        state.view(state.seat)
        state.apply(rng.choice(state.legal()))


def vector_steps(name: str, steps: int) -> None:
    with VectorEnv(name, tables=100, seed=1) as env:
        step = env.reset()
        for _ in range(steps // 100):
            step = env.step((np.random.random(step.masks.shape) * step.masks).argmax(axis=1))


def viewed(folder: str) -> None:
    for replay in replays_in(Path(folder)):
        for decision in replay.decisions():
            decision.state.view(decision.state.seat)


def program_alone(language: str, turns: int, lines: list[str]) -> None:
    bot, fed = find_bot(language), "".join(lines[at % len(lines)] for at in range(turns))
    subprocess.run(
        bot.command, cwd=bot.folder, input=fed, text=True, capture_output=True, check=True
    )
    random_turns("kadi", turns)


def cases() -> Iterator[Case]:
    bare = partial(subprocess.run, [sys.executable, "-c", "import typer"])
    for words in ("--help", "games", "match kadi house:random house:random --tables 2"):
        yield f"`{words}`", partial(run, words), bare
    Path("recorder.py").write_text(RECORDER)
    Path("bot.toml").write_text('command = "python3 recorder.py"')
    run(f"match kadi . house:steady --tables 4 {ALONE}")
    lines = Path("lines.jsonl").read_text().splitlines(keepends=True)
    for language in ("javascript", "java", "cpp", "rust"):
        run(f"new kadi {language} --language {language}")
        for tables in (20, 600):
            words = f"match kadi {language} {language} --tables {tables} {ALONE} --json"
            floor = partial(program_alone, language, json.loads(run(words))["turns"], lines)
            yield f"`match`, {language}, {tables} tables", partial(run, words), floor
    run("new-game kuhn.py")
    for name, sizes in (("kuhn.py", (300, 20_000)), ("openspiel:hearts", (20, 400))):
        rivals = " house:random" * cardarena.load(name).seats
        for tables in sizes:
            words = f"match {name}{rivals} --tables {tables} {ALONE} --json"
            floor = partial(random_turns, name, json.loads(run(words))["turns"])
            yield f"`match {name}`, {tables:,} tables", partial(run, words), floor
        steps = partial(vector_steps, name, 20_000)
        yield f"`VectorEnv`, {name}, 20,000 steps", steps, partial(random_turns, name, 20_000)
    for tables in (6, 600):
        run(f"match kadi house:steady house:beginner --tables {tables} --replays {tables} {ALONE}")
        floor = partial(viewed, str(tables))
        yield f"`export`, {tables} tables", partial(run, f"export {tables}"), floor
        yield (
            f"`export --npz`, {tables} tables",
            partial(run, f"export {tables} --npz x.npz"),
            floor,
        )
    yield "`replay`", partial(run, f"replay {min(Path('6').iterdir())}"), bare
    judge = partial(run, f"match richman house:search{' house:steady' * 3} --tables 4 {ALONE}")
    yield (
        "`review`, 4 tables",
        partial(run, f"review richman house:steady --tables 4 {ALONE}"),
        judge,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--only", default="", metavar="TEXT", help="The rows that have it.")
    only = parser.parse_args().only
    comparing.require_compiled()
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    comparing.print_row("Work", "Seconds", "Floor", "Ratio")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name, work, floor in cases():
            if only in name:
                ours, least = seconds(work), seconds(floor)
                comparing.print_row(name, f"{ours:.2f}", f"{least:.3f}", f"{ours / least:.1f}")


if __name__ == "__main__":
    main()
