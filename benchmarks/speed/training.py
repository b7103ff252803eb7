"""The training environments under random play, beside OpenSpiel with its observation tensor.

python -m benchmarks.speed.training [--rounds N] [GAME...]

Choosing the actions is timed on both sides. Rates are steps a second by the wall's clock.
"""

import argparse
import sys
import time
from functools import partial

import numpy as np

import cardarena
from benchmarks import comparing
from benchmarks.speed.rules import PEER_OF
from cardarena.rl.envs import TableEnv
from cardarena.rl.vector import VectorEnv

SECONDS = 0.6
SETTINGS = {
    "one core": {"tables": 256},
    "one of two": {"tables": 4096, "copy": False},
    "two cores": {"tables": 4096, "copy": False, "jobs": 2},
}


def any_legal(masks: np.ndarray, rng: np.random.Generator, resign: int | None) -> np.ndarray:
    """A game's "resign" is its last action, and is never the only one."""
    tables, width = masks.shape
    legal = np.flatnonzero(masks.view(np.bool_))
    starts = np.searchsorted(legal, np.arange(tables + 1) * width)
    counts = np.diff(starts) - (resign is not None)
    return legal[starts[:-1] + (rng.random(tables) * counts).astype(np.int64)] % width


def vector_rate(name: str, setting: str) -> float:
    with VectorEnv(name, seed=1, **SETTINGS[setting]) as env:
        rng, resign = np.random.default_rng(1), env.game.action_ids.get("resign")
        step = env.reset()
        # Long enough that tables are at every stage, and not all at the deal.
        for _ in range(100):
            step = env.step(any_legal(step.masks, rng, resign))
        began, steps = time.perf_counter(), 0
        while time.perf_counter() - began < SECONDS:
            step = env.step(any_legal(step.masks, rng, resign))
            steps += env.tables
        return steps / (time.perf_counter() - began)


def table_rate(name: str) -> float:
    env, rng = TableEnv(name), np.random.default_rng(1)
    spared = "resign" in env.game.action_ids
    began, steps = time.perf_counter(), 0
    while time.perf_counter() - began < SECONDS:
        env.reset(seed=steps)
        for _ in env.agent_iter():
            seen, _, over, _, _ = env.last()
            (legal,) = seen["action_mask"].nonzero()
            env.step(None if over else legal[int(rng.random() * (len(legal) - spared))])
            steps += not over
    return steps / (time.perf_counter() - began)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=cardarena.game_names())
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--one", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if setting := arguments.one:
        (name,) = arguments.games
        print(vector_rate(name, setting) if setting in SETTINGS else table_rate(name))
        return
    comparing.require_compiled()
    peers = {name: PEER_OF.get(name, "crazy_eights") for name in arguments.games}
    measures = {
        peer: partial(comparing.peer_rate, f"{peer}+tensor", SECONDS) for peer in peers.values()
    }
    for name in arguments.games:
        for setting in (*SETTINGS, "TableEnv"):
            command = [sys.executable, "-m", __spec__.name, "--one", setting, name]
            measures[name, setting] = partial(comparing.printed_number, command)
    samples = comparing.interleaved(measures, arguments.rounds)
    comparing.print_row("Game", "VectorEnv", "Peer", "Its rate", "Ratio", "Two cores", "TableEnv")
    for name, peer in peers.items():
        comparing.print_row(
            name,
            comparing.rate(samples[name, "one core"]),
            peer,
            comparing.rate(samples[peer]),
            comparing.ratio(samples[name, "one core"], samples[peer]),
            comparing.ratio(samples[name, "two cores"], samples[name, "one of two"]),
            comparing.rate(samples[name, "TableEnv"]),
        )


if __name__ == "__main__":
    main()
