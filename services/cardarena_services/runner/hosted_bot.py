"""Hosts submitted bots in matches. Each leg has a fresh process and an empty folder."""

import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from cardarena.errors import BadInput
from cardarena.games import OURS
from cardarena.match.batches import Ask, Reply
from cardarena.match.clock import WALL_SLACK, timer_for
from cardarena.match.player import Player
from cardarena.match.spec import fault, game_of, seconds
from cardarena.sdk.bot.source import PythonSource, folder_bot
from cardarena.sdk.process.bot_process import BotProcess
from cardarena.sdk.process.log_tail import LogTail
from cardarena.sdk.process.process_player import ProcessPlayer
from cardarena.sdk.process.starting import BotFault, OutOfTime, Variables, start_process
from cardarena.text import one_line
from cardarena.v1.engine_pb2 import Entrant
from cardarena.v1.play_pb2 import FaultKind, MatchEnd, MatchStart
from cardarena.v1.relay_pb2 import Ready
from cardarena_services.refereeing.legs import Call
from cardarena_services.runner.advice import rule_behind, why_not_loaded
from cardarena_services.runner.forks import SandboxFailure, WarmParent
from cardarena_services.runner.process import Cell, ConfinedProcess, HostedProcess
from cardarena_services.runner.runtime import Runtime
from cardarena_services.runner.workspace import Workspace, remove_folder
from cardarena_services.runtime.settings import Settings

_NOTABLE_IDLE_SECONDS = 0.1
_TRY_SECONDS = 20.0
_REASON_CHARACTERS = 298


class Host:
    def __init__(self, settings: Settings, runtime: Runtime, *, confined: bool = True) -> None:
        self.settings, self.runtime, self.confined = settings, runtime, confined
        self.workspace = Workspace()
        self._parent: WarmParent | None = None
        self._lock = threading.Lock()

    def warm_parent(self) -> WarmParent:
        with self._lock:
            if self._parent is None or self._parent.lost:
                self._parent = WarmParent(self.runtime.shared_environment())
            return self._parent

    def close(self) -> None:
        if self._parent is not None:
            self._parent.close()
        self.workspace.close()


