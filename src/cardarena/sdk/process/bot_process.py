# Compiled with mypyc.
"""A bot's process, and talking to it without ever being blocked by it."""

import signal
import subprocess
import sys
import time
from collections.abc import Callable
from typing import Final

from mypy_extensions import mypyc_attr

from cardarena.sdk.process.starting import BotFault, OutOfTime, Started
from cardarena.text import printable
from cardarena.v1.play_pb2 import FaultKind

if sys.platform == "win32":
    from cardarena.sdk.process.threaded_pipes import Pipes, wait_on
else:
    from cardarena.sdk.process.pipes import Pipes, wait_on

MAX_UNREAD_BYTES: Final = 1024 * 1024
ENDING_SECONDS = 3.0
WATCH_SECONDS: Final = 0.1
LAST_WORDS_SECONDS: Final = 0.5


@mypyc_attr(allow_interpreted_subclasses=True)
class BotProcess:
    """Runs by the wall clock. A host that confines bots overrides `now`, `watch`, `rest`, `log`."""

    def __init__(self, started: Started) -> None:
        self.popen, self._end_family = started.popen, started.end_family
        assert self.popen.stdin and self.popen.stdout
        self.pipes = Pipes(self.popen.stdin, self.popen.stdout, self.popen.stderr)
        self._stdout_open, self._stderr_open = True, self.popen.stderr is not None
        # What the bot has written to standard output. The caller removes what it uses.
        self.unread = b""

    def now(self) -> float:
        """A reading, in seconds, of the clock that the bot is charged by."""
        return time.monotonic()

    def watch(self) -> None:
        """Called while the bot thinks, to raise BotFault or OutOfTime if it has passed a limit."""

    def log(self, output: bytes) -> None:
        """Takes what the bot wrote that is not an answer."""
        print(printable(output.decode(errors="replace")), end="", file=sys.stderr, flush=True)

    def rest(self) -> None:
        """Called as soon as it has answered."""

    def send(self, data: bytes) -> None:
        self.pipes.send(data)

    def wait_for(self, done: Callable[[], bool], limit_seconds: float) -> None:
        """Write and read until `done()`. Raises OutOfTime or BotFault."""
        deadline = self.now() + limit_seconds
        while not done():
            self.read(self.seconds_to_wait(deadline))

    def seconds_to_wait(self, deadline: float) -> float:
        """For more of an answer. Raises OutOfTime or BotFault if there is no use in waiting."""
        if len(self.unread) > MAX_UNREAD_BYTES:
            reason = f"it wrote over {MAX_UNREAD_BYTES // 1024} KB that is not an answer"
            raise BotFault(FaultKind.FAULT_KIND_OVER_LIMIT, reason)
        self.watch()
        left = deadline - self.now()
        if left < 0:
            raise OutOfTime
        if not self._stdout_open:
            raise self.ended()
        return min(left + 0.001, WATCH_SECONDS)

    def read(self, wait_seconds: float) -> None:
        wait_on([self.pipes], wait_seconds)
        self.take_in()

    def take_in(self) -> None:
        """What the last wait brought."""
        for is_stdout, data in self.pipes.take():
            if is_stdout:
                self.unread += data
                self._stdout_open = bool(data)
            elif data:
                self.log(data)
            else:
                self._stderr_open = False

    def ended(self) -> BotFault:
        """Why the process stopped talking."""
        try:
            status = self.popen.wait(timeout=1)
        except subprocess.TimeoutExpired:
            return BotFault(FaultKind.FAULT_KIND_CRASH, "it closed its standard output")
        how = f"was ended by {signal.strsignal(-status)!r}" if status < 0 else "exited"
        detail = f" with status {status}" if status >= 0 else ""
        return BotFault(FaultKind.FAULT_KIND_CRASH, f"its process {how}{detail}")

    def dismiss(self) -> None:
        """Close its input, and give it time to save its work before `kill`."""
        self.pipes.end_input()
        give_up_at = time.monotonic() + ENDING_SECONDS
        try:
            while self.popen.poll() is None and time.monotonic() < give_up_at:
                self.read(0.002)
                self.unread = b""
            if self.popen.returncode is None:
                late = f"had not ended {ENDING_SECONDS:g} s after its input did"
                self.log(f"A bot was killed, as it {late}.\n".encode())
        finally:
            self.kill()

    def interrupt(self) -> None:
        """From any thread: end it and anything it started. `kill` must still follow."""
        self._end_family()
        self.popen.kill()

    def kill(self) -> None:
        """End it and anything it started, keeping its last words."""
        self.interrupt()
        self.popen.wait()
        give_up_at = time.monotonic() + LAST_WORDS_SECONDS
        try:
            while self._stderr_open and time.monotonic() < give_up_at:
                self.read(WATCH_SECONDS)
        except BotFault:
            pass
        finally:
            self.pipes.close()


def wait_for_any(processes: list[BotProcess], seconds: float) -> None:
    """Each must then `take_in`."""
    wait_on([each.pipes for each in processes], seconds)
