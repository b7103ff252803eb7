"""Starts hosted bots' processes by forking `launcher.py`, which has Python and the SDK loaded."""

import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from subprocess import DEVNULL, Popen, TimeoutExpired
from typing import IO, Any

from cardarena.errors import CardarenaError
from cardarena_services.runner import launcher

_ANSWER_SECONDS = 60.0
_LOOK_SECONDS = 0.0005


class SandboxFailure(CardarenaError):
    """The arena's fault, never the bot's."""


class WarmParent:
    """It ends when this process does, however that is, and its forks with it."""

    def __init__(self, environment: Mapping[str, str]) -> None:
        self._socket, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._socket.settimeout(_ANSWER_SECONDS)
        self._lock = threading.Lock()
        command = [sys.executable, "-P", "-B", launcher.__file__]
        with theirs:
            pipes: dict[str, Any] = {"stdin": theirs.fileno(), "stdout": DEVNULL, "stderr": DEVNULL}
            self._popen = Popen(command, cwd="/", env=environment, start_new_session=True, **pipes)

    @property
    def lost(self) -> bool:
        return self._popen.poll() is not None

    def ask(self, order: bytes, pipes: Sequence[int] = ()) -> bytes:
        """Empty if it is lost."""
        with self._lock:
            with suppress(OSError):
                socket.send_fds(self._socket, [order], pipes)
                if answer := self._socket.recv(32):
                    return answer
            self.close()
            return b""

    def close(self) -> None:
        self._socket.close()
        self._popen.kill()
        self._popen.wait()


class Fork:
    """As much of a Popen as a bot's process needs. If the parent is lost, it was killed."""

    def __init__(self, parent: WarmParent) -> None:
        self.parent = parent
        self.returncode: int | None = None
        (its_input, our_end), outputs = os.pipe(), (os.pipe(), os.pipe())
        self.stdin: IO[bytes] | None = os.fdopen(our_end, "wb", 0)
        self.stdout: IO[bytes] | None = os.fdopen(outputs[0][0], "rb", 0)
        self.stderr: IO[bytes] | None = os.fdopen(outputs[1][0], "rb", 0)
        its_ends = [its_input, outputs[0][1], outputs[1][1]]
        answer = parent.ask(b"fork", its_ends)
        for end in its_ends:
            os.close(end)
        if not answer:
            raise SandboxFailure("the sandbox's launcher failed")
        self.pid = int(answer)

    def poll(self) -> int | None:
        if self.returncode is None:
            answer = self.parent.ask(b"%d" % self.pid)
            if answer != launcher.RUNNING:
                self.returncode = int(answer or -signal.SIGKILL)
        return self.returncode

    def wait(self, timeout: float | None = None) -> int:
        began = time.monotonic()
        while (status := self.poll()) is None:
            if timeout is not None and time.monotonic() - began > timeout:
                raise TimeoutExpired("a bot", timeout)
            time.sleep(_LOOK_SECONDS)
        return status

    def kill(self) -> None:
        self.send_signal(signal.SIGKILL)

    def send_signal(self, number: int) -> None:
        if self.returncode is None:
            try:  # noqa: SIM105, as this is on the path of every batch.
                os.kill(self.pid, number)
            except ProcessLookupError:
                pass
