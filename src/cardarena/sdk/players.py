"""Makes a Player of any bot that this machine can run."""

import math
import os
import signal
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from cardarena.errors import BadInput
from cardarena.house import house_bot
from cardarena.match.house_player import HousePlayer
from cardarena.match.player import Player
from cardarena.match.spec import duration, fault, seconds, timeout_fault
from cardarena.sdk import child
from cardarena.sdk.dialects import Dialect, JsonLines, Protobufs
from cardarena.sdk.process import BotFault, BotProcess, OutOfTime
from cardarena.sdk.python_bot import REPORTED_VARIABLE
from cardarena.sdk.source import BotSource, CommandSource, HouseSource, PythonSource
from cardarena.v1.engine_pb2 import Reply
from cardarena.v1.play_pb2 import Batch, FaultKind, MatchEnd, MatchStart
from cardarena.v1.relay_pb2 import Ready

Launch = Callable[[Sequence[str], Path | None], BotProcess]
"""Starts a command in a folder."""

CHECK_SECONDS = 120.0


def launch_here(command: Sequence[str], folder: Path | None, reported: str = "") -> BotProcess:
    return BotProcess(command, folder, _environment(reported))


def launch_for_debugging(
    command: Sequence[str], folder: Path | None, reported: str = ""
) -> BotProcess:
    """A Python bot keeps our terminal, so that `breakpoint()` can use it."""
    terminal = os.dup(0)
    try:
        environment = {**_environment(reported), child.TERMINAL_FD_VARIABLE: str(terminal)}
        return BotProcess(command, folder, environment, terminal_fd=terminal)
    finally:
        os.close(terminal)


class OverheardProcess(BotProcess):
    """All that the bot prints goes to `listen`, and none of it to our terminal."""

    def __init__(
        self, command: Sequence[str], folder: Path | None, listen: Callable[[bytes], None]
    ) -> None:
        super().__init__(command, folder, _environment(""), capture_stderr=True)
        self._listen = listen

    def log(self, output: bytes) -> None:
        self._listen(output)


def _environment(reported: str) -> dict[str, str]:
    # A fixed hash seed makes a bot that loops over a set repeatable, and
    # unbuffered output spares a Python program on JSON lines its flush.
    ours = {name: value for name, value in os.environ.items() if name != "CARDARENA_TOKEN"}
    return {"PYTHONHASHSEED": "0", "PYTHONUNBUFFERED": "1", **ours, REPORTED_VARIABLE: reported}


class ProcessPlayer:
    """The process lives from match to match, and is started again after a fault."""

    house = False

    def __init__(self, source: PythonSource | CommandSource, launch: Launch = launch_here) -> None:
        self._source = source
        self._launch = launch
        self._running: tuple[BotProcess, Dialect] | None = None
        self._ready = Ready()
        self._loading = False
        self._startup_seconds = 0.0

    def load(self, limit_seconds: float) -> Ready:
        """Start the process, unless it is running."""
        if self._running is not None:
            return self._ready
        try:
            _, dialect = self._running = self._spawn()
            self._loading = dialect.loads_in_first_batch
            self._ready = dialect.greet(limit_seconds)
        except BotFault as error:
            self._ready = Ready(fault=error.fault)
        except OutOfTime:
            reason = f"it had not loaded after {limit_seconds:g} s"
            self._ready = Ready(fault=fault(FaultKind.FAULT_KIND_TIMEOUT, reason))
        if self._ready.HasField("fault"):
            self.close()
        return self._ready

    def start(self, start: MatchStart) -> Ready:
        timed = start.HasField("clock")
        self._startup_seconds = seconds(start.clock.startup) if timed else math.inf
        ready = self.load(self._startup_seconds)
        if self._running is not None:
            self._running[1].start(start)
        return ready

    def play(self, batch: Batch) -> Reply:
        if self._running is None:
            return Reply(fault=self._ready.fault)
        process, dialect = self._running
        allowed = seconds(batch.time_left) if batch.HasField("time_left") else math.inf
        excused = self._startup_seconds if self._loading else 0.0
        self._loading = False
        began = process.now()
        try:
            reply = Reply(answers=dialect.ask(batch, allowed + excused))
        except BotFault as error:
            reply = Reply(fault=error.fault)
        except OutOfTime:
            reply = Reply(fault=timeout_fault(allowed, len(batch.turns)))
        spent = max(0.0, process.now() - began)
        reply.spent.CopyFrom(duration(spent))
        reply.excused.CopyFrom(duration(min(spent, excused)))
        if reply.HasField("fault"):
            self._ready = Ready(fault=reply.fault)
            self.close()
        return reply

    def finish(self, end: MatchEnd) -> None:
        pass

    def interrupt(self) -> None:
        """Kill the bot, so that a thread waiting on it returns. `close` must still follow."""
        if (running := self._running) is not None:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(running[0].popen.pid, signal.SIGKILL)
            running[0].popen.kill()

    def close(self) -> None:
        running, self._running = self._running, None
        if running is not None:
            running[0].kill()

    def _spawn(self) -> tuple[BotProcess, Dialect]:
        source = self._source
        if isinstance(source, PythonSource):
            # -P keeps the working directory's files from shadowing ours, and -B keeps
            # a quick edit from being hidden by stale bytecode.
            command = [sys.executable, "-P", "-B", "-m", child.__name__, str(source.file)]
            process = self._launch(command, source.folder)
            return process, Protobufs(process)
        process = self._launch(source.command, source.folder)
        ready = Ready(wants_events=source.wants_events, max_tables=source.max_tables)
        return process, JsonLines(process, ready)


def player_for(source: BotSource, game: str, launch: Launch = launch_here) -> Player:
    if isinstance(source, HouseSource):
        return HousePlayer(house_bot(game, source.name))
    return ProcessPlayer(source, launch)


def check_loads(player: Player) -> Ready:
    """Load the bot ahead of play, so that one that cannot start is bad input, not a forfeit."""
    ready = player.load(CHECK_SECONDS) if isinstance(player, ProcessPlayer) else Ready()
    if ready.HasField("fault"):
        raise BadInput(ready.fault.reason)
    return ready
