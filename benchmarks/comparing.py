"""Measures several things in turn, round after round, so that noise falls on all alike."""

import os
import statistics
import subprocess
import sys
from collections.abc import Callable, Hashable, Mapping
from pathlib import Path

from cardarena.compiled import is_compiled

PEERS_PYTHON = os.environ.get("PEERS_PYTHON", ".venv-peers/bin/python")
PLAIN = {"CARDARENA_COMPILE": "0"}


def require_compiled() -> None:
    if not is_compiled():
        sys.exit("Run `make compile` first: the figures are for compiled rules.")


def printed_number(command: list[object], **variables: str) -> float:
    done = subprocess.run(
        list(map(str, command)), env=os.environ | variables, capture_output=True, text=True
    )
    if done.returncode:
        sys.exit(done.stderr)
    return float(done.stdout.split()[-1])


def peer_rate(name: str, seconds: float) -> float:
    script = Path(__file__).parent / "speed" / "peer_rates.py"
    return printed_number([PEERS_PYTHON, script, name, seconds])


def interleaved(
    measures: Mapping[Hashable, Callable[[], float]], rounds: int
) -> dict[Hashable, list[float]]:
    samples: dict[Hashable, list[float]] = {key: [] for key in measures}
    for _ in range(rounds):
        for key, measure in measures.items():
            samples[key].append(measure())
    return samples


def rate(samples: list[float]) -> str:
    """The median, to three figures."""
    return f"{float(f'{statistics.median(samples):.3g}'):,.0f}"


def ratio(ours: list[float], theirs: list[float]) -> str:
    """The median of the rounds' ratios, then the lowest and highest."""
    ratios = [mine / other for mine, other in zip(ours, theirs, strict=True)]
    return f"{statistics.median(ratios):.3g}× ({min(ratios):.3g} to {max(ratios):.3g})"


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)
