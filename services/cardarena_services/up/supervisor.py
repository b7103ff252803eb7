"""Starts the services as child processes, starts again any that dies, and takes them with it."""

import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from cardarena.errors import CardarenaError

_STOP_SECONDS = 3.0
_RESTART_PAUSE_SECONDS = 2.0
LIFELINE = "CARDARENA_LIFELINE"
"""If set, standard input is a pipe that only the supervisor holds open."""


@dataclass(frozen=True)
class Service:
    name: str
    arguments: Sequence[str]
    """For the `cardarena` command."""
    environment: Mapping[str, str]


class _Child:
    def __init__(self, service: Service) -> None:
        self.service = service
        self.started_at = time.monotonic()
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "cardarena", *service.arguments],
            env={**service.environment, LIFELINE: "1"},
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            start_new_session=True,
        )

    def kill(self) -> None:
        """With whatever it started."""
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.communicate()


class Supervisor:
    def __init__(self) -> None:
        self._children: list[_Child] = []

    def start(self, service: Service) -> None:
        self._children.append(_Child(service))

    def check_all_alive(self) -> None:
        for child in self._children:
            if child.process.poll() is not None:
                raise CardarenaError(f"the {child.service.name} service did not start")

    def restart_the_dead(self) -> None:
        for at, child in enumerate(self._children):
            rested = time.monotonic() - child.started_at > _RESTART_PAUSE_SECONDS
            if child.process.poll() is not None and rested:
                print(f"{child.service.name} stopped, and is being started again", file=sys.stderr)
                child.kill()
                self._children[at] = _Child(child.service)

    def close(self) -> None:
        for child in self._children:
            child.process.terminate()
        give_up_at = time.monotonic() + _STOP_SECONDS
        for child in self._children:
            with suppress(subprocess.TimeoutExpired):
                child.process.wait(max(0.0, give_up_at - time.monotonic()))
            child.kill()


def hold_lifeline() -> None:
    """In a service: end with the supervisor, however that ends."""
    if not os.environ.pop(LIFELINE, None):
        return

    def end_with_supervisor() -> None:
        while os.read(0, 1024):
            pass
        os.killpg(os.getpgrp(), signal.SIGKILL)

    threading.Thread(target=end_with_supervisor, daemon=True).start()
