# Compiled with mypyc.
"""A bot in a process of its own, as a Player."""

import json
import math
import sys
import threading
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Final

from cardarena.match.batches import Ask, Reply
from cardarena.match.spec import fault, seconds, timeout_fault
from cardarena.sdk.bot import DEALER_BOT, DEALT_VARIABLE
from cardarena.sdk.bot.params import as_variables
from cardarena.sdk.bot.source import CommandSource, PythonSource
from cardarena.sdk.process.bot_process import WATCH_SECONDS, BotProcess, wait_for_any
from cardarena.sdk.process.protocols import Frames, JsonLines
from cardarena.sdk.process.starting import BotFault, OutOfTime
from cardarena.v1.play_pb2 import FaultKind, MatchEnd, MatchStart
from cardarena.v1.relay_pb2 import Ready

Launch = Callable[[Sequence[str], Path | None, Mapping[str, str]], BotProcess]
"""Starts a command in a folder, with these variables added to its environment."""

# -P keeps the working directory's files from shadowing ours, and -B keeps a quick edit from
# being hidden by stale bytecode.
PYTHON_BOT: Final = (sys.executable, "-P", "-B", "-m", "cardarena.sdk.process.child")


class ProcessPlayer:
    """The process lives from match to match, and is started again after a fault.

    While one waits for its answers it serves all that its thread has sent a batch to, so each
    is written to, watched and timed as if it were alone.
    """

    def __init__(self, source: PythonSource | CommandSource, launch: Launch) -> None:
        self.house = False
        self._source = source
        self._launch = launch
        self._protocol: Frames | JsonLines | None = None
        self._ready = Ready()
        self._loading = False
        # Whether it has answered its last batch, and so may have work to save.
        self._at_rest = False
        self._startup_seconds = 0.0
        self._reply: Reply | None = None
        self._thinking: list[ProcessPlayer] = []

    def load(self, limit_seconds: float) -> Ready:
        """Start the process, unless it is running."""
        if self._protocol is not None:
            return self._ready
        try:
            protocol = self._protocol = self._spawn()
            if isinstance(protocol, Frames):
                self._ready = protocol.greet(limit_seconds)
            else:  # It sends no greeting, so the start-up allowance falls on its first batch.
                self._ready, self._loading = protocol.ready, True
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
        if self._protocol is not None:
            self._protocol.start(start)
        return ready

    def send(self, ask: Ask) -> None:
        protocol = self._protocol
        if protocol is None:
            self._reply = Reply([], self._ready.fault)
            return
        self._ask, self._reply, self._process = ask, None, protocol.process
        self._excused_seconds = self._startup_seconds if self._loading else 0.0
        self._loading = self._at_rest = False
        self._began = protocol.process.now()
        self._wait_seconds = min(ask.time_left, WATCH_SECONDS)
        self._thinking = _thinking_by_thread.setdefault(threading.get_ident(), [])
        self._thinking.append(self)
        try:
            protocol.send(ask)
        except BotFault as error:
            self._settle(Reply([], error.fault))

    def receive(self) -> Reply:
        while self._reply is None:
            thinking = self._thinking.copy()
            wait_seconds = WATCH_SECONDS
            for each in thinking:
                wait_seconds = min(wait_seconds, each._wait_seconds)
            wait_for_any([each._process for each in thinking], wait_seconds)
            for each in thinking:
                each._look()
        return self._reply

    def finish(self, end: MatchEnd) -> None:
        # Another contest's bot plays one table, and its successor must load off the clock.
        if self in self._thinking or self._source.protocol:
            self.close()

    def interrupt(self) -> None:
        """Kill the bot, so that a thread waiting on it returns. `close` must still follow."""
        protocol = self._protocol
        if protocol is not None:
            protocol.process.interrupt()

    def close(self) -> None:
        protocol, self._protocol = self._protocol, None
        at_rest, self._at_rest = self._at_rest, False
        if self in self._thinking:
            self._thinking.remove(self)
            self._reply = Reply([], fault(FaultKind.FAULT_KIND_CRASH, "it was stopped"))
        if protocol is not None:
            (protocol.process.dismiss if at_rest else protocol.process.kill)()

    def _look(self) -> None:
        protocol, ask = self._protocol, self._ask
        if protocol is None:
            return
        try:
            protocol.process.take_in()
            choices = protocol.take()
            if choices is None:
                deadline = self._began + ask.time_left + self._excused_seconds
                self._wait_seconds = protocol.process.seconds_to_wait(deadline)
                return
            reply = Reply(choices)
        except BotFault as error:
            reply = Reply([], error.fault)
        except OutOfTime:
            late = timeout_fault(ask.time_left, len(ask.turns))
            late.reason += protocol.about_silence() if isinstance(protocol, JsonLines) else ""
            reply = Reply([], late)
        self._settle(reply)

    def _settle(self, reply: Reply) -> None:
        self._process.rest()
        reply.spent_seconds = max(0.0, self._process.now() - self._began)
        reply.excused_seconds = min(reply.spent_seconds, self._excused_seconds)
        self._thinking.remove(self)
        self._reply, self._at_rest = reply, reply.fault is None
        if reply.fault is not None:
            self._ready = Ready(fault=reply.fault)
            self.close()

    def _spawn(self) -> Frames | JsonLines:
        source = self._source
        if source.protocol:
            program = str(source.file) if isinstance(source, PythonSource) else source.command
            dealt = {DEALT_VARIABLE: json.dumps([source.protocol, program, source.params])}
            return Frames(self._launch([*PYTHON_BOT, str(DEALER_BOT)], source.folder, dealt))
        if isinstance(source, PythonSource):
            command = [*PYTHON_BOT, str(source.file), *map("=".join, source.params)]
            return Frames(self._launch(command, source.folder, dict(source.variables)))
        process = self._launch(source.command, source.folder, as_variables(source.params))
        ready = Ready(wants_events=source.wants_events, wants_endings=source.wants_endings)
        ready.max_tables = source.max_tables
        return JsonLines(process, ready)


_thinking_by_thread: Final[dict[int, list[ProcessPlayer]]] = {}
