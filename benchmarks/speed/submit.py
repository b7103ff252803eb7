"""How long `cardarena submit` takes to give a trivial bot its verdict.

    python -m benchmarks.speed.submit [--runs 5] [--game kadi] [--release COMMAND]

It starts `cardarena up` with the standard ladders, whose house bots keep playing, and
submits a new version each run. The baseline is a local match of the trial's size.
COMMAND is another install's `cardarena`, which then does the same.
"""

import argparse
import os
import re
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import cardarena
from harness.support import CARDARENA


def measure(install: str, folder: Path, server: str, game: str, runs: int) -> float:
    environment = os.environ | {"CARDARENA_SERVER": server, "XDG_CONFIG_HOME": str(folder)}
    environment.pop("CARDARENA_TOKEN", None)

    def seconds_for(*arguments: str) -> float:
        began = time.monotonic()
        command = [install, *arguments]
        subprocess.run(command, cwd=folder, env=environment, check=True, stdout=subprocess.DEVNULL)
        return time.monotonic() - began

    seconds_for("signup", "ada")
    seats = cardarena.load(game).seats
    rivals = ["house:steady"] * max(1, seats - 1)
    submitted, local = [], []
    for run in range(runs):
        (folder / "bot.py").write_text(f"def act(turn):\n    return turn.legal[0]  # {run}\n")
        submitted.append(seconds_for("submit", game, "bot.py", "--name", "first"))
        seconds_for("retire", "first")
        local.append(seconds_for("match", game, "bot.py", *rivals, "--tables", str(2 * seats)))
    median, baseline = statistics.median(submitted), statistics.median(local)
    print(f"{game}: submit took {median:.1f} s (median of {runs}; slowest {max(submitted):.1f} s)")
    print(f"that is {median / baseline:.1f} times a local match of its size, at {baseline:.1f} s")
    return median


def on_a_new_arena(install: str, game: str, runs: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        up = [install, "up", "--data", f"{folder}/data", "--port", "0", "--grpc-port", "0"]
        with subprocess.Popen(up, stdout=subprocess.PIPE, text=True) as arena:
            try:
                ready = re.search(r"bots connect to (\S+)", arena.stdout.readline())
                return measure(install, Path(folder), ready[1], game, runs)
            finally:
                arena.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--game", default="kadi", choices=cardarena.game_names())
    parser.add_argument("--release", metavar="COMMAND")
    options = parser.parse_args()
    ours = on_a_new_arena(CARDARENA, options.game, options.runs)
    if options.release:
        theirs = on_a_new_arena(options.release, options.game, options.runs)
        print(f"The first is {theirs / ours:.1f} times as fast as the other install.")


if __name__ == "__main__":
    main()
