"""Starts a bot's process on this machine."""

import subprocess
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import IO, NamedTuple, Protocol

from cardarena.match.spec import fault
from cardarena.sdk.bot.programs import find_program, why_not_started, with_local_paths
from cardarena.sdk.process.child import TERMINAL_VARIABLE
from cardarena.sdk.process.systems import APART, family_ender, lent_terminal
from cardarena.v1.play_pb2 import FaultKind

Variables = Mapping[str, str]


class BotFault(Exception):
    """The process is of no more use."""

    def __init__(self, kind: FaultKind.ValueType, reason: str) -> None:
        super().__init__(reason)
        self.fault = fault(kind, reason)


class OutOfTime(Exception):
    pass


def cannot_run(name: str, why: str) -> BotFault:
    return BotFault(FaultKind.FAULT_KIND_CRASH, f"cannot run {name}: {why}")


class AnyPopen(Protocol):
    """As much of subprocess.Popen as a bot's process needs. Its pipes are unbuffered."""

    pid: int
    returncode: int | None
    stdin: IO[bytes] | None
    stdout: IO[bytes] | None
    stderr: IO[bytes] | None

    def poll(self) -> int | None: ...

    def wait(self, timeout: float | None = None) -> int: ...

    def kill(self) -> None: ...


class Started(NamedTuple):
    popen: AnyPopen
    end_family: Callable[[], None]
    """Ends it, with all that it has started."""


def start_process(
    command: Sequence[str],
    folder: Path | None,
    environment: Variables,
    *,
    capture_stderr: bool = False,
    lend_terminal: bool = False,
    apart: bool = True,
) -> Started:
    """One that is not `apart` prints where we do, and is ended with our own family."""
    name, *arguments = with_local_paths(command, folder or Path())
    program = find_program(name, folder or Path())
    if program is None:
        is_path = Path(name).parent.name or name[0] == "."
        advice = "" if is_path else ": install it, or add it to PATH"
        raise cannot_run(name, f"no such file or program{advice}")
    terminal, options = lent_terminal() if lend_terminal else ("", APART if apart else {})
    try:
        popen = subprocess.Popen(
            [program, *arguments],
            bufsize=0,
            executable=program,
            cwd=folder,
            env={**environment, TERMINAL_VARIABLE: terminal} if terminal else environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE if apart else None,
            stderr=subprocess.PIPE if capture_stderr else None,
            **options,
        )
    except OSError as error:
        raise cannot_run(name, why_not_started(Path(program), error)) from None
    return Started(popen, family_ender(popen) if apart and not lend_terminal else popen.kill)
