"""A hosted bot's process: in the sandbox, or, if the operator trusts it, outside."""

import json
import math
import signal
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from cardarena.sdk.process.bot_process import BotProcess
from cardarena.sdk.process.log_tail import LogTail
from cardarena.sdk.process.process_player import PYTHON_BOT
from cardarena.sdk.process.starting import BotFault, OutOfTime, Started
from cardarena.v1.play_pb2 import FaultKind
from cardarena_services.runner import launcher, usage
from cardarena_services.runner.forks import Fork, SandboxFailure, WarmParent
from cardarena_services.runner.seccomp import filter_for
from cardarena_services.runner.workspace import Workspace
from cardarena_services.runtime.settings import MB, Settings

_LAUNCH_SECONDS = 30.0
_LOOK_SECONDS = 0.05
_SHORTEST_STALL_SECONDS = 2.0
_SMALLEST_WRITE_BYTES = 64
"""A line costs the Runner about this much however short it is."""
_OPEN_FILES = 256
STACK_MB = 8


class Cell(NamedTuple):
    """Where one process lives."""

    settings: Settings
    workspace: Workspace
    code: Path
    scratch: Path
    log: LogTail


def _over_limit(reason: str) -> BotFault:
    return BotFault(FaultKind.FAULT_KIND_OVER_LIMIT, reason)


class HostedProcess(BotProcess):
    """Runs by the wall clock, with nothing capped but its output."""

    def __init__(self, cell: Cell, started: Started) -> None:
        self._cell = cell
        self._output_bytes = 0
        super().__init__(started)
        cell.workspace.mind(self.popen.pid)

    def log(self, output: bytes) -> None:
        self._cell.log.add(output)
        self._output_bytes += max(len(output), _SMALLEST_WRITE_BYTES)
        if self._output_bytes > self._cell.settings.bot_output_mb * MB:
            raise _over_limit(f"it printed over {self._cell.settings.bot_output_mb} MB")

    def dismiss(self) -> None:
        """It has nowhere to save anything."""
        self.kill()

    def kill(self) -> None:
        super().kill()
        self._cell.workspace.forget(self.popen.pid)


