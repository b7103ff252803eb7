"""A bot's process, and talking to it without ever being blocked by it."""

import signal
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from cardarena.match.spec import fault
from cardarena.sdk.bot.programs import find_program, why_not_started, with_local_paths
from cardarena.sdk.process.child import TERMINAL_VARIABLE
from cardarena.sdk.process.pipes import Pipes
from cardarena.sdk.process.systems import APART, family_ender, lent_terminal
from cardarena.text import printable
from cardarena.v1.play_pb2 import FaultKind

MAX_UNREAD_BYTES = 1024 * 1024
ENDING_SECONDS = 3.0
_WATCH_SECONDS = 0.1
_LAST_WORDS_SECONDS = 0.5


class BotFault(Exception):
    """The process is of no more use."""

    def __init__(self, kind: FaultKind.ValueType, reason: str) -> None:
        super().__init__(reason)
        self.fault = fault(kind, reason)


class OutOfTime(Exception):
    pass


def cannot_run(name: str, why: str) -> BotFault:
    return BotFault(FaultKind.FAULT_KIND_CRASH, f"cannot run {name}: {why}")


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
        overhear: Callable[[bytes], None] | None = None,
        lend_terminal: bool = False,
    ) -> None:
        name, *arguments = with_local_paths(command, folder or Path())
        program = find_program(name, folder or Path())
        if program is None:
            advice = (
                ""
                if Path(name).parent.name or name[0] == "."
                else ": install it, or add it to PATH"
            )
            raise cannot_run(name, f"no such file or program{advice}")
        terminal, options = lent_terminal() if lend_terminal else ("", APART)
        try:
            self.popen = subprocess.Popen(
                [program, *arguments],
                bufsize=0,
                executable=program,
                cwd=folder,
                env={**environment, TERMINAL_VARIABLE: terminal} if terminal else environment,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE if capture_stderr else None,
                **options,
            )
        except OSError as error:
            raise cannot_run(name, why_not_started(Path(program), error)) from None
        self._end_family = self.popen.kill if lend_terminal else family_ender(self.popen)
        assert self.popen.stdin and self.popen.stdout
        self._pipes = Pipes(self.popen.stdin, self.popen.stdout, self.popen.stderr, overhear)
        self._stdout_open, self._stderr_open = True, capture_stderr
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
        if self._unsent:
            self._pipes.send(bytes(self._unsent))
            self._unsent.clear()
        while not done():
            if len(self.unread) > MAX_UNREAD_BYTES:
                reason = f"it wrote over {MAX_UNREAD_BYTES // 1024} KB that is not an answer"
                raise BotFault(FaultKind.FAULT_KIND_OVER_LIMIT, reason)
            self.watch()
            left = deadline - self.now()
            if left < 0:
                raise OutOfTime
            self.read(min(left + 0.001, _WATCH_SECONDS))

    def read(self, wait_seconds: float = 0.0) -> None:
        """Take in what the bot has written."""
        if not self._stdout_open:
            raise self.ended()
        self._take(wait_seconds)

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
        self._pipes.end_input()
        give_up_at = time.monotonic() + ENDING_SECONDS
        try:
            while self.popen.poll() is None and time.monotonic() < give_up_at:
                self._take(0.002)
                self.unread.clear()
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
        give_up_at = time.monotonic() + _LAST_WORDS_SECONDS
        with suppress(BotFault):
            while self._stderr_open and time.monotonic() < give_up_at:
                self._take(_WATCH_SECONDS)
        self._pipes.close()

    def _take(self, wait_seconds: float) -> None:
        for is_stdout, data in self._pipes.receive(wait_seconds):
            if is_stdout:
                self.unread += data
                self._stdout_open = bool(data)
            elif data:
                self.log(data)
            else:
                self._stderr_open = False
