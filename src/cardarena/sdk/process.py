"""A bot's process, and talking to it without ever being blocked by it."""

import os
import selectors
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from cardarena.match.spec import fault
from cardarena.text import printable
from cardarena.v1.play_pb2 import FaultKind

MAX_UNREAD_BYTES = 1024 * 1024
_WATCH_SECONDS = 0.1
_READ_BYTES = 65536


class BotFault(Exception):
    """The process is of no more use."""

    def __init__(self, kind: FaultKind.ValueType, reason: str) -> None:
        super().__init__(reason)
        self.fault = fault(kind, reason)


class OutOfTime(Exception):
    pass


class BotProcess:
    """Runs on this machine by the wall clock, with our environment and standard error.

    A host that confines bots overrides `now`, `watch` and `log`.
    """

    def __init__(
        self,
        command: Sequence[str],
        folder: Path | None,
        environment: Mapping[str, str],
        *,
        capture_stderr: bool = False,
        terminal_fd: int | None = None,
    ) -> None:
        # In a session of its own, Ctrl-C does not reach it and we can end its children too.
        self._own_session = terminal_fd is None
        try:
            self.popen = subprocess.Popen(
                command,
                cwd=folder,
                env=environment,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE if capture_stderr else None,
                pass_fds=() if terminal_fd is None else (terminal_fd,),
                start_new_session=self._own_session,
            )
        except OSError as error:
            reason = f"cannot run {command[0]}: {(error.strerror or 'failed').lower()}"
            raise BotFault(FaultKind.FAULT_KIND_CRASH, reason) from None
        assert self.popen.stdin and self.popen.stdout
        self._stdin, self._stdout = self.popen.stdin.fileno(), self.popen.stdout.fileno()
        self._stderr = self.popen.stderr.fileno() if self.popen.stderr else None
        self._selector = selectors.DefaultSelector()
        os.set_blocking(self._stdin, False)
        for readable in (self._stdout, self._stderr):
            if readable is not None:
                os.set_blocking(readable, False)
                self._selector.register(readable, selectors.EVENT_READ)
        self._unsent = bytearray()
        self.unread = bytearray()
        """What the bot has written to standard output. The caller removes what it uses."""

    def now(self) -> float:
        """A reading, in seconds, of the clock that the bot is charged by."""
        return time.monotonic()

    def watch(self) -> None:
        """Called while the bot thinks, to raise BotFault or OutOfTime if it has passed a limit."""

    def log(self, output: bytes) -> None:
        """Takes what the bot wrote that is not an answer."""
        print(printable(output.decode(errors="replace")), end="", file=sys.stderr, flush=True)

    def send(self, data: bytes) -> None:
        """Queues it; `wait_for` writes it."""
        self._unsent += data

    def wait_for(self, done: Callable[[], bool], limit_seconds: float) -> None:
        """Write and read until `done()`. Raises OutOfTime or BotFault."""
        deadline = self.now() + limit_seconds
        while True:
            self._write()
            if done():
                return
            if len(self.unread) > MAX_UNREAD_BYTES:
                reason = f"it wrote over {MAX_UNREAD_BYTES // 1024} KB that is not an answer"
                raise BotFault(FaultKind.FAULT_KIND_OVER_LIMIT, reason)
            self.watch()
            left = deadline - self.now()
            if left < 0:
                raise OutOfTime
            self.read(min(left + 0.001, _WATCH_SECONDS))

    def read(self, wait_seconds: float = 0.0) -> None:
        """Take in whatever the bot has written."""
        if self._unsent:
            self._selector.register(self._stdin, selectors.EVENT_WRITE)
        ready = {key.fd for key, _ in self._selector.select(wait_seconds)}
        if self._unsent:
            self._selector.unregister(self._stdin)
        if self._stderr in ready:
            self._read_stderr()
        if self._stdout in ready:
            data = os.read(self._stdout, _READ_BYTES)
            if not data:
                raise self.ended()
            self.unread += data

    def ended(self) -> BotFault:
        """Why the process stopped talking."""
        try:
            status = self.popen.wait(timeout=1)
        except subprocess.TimeoutExpired:
            return BotFault(FaultKind.FAULT_KIND_CRASH, "it closed its standard output")
        how = f"was ended by {signal.strsignal(-status)!r}" if status < 0 else "exited"
        detail = f" with status {status}" if status >= 0 else ""
        return BotFault(FaultKind.FAULT_KIND_CRASH, f"its process {how}{detail}")

    def kill(self) -> None:
        """End it and anything it started, keeping its last words."""
        with suppress(ProcessLookupError, PermissionError):
            if self._own_session:
                os.killpg(self.popen.pid, signal.SIGKILL)
            else:
                self.popen.kill()
        self.popen.wait()
        with suppress(BlockingIOError, BotFault):
            self._read_stderr()
        self._selector.close()
        for pipe in (self.popen.stdin, self.popen.stdout, self.popen.stderr):
            if pipe is not None:
                pipe.close()

    def _read_stderr(self) -> None:
        if self._stderr is None:
            return
        if output := os.read(self._stderr, _READ_BYTES):
            self.log(output)
        else:
            self._selector.unregister(self._stderr)
            self._stderr = None

    def _write(self) -> None:
        try:
            while self._unsent:
                del self._unsent[: os.write(self._stdin, self._unsent)]
        except BlockingIOError:
            pass
        except BrokenPipeError:
            self._unsent.clear()  # Reading will find out why.
