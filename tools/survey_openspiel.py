"""Try each of OpenSpiel's games under the conformance suite, for the list in docs/openspiel.md.

python tools/survey_openspiel.py [NAME...]
"""

import multiprocessing
import resource
import sys
from random import Random

import open_spiel.python.games  # noqa: F401 (registers those written in Python)
import pyspiel

from cardarena import BadInput
from cardarena.games import find_game
from cardarena.kit.conformance import Nonconformance, check_table, configurations, play_out

CPU_SECONDS = 20
SCORED_ACTIONS = 1500


def verdict(name: str) -> str:
    try:
        games = configurations(find_game(f"openspiel:{name}"))
        check_table(games[0], 0)
        for game in games:
            seed = actions = 0
            while actions < SCORED_ACTIONS / len(games):
                state = game.new(seed := seed + 1)
                actions += 1 + play_out(state, Random(seed))
                for score in state.inner.returns():
                    if abs(score - round(score * game.score_scale) / game.score_scale) > 1e-4:
                        return f"needs a scale for {score} at {game}"
    except (BadInput, Nonconformance, pyspiel.SpielError) as error:
        return " ".join(str(error).removeprefix(f"openspiel:{name}: ").split())[:200]
    return "works"


def report(name: str) -> None:
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
    print(f"{name}: {verdict(name)}", flush=True)


if __name__ == "__main__":
    for each in sys.argv[1:] or pyspiel.registered_names():
        # A process for each, as a fault in OpenSpiel's C++ can end one.
        trial = multiprocessing.get_context("fork").Process(target=report, args=(each,))
        trial.start()
        trial.join()
        if trial.exitcode:
            print(f"{each}: its process ended with {trial.exitcode}", flush=True)