class HostedBot:
    """A Player. The bot's faults are returned, and SandboxFailure is raised."""

    house = False

    def __init__(
        self,
        host: Host,
        code: Path,
        *,
        withhold_house_code: bool = False,
        variables: Variables | None = None,
    ) -> None:
        self._host, self._code, self._withhold = host, code, withhold_house_code
        self._game, self._variables, self._has_build = OURS[0], variables or {}, False
        self.log = LogTail(host.settings.bot_log_kb * 1024)
        """Of the legs that have ended."""
        self._cell: Cell | None = None
        self._player: ProcessPlayer | None = None
        self._process: ConfinedProcess | None = None

    def start(self, start: MatchStart) -> Ready:
        try:
            self._game = game_of(start.game).name
        except BadInput as error:
            raise SandboxFailure(str(error)) from None
        self._wall = timer_for(start.clock, WALL_SLACK)
        self._startup_seconds = seconds(start.clock.startup)
        try:
            source = folder_bot(self._code, "the upload")
        except BadInput as error:
            return Ready(fault=fault(FaultKind.FAULT_KIND_CRASH, str(error)))
        self._has_build = bool(source.build)
        self._player = ProcessPlayer(source, self._launch)
        ready = self._player.start(start)
        if isinstance(source, PythonSource):
            self._startup_seconds = 0.0
        if ready.HasField("fault"):
            ready.fault.reason = self._explained(ready.fault.reason)
        if self._process:
            self._process.rest()
        return ready

    def send(self, ask: Ask) -> None:
        assert self._player
        if self._process is not None:
            self._ask, self._began = ask, time.monotonic()
            # A program that sends no greeting loads during its first batch.
            loading = self._startup_seconds
            wall_seconds = self._wall.allowance(ask.turns) + loading * WALL_SLACK
            self._process.wake(ask.time_left + loading, wall_seconds)
        self._player.send(ask)

    def receive(self) -> Reply:
        assert self._player
        reply = self._player.receive()
        if self._process is None:
            return reply
        loading, self._startup_seconds = self._startup_seconds, 0.0
        turns, took = self._ask.turns, self._process.rested_at - self._began
        self._wall.charge(turns, min(took - loading * WALL_SLACK, self._wall.allowance(turns)))
        # Sleep is not charged, but it is reported, so that Matchmaking knows the bot for slow.
        if (idle := took - reply.spent_seconds) > _NOTABLE_IDLE_SECONDS:
            reply.spent_seconds = took
            reply.excused_seconds += idle
        for answer in reply.whole_answers():
            if answer.error:
                answer.error = self._explained(answer.error)
        if loading and reply.fault and reply.fault.kind == FaultKind.FAULT_KIND_CRASH:
            reply.fault.reason = why_not_loaded(self._printed()) or reply.fault.reason
        return reply

    def finish(self, end: MatchEnd) -> None:
        self.close()

    def try_program(self, words: Sequence[str]) -> str:
        """Run a command as a bot would be run, in place of a match. Empty if it exits with 0."""
        self._startup_seconds = _TRY_SECONDS
        process = self._launch(words, None, {})
        try:
            process.wait_for(lambda: False, _TRY_SECONDS)
        except (BotFault, OutOfTime) as error:
            ending = str(error) or "it did not end"
        process.kill()
        said = self._printed().strip().replace("#", "")
        return "" if process.popen.returncode == 0 else one_line(f"{ending}: {said}", 300)

    def interrupt(self) -> None:
        """From any thread."""
        if player := self._player:
            player.interrupt()

    def close(self) -> None:
        """Ends the process, removes what it wrote, and keeps what it printed."""
        if self._player is not None:
            self._player.close()
        if self._cell is not None:
            remove_folder(self._cell.scratch)
            self.log.add(self._without_our_paths(self._printed()).encode())
        self._cell = self._player = self._process = None

    def _launch(self, words: Sequence[str], _: Path | None, variables: Variables) -> BotProcess:
        host, runtime, code = self._host, self._host.runtime, self._code
        log = LogTail(host.settings.bot_log_kb * 1024)
        try:
            scratch = host.workspace.new_folder("scratch")
        except OSError:  # Its words can name our paths, and this reason becomes public.
            raise SandboxFailure("the Runner's disk failed") from None
        cell = self._cell = Cell(host.settings, host.workspace, code, scratch, log)
        command = runtime.command(words, code, scratch, has_build=self._has_build)
        environment = {**runtime.environment(scratch, self._game), **self._variables, **variables}
        if not host.confined:
            started = start_process(command, code, environment, capture_stderr=True)
            return HostedProcess(cell, started)
        paths = runtime.paths(code, scratch, self._game, withhold=self._withhold)
        reserved_mb = runtime.reserved_mb(words[0])
        parent = host.warm_parent()
        self._process = ConfinedProcess(cell, parent, command, environment, paths, reserved_mb)
        self._process.wake(self._startup_seconds, self._startup_seconds * WALL_SLACK)
        return self._process

    def _printed(self) -> str:
        return self._cell.log.text() if self._cell else ""

    def _explained(self, error: str) -> str:
        error = self._without_our_paths(error)
        rule = rule_behind(error, self._host.settings, confined=self._host.confined)
        return f"{one_line(error, _REASON_CHARACTERS - len(rule))}; {rule}" if rule else error

    def _without_our_paths(self, text: str) -> str:
        text = text.replace(f"{self._code}/", "")
        return text.replace(str(self._cell.scratch), "$TMPDIR") if self._cell else text


@dataclass
class Sandboxes:
    settings: Settings
    runtime: Runtime
    confined: bool
    quick_seconds: ClassVar = 0.0005

    def open(self) -> None:
        self._host = Host(self.settings, self.runtime, confined=self.confined)
        if self.confined:
            self._host.warm_parent()

    def player(self, entrant: Entrant, call: Call) -> Player:
        code = call.folders[entrant.code_digest]
        return HostedBot(self._host, code, withhold_house_code=entrant.withhold_house_code)
