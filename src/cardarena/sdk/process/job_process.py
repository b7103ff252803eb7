"""Both ends of a job: a process of ours that takes pickled orders, and answers in kind."""

import pickle
import subprocess
import sys
import traceback
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from cardarena.errors import CardarenaError
from cardarena.sdk.process.systems import APART

DIED = "a job died: was the machine out of memory?"


def start_job(module: str, environment: Mapping[str, str] | None = None) -> subprocess.Popen[bytes]:
    command, pipe = [sys.executable, "-P", "-m", module], subprocess.PIPE
    # Out of Ctrl-C's reach: a job ends when its input does, however we have ended.
    return subprocess.Popen(command, stdin=pipe, stdout=pipe, env=environment, **APART)


def send(pipe: Any, message: object) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def received(pipe: Any) -> Iterator[Any]:
    with pipe, suppress(EOFError, pickle.UnpicklingError):
        while True:
            yield pickle.load(pipe)


def to_report(error: Exception) -> Exception:
    """While handling it. Any but our own may not unpickle, and would lose its traceback."""
    return error if isinstance(error, CardarenaError) else RuntimeError(traceback.format_exc())
