"""Makes a Player of any bot that this machine can run."""

import math
import os
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from cardarena.errors import BadInput, unknown
from cardarena.house import house_bot, house_search
from cardarena.house.bot import HouseBot
from cardarena.house.search import Search
from cardarena.match.house_player import HousePlayer
from cardarena.match.player import Player
from cardarena.match.spec import duration, fault, seconds, timeout_fault
from cardarena.sdk.bot.params import as_variables
from cardarena.sdk.bot.source import BotSource, CommandSource, HouseSource, PythonSource
from cardarena.sdk.process import child
from cardarena.sdk.process.bot_process import BotFault, BotProcess, OutOfTime
from cardarena.sdk.process.protocols import BotProtocol, JsonLines, Protobufs
from cardarena.sdk.process.python_bot import REPORTED_VARIABLE
from cardarena.v1.engine_pb2 import Reply
from cardarena.v1.play_pb2 import Batch, FaultKind, MatchEnd, MatchStart
from cardarena.v1.relay_pb2 import Ready

Launch = Callable[[Sequence[str], Path | None, Mapping[str, str]], BotProcess]
"""Starts a command in a folder, with these variables added to its environment."""

CHECK_SECONDS = 120.0
_SEARCH_PARAMS = {"playouts": int, "caution": float}


def launch_here(
    command: Sequence[str], folder: Path | None, variables: Mapping[str, str], reported: str = ""
) -> BotProcess:
    return BotProcess(command, folder, _environment(variables, reported))


def launch_for_debugging(
    command: Sequence[str], folder: Path | None, variables: Mapping[str, str], reported: str = ""
) -> BotProcess:
    """A Python bot keeps our terminal, so that `breakpoint()` can use it."""
    return BotProcess(command, folder, _environment(variables, reported), lend_terminal=True)


@contextmanager
def shared_launch(*, debug: bool = False) -> Iterator[Launch]:
    """Its bots share a folder, so that they print each traceback once and keep to one budget."""
    with TemporaryDirectory(prefix="cardarena-") as folder:
        yield partial(launch_for_debugging if debug else launch_here, reported=folder)


class OverheardProcess(BotProcess):
    """All that the bot prints goes to `listen`, and none of it to our terminal."""

    def __init__(
        self,
        command: Sequence[str],
        folder: Path | None,
        variables: Mapping[str, str],
        listen: Callable[[bytes], None],
    ) -> None:
        environment = {**_environment(variables, ""), "PYTHONIOENCODING": "utf-8"}
        # A bot that forfeits is not read from again, and its traceback may come after its answer.
        super().__init__(command, folder, environment, capture_stderr=True, overhear=listen)
        self._listen = listen

    def log(self, output: bytes) -> None:
        self._listen(output)


def _environment(variables: Mapping[str, str], reported: str) -> dict[str, str]:
    # A fixed hash seed makes a bot that loops over a set repeatable, and
    # unbuffered output spares a Python program on JSON lines its flush.
    usual = {"PYTHONHASHSEED": "0", "PYTHONUNBUFFERED": "1"}
    ours = {name: value for name, value in os.environ.items() if name != "CARDARENA_TOKEN"}
    return {**usual, **ours, **variables, REPORTED_VARIABLE: reported}


class ProcessPlayer:
    """The process lives from match to match, and is started again after a fault."""

    house = False

    def __init__(self, source: PythonSource | CommandSource, launch: Launch = launch_here) -> None:
        self._source = source
        self._launch = launch
        self._running: tuple[BotProcess, BotProtocol] | None = None
        self._ready = Ready()
        self._loading = False
        self._at_rest = False
        """Whether it has answered its last batch, and so may have work to save."""
        self._startup_seconds = 0.0

    def load(self, limit_seconds: float) -> Ready:
        """Start the process, unless it is running."""
        if self._running is not None:
            return self._ready
        try:
            _, protocol = self._running = self._spawn()
            self._loading = protocol.loads_in_first_batch
            self._ready = protocol.greet(limit_seconds)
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
        process, protocol = self._running
        allowed = seconds(batch.time_left) if batch.HasField("time_left") else math.inf
        excused = self._startup_seconds if self._loading else 0.0
        self._loading = self._at_rest = False
        began = process.now()
        try:
            reply = Reply(answers=protocol.ask(batch, allowed + excused))
            self._at_rest = True
        except BotFault as error:
            reply = Reply(fault=error.fault)
        except OutOfTime:
            reply = Reply(fault=timeout_fault(allowed, len(batch.turns)))
            reply.fault.reason += protocol.about_silence()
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
            running[0].interrupt()

    def close(self) -> None:
        running, self._running = self._running, None
        at_rest, self._at_rest = self._at_rest, False
        if running is not None:
            (running[0].dismiss if at_rest else running[0].kill)()

    def _spawn(self) -> tuple[BotProcess, BotProtocol]:
        source = self._source
        if isinstance(source, PythonSource):
            # -P keeps the working directory's files from shadowing ours, and -B keeps
            # a quick edit from being hidden by stale bytecode.
            command = [sys.executable, "-P", "-B", "-m", child.__name__, str(source.file)]
            command += (f"{name}={text}" for name, text in source.params)
            process = self._launch(command, source.folder, {})
            return process, Protobufs(process)
        process = self._launch(source.command, source.folder, as_variables(source.params))
        ready = Ready(wants_events=source.wants_events, max_tables=source.max_tables)
        return process, JsonLines(process, ready)


def player_for(source: BotSource, game: str, launch: Launch = launch_here) -> Player:
    if isinstance(source, HouseSource):
        return HousePlayer(house_bot_of(source, game))
    return ProcessPlayer(source, launch)


def house_bot_of(source: HouseSource, game: str) -> HouseBot:
    """Only `house:search` has parameters."""
    bot = house_bot(game, source.name)
    if not source.params:
        return bot
    known = _SEARCH_PARAMS if source.name.lower() == "search" else {}
    settings: dict[str, Any] = {}
    for name, text in source.params:
        if name not in known:
            raise unknown(f"house:{source.name} parameter", name, known)
        try:
            settings[name] = known[name](text)
        except ValueError:
            kind = "a whole number" if known[name] is int else "a number"
            raise BadInput(f"the parameter {name} is {kind}, not {text!r}") from None
    usual = house_search(game)
    kept = ("policy", "playouts", "rivals", "candidates", "plausible", "value", "caution")
    return Search(**{name: getattr(usual, name) for name in kept} | settings).as_house_bot(1)


def check_loads(player: Player) -> Ready:
    """Load the bot ahead of play, so that one that cannot start is bad input, not a forfeit."""
    ready = player.load(CHECK_SECONDS) if isinstance(player, ProcessPlayer) else Ready()
    if ready.HasField("fault"):
        raise BadInput(ready.fault.reason)
    return ready
