"""The bot that stands between the referee and a program that expects another contest's dealer.

Such a program plays one table, so each gets its own. The first is started as this file loads.
"""

import atexit
import json
import os
import socket
import subprocess
import sys
import threading
import weakref
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from types import ModuleType
from typing import Any

from cardarena.dealers.protocols import Acpc, Pokerbots
from cardarena.errors import BadInput
from cardarena.sdk.bot import DEALT_VARIABLE
from cardarena.sdk.bot.constants import code_with_params
from cardarena.sdk.bot.params import as_variables
from cardarena.sdk.process.starting import BotFault, start_process
from cardarena.sdk.process.tracebacks import describe
from cardarena.turn import Ending, Turn

EVENTS, MAX_TABLES = True, 1

_HOST, _LOOK_SECONDS, _EXIT_SECONDS, _LONGEST_LINE = "127.0.0.1", 0.05, 2.0, 10_000
_PROTOCOL, _PROGRAM, _PARAMS = json.loads(os.environ.pop(DEALT_VARIABLE))
_IS_ACPC = _PROTOCOL == "acpc"


class Program:
    """It has connected by the time that this is made."""

    def __init__(self) -> None:
        self._failure: Exception = BadInput("its program ended, or closed its connection")
        is_file = isinstance(_PROGRAM, str)
        self._link = self._run_file(Path(_PROGRAM)) if is_file else self._run_command(_PROGRAM)
        self._lines = self._link.makefile("rb")
        atexit.register(self.end)

    def send(self, text: str) -> None:
        with suppress(OSError):  # If it has gone, `receive` says why.
            self._link.sendall(text.encode())

    def receive(self) -> str:
        with suppress(OSError):
            if line := self._lines.readline(_LONGEST_LINE):
                return line.decode(errors="replace").strip()
        raise self._failure

    def end(self) -> None:
        """Gives it a moment to save its work."""
        atexit.unregister(self.end)
        with suppress(OSError, subprocess.TimeoutExpired), self._link, self._lines:
            self.send("" if _IS_ACPC else "Q\n")
            self._link.shutdown(socket.SHUT_WR)
            self._wait(_EXIT_SECONDS)

    def _run_file(self, file: Path) -> socket.socket:
        """On a thread, and connected by a pair, as the sandbox allows no process and no port."""
        (ours, theirs), connected = socket.socketpair(), threading.Event()
        usual = socket.create_connection

        def connect(*_: Any, **__: Any) -> socket.socket:
            socket.create_connection = usual
            connected.set()
            return theirs

        def run() -> None:
            script = sys.modules["__main__"] = ModuleType("__main__")
            script.__file__ = str(file)
            try:
                exec(code_with_params(script, file, _PARAMS), vars(script))
            except Exception as error:
                self._failure = error
            finally:
                with suppress(OSError):
                    theirs.shutdown(socket.SHUT_RDWR)

        sys.argv, sys.path[0] = [str(file), "0"], str(file.parent)
        socket.create_connection = connect
        thread = threading.Thread(target=run, daemon=True)
        thread.start()
        while not connected.wait(_LOOK_SECONDS):
            if not (thread.is_alive() or connected.is_set()):
                raise BadInput(f"{file.name} did not connect: {describe(self._failure, file)}")
        self._wait: Any = thread.join
        return ours

    def _run_command(self, command: Sequence[str]) -> socket.socket:
        with socket.create_server((_HOST, 0)) as server:
            address = [_HOST] * _IS_ACPC + [str(server.getsockname()[1])]
            environment = {**os.environ, **as_variables(_PARAMS)}
            try:
                process = start_process([*command, *address], None, environment, apart=False).popen
            except BotFault as error:
                raise BadInput(str(error)) from None
            server.settimeout(_LOOK_SECONDS)
            self._wait = process.wait
            while (status := process.poll()) is None:
                with suppress(TimeoutError):
                    link, _ = server.accept()
                    link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    return link
        raise BadInput(f"`{' '.join(command)}` exited with status {status} before it connected")


_unseated = [Program()]


class Bot:
    def __init__(self) -> None:
        self._program = _unseated.pop() if _unseated else Program()
        weakref.finalize(self, self._program.end)
        self._events_from = Counter[type]()

    def act(self, turn: Turn[Any]) -> str:
        self.round_ended(turn)
        return self._dealer.ask(turn)

    def round_ended(self, told: Turn[Any] | Ending[Any]) -> None:
        """Turns and endings each bring all of the table's events, and either may be ahead."""
        if not self._events_from:
            kind, program = Acpc if _IS_ACPC else Pokerbots, self._program
            self._dealer = kind(told.game, told.seat, program.send, program.receive)
        known = max(self._events_from.values(), default=0) - self._events_from[type(told)]
        self._events_from[type(told)] += len(told.events)
        for event in told.events[known:]:
            if event.kind == "hand":
                if event.amount > 1:
                    self._dealer.end_hand()
                self._dealer.begin_hand(event.seat, event.amount)
            self._dealer.hear(event)

    def table_ended(self, _: Ending[Any]) -> None:
        self._dealer.end_hand()
