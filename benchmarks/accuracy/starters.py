"""Every language's starter at every game: its lead over house:random, and `check`'s verdict.

python -m benchmarks.accuracy.starters [LANGUAGE ...]
"""

import argparse
import json
import socket
import subprocess
import sys
from tempfile import TemporaryDirectory

from cardarena import game_names, load
from cardarena.starters.languages import LANGUAGES

TABLES = 60


def cardarena(*arguments):
    command = [sys.executable, "-m", "cardarena", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{' '.join(command)}\n{done.stdout}{done.stderr}")
    return done.stdout


def try_starter(game, language, no_arena):
    with TemporaryDirectory() as folder:
        cardarena("new", game, folder, "--language", language)
        rivals = ["house:random"] * max(1, load(game).seats - 1)
        settings = "--tables", TABLES, "--seed", 1, "--jobs", 1, "--json"
        mine, *others = json.loads(cardarena("match", game, folder, *rivals, *settings))["bots"]
        verdict = json.loads(cardarena("check", game, folder, "--server", no_arena, "--json"))
    best = min(other["mean_place"] for other in others)
    place = f"{mine['mean_place']:.2f} ± {mine['place_margin']:.2f}"
    where = verdict["unconfined"] or "in the sandbox"
    print(
        f"{language:<11} {game:<9} place {place}, random's {best:.2f}; accepted {where}", flush=True
    )
    return not mine["faults"] and mine["mean_place"] + mine["place_margin"] < best


def main(languages):
    # A port that is ours and answers nothing, so that `check` assumes a standard arena.
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        no_arena = f"127.0.0.1:{held.getsockname()[1]}"
        beaten = [try_starter(game, each, no_arena) for each in languages for game in game_names()]
    sys.exit(None if all(beaten) else "A starter did not beat house:random.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("languages", nargs="*", default=list(LANGUAGES))
    main(parser.parse_args().languages)
