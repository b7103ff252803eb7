"""Both ends of a job: a process of ours that takes pickled orders, and answers in kind."""

import os
import pickle
import subprocess
import sys
import traceback
from collections.abc import Mapping
from io import BufferedReader, BufferedWriter
from typing import Any

from cardarena.errors import CardarenaError
from cardarena.sdk.systems import APART

DIED = "a job died: was the machine out of memory?"


def start_job(module: str, environment: Mapping[str, str] | None = None) -> subprocess.Popen[bytes]:
    # Out of Ctrl-C's reach: a job ends when its input does, however we have ended.
    return subprocess.Popen(
        [sys.executable, "-P", "-m", module],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=environment,
        **APART,
    )


def send(pipe: Any, message: object) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def take_pipes() -> tuple[BufferedReader, BufferedWriter]:
    """A job's orders and results, moved off descriptors 0 and 1, out of a game's or bot's reach."""
    orders, results = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return orders, results


def to_report(error: Exception) -> Exception:
    """While handling it. Any but our own may not unpickle, and would lose its traceback."""
    return error if isinstance(error, CardarenaError) else RuntimeError(traceback.format_exc())
