"""20,000 hands of heads-up hold'em between two Python bots that call, on one core.

    python -m benchmarks.speed.same_game [--rounds N] [--release COMMAND] [--pokerbots FOLDER]

COMMAND is another install's `cardarena`. FOLDER is a checkout of mitpokerbots/engine, whose
`python3` on PATH has eval7. Each command is timed from its start to its exit. The floor is our
rules and a bare pipe to each bot, with no referee, clock, luck or start-up.
"""

import argparse
import marshal
import os
import re
import shutil
import statistics
import subprocess
import tempfile
import time
from functools import partial
from pathlib import Path

import cardarena
from benchmarks import comparing
from harness.support import CARDARENA

HANDS = 20_000
BOT = 'def act(turn):\n    return "check" if "check" in turn.legal else "call"\n'
SHAPES = {"200 tables": (200, 64), "one table at a time": (2, 1)}
"""The tables, and how many of them the floor keeps open."""


def seconds_for(command: list[object], folder: Path) -> float:
    began = time.perf_counter()
    subprocess.run(list(map(str, command)), cwd=folder, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - began


def match_seconds(command: str, tables: int, folder: Path) -> float:
    terms = ["--tables", tables, "--option", f"hands={HANDS // tables}", "--jobs", 1]
    return seconds_for([command, "match", "holdem", "bot.py", "bot.py", *terms], folder)


def bare_bot(game: cardarena.Game) -> tuple[int, int]:
    """The pipes to and from a process that reads each view, and calls."""
    (requests, to_it), (from_it, responses) = os.pipe(), os.pipe()
    if not os.fork():
        os.close(to_it)
        while data := os.read(requests, 1 << 20):
            turns = [(game.read_view(view), legal) for view, legal in marshal.loads(data)]
            os.write(responses, bytes(1 if 1 in legal else 2 for _, legal in turns))
        os._exit(0)
    return to_it, from_it


def floor_seconds(tables: int, at_once: int) -> float:
    game = cardarena.load("holdem", hands=HANDS // tables)
    bots, began = [bare_bot(game) for _ in range(2)], time.perf_counter()
    for first in range(0, tables, at_once):
        states = [game.new(seed) for seed in range(first, min(first + at_once, tables))]
        while states := [state for state in states if not state.over]:
            for seat, (to_it, from_it) in enumerate(bots):
                if due := [state for state in states if state.seat == seat and not state.over]:
                    turns = [(game.packed_view(state, seat), state.legal()) for state in due]
                    os.write(to_it, marshal.dumps(turns))
                    for state, action in zip(due, os.read(from_it, len(due)), strict=True):
                        state.apply(action)
                        state.log.clear()
    seconds = time.perf_counter() - began
    for to_it, _ in reversed(bots):
        os.close(to_it)
        os.wait()
    return seconds


def pokerbots_copy(checkout: Path, folder: Path) -> Path:
    """Its two skeletons check and call as they are."""
    config = Path(shutil.copytree(checkout, folder / "pokerbots"), "config.py")
    config.write_text(re.sub(r"NUM_ROUNDS = \d+", f"NUM_ROUNDS = {HANDS}", config.read_text()))
    return config.parent


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--release", metavar="COMMAND")
    parser.add_argument("--pokerbots", metavar="FOLDER", type=Path)
    arguments = parser.parse_args()
    comparing.require_compiled()
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    with tempfile.TemporaryDirectory() as temporary:
        (folder := Path(temporary)).joinpath("bot.py").write_text(BOT)
        measures = {}
        for shape, (tables, at_once) in SHAPES.items():
            measures["ours", shape] = partial(match_seconds, CARDARENA, tables, folder)
            measures["floor", shape] = partial(floor_seconds, tables, at_once)
            if arguments.release:
                measures["release", shape] = partial(
                    match_seconds, arguments.release, tables, folder
                )
        if arguments.pokerbots:
            theirs = pokerbots_copy(arguments.pokerbots, folder)
            measures["Pokerbots", ""] = partial(seconds_for, ["python3", "engine.py"], theirs)
        samples = comparing.interleaved(measures, arguments.rounds)
    comparing.print_row("`match`", "Seconds", "Beside", "Its seconds", "Our speed ÷ its")
    for shape in SHAPES:
        for (name, its_shape), theirs in samples.items():
            if name != "ours" and its_shape in (shape, ""):
                ours = samples["ours", shape]
                medians = [f"{statistics.median(each):.2f}" for each in (ours, theirs)]
                comparing.print_row(
                    shape, medians[0], name, medians[1], comparing.ratio(theirs, ours)
                )


if __name__ == "__main__":
    main()
