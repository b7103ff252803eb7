"""One submitted bot's part in one leg of a match, from a fresh process to an empty folder."""

import time
from collections.abc import Mapping, Sequence
from pathlib import Path

from cardarena.errors import BadInput
from cardarena.games import OURS
from cardarena.match.clock import WALL_SLACK, Bank
from cardarena.match.spec import clock_of, duration, fault, game_of, seconds
from cardarena.sdk.bot.source import PythonSource, folder_bot
from cardarena.sdk.process.bot_process import BotFault, BotProcess, OutOfTime
from cardarena.sdk.process.log_tail import LogTail
from cardarena.sdk.process.players import ProcessPlayer
from cardarena.text import one_line
from cardarena.v1.engine_pb2 import Reply
from cardarena.v1.play_pb2 import Batch, FaultKind, MatchStart
from cardarena.v1.relay_pb2 import Ready
from cardarena_services.runner.advice import rule_behind, why_not_loaded
from cardarena_services.runner.process import Cell, ConfinedProcess, SandboxFailure, TrustedProcess
from cardarena_services.runner.runtime import Runtime
from cardarena_services.runner.workspace import Workspace, remove_folder
from cardarena_services.runtime.settings import Settings

_NOTABLE_IDLE_SECONDS = 0.1
_TRY_SECONDS = 20.0
_REASON_CHARACTERS = 298


class HostedBot:
    """The bot's faults are returned. SandboxFailure is raised."""

    def __init__(
        self,
        settings: Settings,
        workspace: Workspace,
        runtime: Runtime,
        code: Path,
        *,
        confined: bool = True,
        withhold_house_code: bool = False,
        variables: Mapping[str, str] | None = None,
    ) -> None:
        log = LogTail(settings.bot_log_kb * 1024)
        self._cell = Cell(settings, workspace, code, workspace.new_folder("scratch"), log)
        self._runtime, self._confined, self._withhold = runtime, confined, withhold_house_code
        self._game, self._variables, self._has_build = OURS[0], variables or {}, False
        self._player: ProcessPlayer | None = None
        self._process: ConfinedProcess | None = None

    def start(self, start: MatchStart) -> Ready:
        try:
            self._game = game_of(start.game).name
        except BadInput as error:
            raise SandboxFailure(str(error)) from None
        bank, increment, startup = (
            seconds(each) for each in (start.clock.bank, start.clock.increment, start.clock.startup)
        )
        self._wall = Bank(clock_of(bank * WALL_SLACK, increment * WALL_SLACK))
        self._startup_seconds = startup
        try:
            source = folder_bot(self._cell.code, "the upload")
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

    def play(self, batch: Batch) -> Reply:
        assert self._player
        if self._process is None:
            return self._player.play(batch)
        # A program that sends no greeting loads during its first batch.
        loading, self._startup_seconds = self._startup_seconds, 0.0
        turns, began = len(batch.turns), time.monotonic()
        allowed, excused = self._wall.allowance(turns), loading * WALL_SLACK
        self._process.wake(seconds(batch.time_left) + loading, allowed + excused)
        reply = self._player.play(batch)
        self._process.rest()
        took = time.monotonic() - began
        self._wall.charge(turns, min(took - excused, allowed))
        # Sleep is not charged, but it is reported, so that Matchmaking knows the bot for slow.
        if (idle := took - seconds(reply.spent)) > _NOTABLE_IDLE_SECONDS:
            reply.spent.CopyFrom(duration(took))
            reply.excused.CopyFrom(duration(seconds(reply.excused) + idle))
        for answer in reply.answers:
            if answer.error:
                answer.error = self._explained(answer.error)
        if loading and reply.fault.kind == FaultKind.FAULT_KIND_CRASH:
            reply.fault.reason = why_not_loaded(self._cell.log.text()) or reply.fault.reason
        return reply

    def try_program(self, words: Sequence[str]) -> str:
        """Run a command as a bot would be run, in place of a match. Empty if it exits with 0."""
        self._startup_seconds = _TRY_SECONDS
        process = self._launch(words, None, {})
        try:
            process.wait_for(lambda: False, _TRY_SECONDS)
        except (BotFault, OutOfTime) as error:
            ending = str(error) or "it did not end"
        process.kill()
        said = self._cell.log.text().strip().replace("#", "")
        return "" if process.popen.returncode == 0 else one_line(f"{ending}: {said}", 300)

    def interrupt(self) -> None:
        """From any thread."""
        if self._player is not None:
            self._player.interrupt()

    def close(self) -> str:
        """Ends the process, removes what it wrote, and gives its log."""
        if self._player is not None:
            self._player.close()
        remove_folder(self._cell.scratch)
        return self._without_our_paths(self._cell.log.text())

    def _launch(
        self, words: Sequence[str], _: Path | None, variables: Mapping[str, str]
    ) -> BotProcess:
        cell, runtime = self._cell, self._runtime
        command = runtime.command(words, cell.code, cell.scratch, has_build=self._has_build)
        environment = {
            **runtime.environment(cell.scratch, self._game),
            **self._variables,
            **variables,
        }
        if not self._confined:
            return TrustedProcess(cell, command, environment)
        paths = runtime.paths(cell.code, cell.scratch, self._game, withhold=self._withhold)
        reserved_mb = runtime.reserved_mb(words[0])
        self._process = ConfinedProcess(cell, command, environment, paths, reserved_mb)
        self._process.wake(self._startup_seconds, self._startup_seconds * WALL_SLACK)
        return self._process

    def _explained(self, error: str) -> str:
        error = self._without_our_paths(error)
        rule = rule_behind(error, self._cell.settings, confined=self._confined)
        return f"{one_line(error, _REASON_CHARACTERS - len(rule))}; {rule}" if rule else error

    def _without_our_paths(self, text: str) -> str:
        cell = self._cell
        return text.replace(f"{cell.code}/", "").replace(str(cell.scratch), "$TMPDIR")