class ConfinedProcess(HostedProcess):
    """Is charged its CPU time, and runs only between `wake` and `rest`."""

    def __init__(
        self,
        cell: Cell,
        parent: WarmParent,
        command: Sequence[str],
        environment: Mapping[str, str],
        paths: Mapping[str, list[str]],
        reserved_mb: int,
    ) -> None:
        self._cpu_seconds = self._cpu_at_last_look = 0.0
        self._memory_bytes = 0
        self._headless = False
        self._kills_before = usage.out_of_memory_kills()
        self._looked_at = self._busy_at = time.monotonic()
        self._give_up_at = self._looked_at + _LAUNCH_SECONDS
        self._longest_stall_seconds = math.inf
        self.rested_at = self._looked_at
        self._fork = Fork(parent)
        # It can start no process, so it has no family.
        super().__init__(cell, Started(self._fork, self._fork.kill))
        is_python_bot = tuple(command[: len(PYTHON_BOT)]) == PYTHON_BOT
        limits = {
            # RLIMIT_AS would count the address space that Node and Java only reserve.
            "RLIMIT_DATA": (cell.settings.bot_memory_mb + reserved_mb) * MB,
            "RLIMIT_FSIZE": cell.settings.bot_scratch_mb * MB,
            "RLIMIT_STACK": STACK_MB * MB,
            "RLIMIT_NOFILE": _OPEN_FILES,
            "RLIMIT_CORE": 0,
        }
        policy = {
            "python_bot": is_python_bot,
            "command": command[len(PYTHON_BOT) :] if is_python_bot else command,
            "folder": str(cell.code),
            "environment": environment,
            "paths": paths,
            "limits": limits,
            "filter": filter_for(self.popen.pid).hex(),
        }
        self._confine(policy)

    def wake(self, clock_seconds: float, wall_seconds: float) -> None:
        """It may take `wall_seconds`, but not sleep through all of `clock_seconds`."""
        self._busy_at = time.monotonic()
        self._give_up_at = self._busy_at + wall_seconds
        self._longest_stall_seconds = max(clock_seconds, _SHORTEST_STALL_SECONDS)
        self._fork.send_signal(signal.SIGCONT)

    def rest(self) -> None:
        """While nobody watches it, it can neither think nor grow."""
        self._fork.send_signal(signal.SIGSTOP)
        self.rested_at = time.monotonic()

    def now(self) -> float:
        if self._fork.returncode is None:
            try:  # noqa: SIM105, as this is on the path of every batch.
                self._cpu_seconds = usage.cpu_seconds(self._fork.pid)
            except OSError:
                pass
        return self._cpu_seconds

    def watch(self) -> None:
        moment = time.monotonic()
        if moment - self._looked_at < _LOOK_SECONDS:
            return
        self._looked_at = moment
        if self.now() > self._cpu_at_last_look:
            self._cpu_at_last_look, self._busy_at = self._cpu_seconds, moment
        if moment > min(self._give_up_at, self._busy_at + self._longest_stall_seconds):
            raise OutOfTime
        try:
            self._check_usage()
        except (FileNotFoundError, ProcessLookupError):
            raise self.ended() from None

    def ended(self) -> BotFault:
        ended, settings = super().ended(), self._cell.settings
        if self._fork.parent.lost:
            raise SandboxFailure("the sandbox's launcher was lost")
        if self._headless and self.popen.returncode is None:
            return BotFault(ended.fault.kind, "its main thread ended while others ran on")
        # A bot can kill itself too, so the signal alone excuses nothing.
        was_killed = self.popen.returncode == -signal.SIGKILL
        if was_killed and usage.out_of_memory_kills() > self._kills_before:
            raise SandboxFailure("the Runner ran out of memory")
        if self.popen.returncode == -signal.SIGXFSZ:
            return self._scratch_fault()
        if self._memory_bytes > settings.bot_memory_mb * MB // 2:
            held = f"{self._memory_bytes // MB} MB of the {settings.bot_memory_mb} MB allowed"
            return BotFault(ended.fault.kind, f"{ended}, with {held} in memory")
        return ended

    def _confine(self, policy: Mapping[str, object]) -> None:
        self.send(json.dumps(policy).encode() + b"\n")
        try:
            self.wait_for(lambda: b"\n" in self.unread, _LAUNCH_SECONDS)
            line, _, self.unread = self.unread.partition(b"\n")
            answer = line.decode(errors="replace")
        except (BotFault, OutOfTime) as error:
            answer = f"the sandbox's launcher failed: {str(error) or 'it took too long'}"
        if answer != launcher.CONFINED:
            self.kill()
            raise SandboxFailure(answer)

    def _check_usage(self) -> None:
        settings = self._cell.settings
        memory_bytes, threads, main_thread_ended = usage.usage_of(self.popen.pid)
        # Without its main thread a process hides its usage. One that is ending looks so briefly.
        was_headless, self._headless = self._headless, main_thread_ended and threads > 1
        if self._headless and was_headless:
            raise self.ended()
        self._memory_bytes = max(self._memory_bytes, memory_bytes)
        if memory_bytes > settings.bot_memory_mb * MB:
            raise _over_limit(f"it used over {settings.bot_memory_mb} MB of memory")
        if threads - 1 > settings.bot_threads:
            raise _over_limit(f"it started over {settings.bot_threads} threads")
        if usage.scratch_is_over(self.popen.pid, self._cell.scratch, settings.bot_scratch_mb * MB):
            raise self._scratch_fault()

    def _scratch_fault(self) -> BotFault:
        limit_mb = self._cell.settings.bot_scratch_mb
        return _over_limit(f"it put over {limit_mb} MB in its scratch folder")
