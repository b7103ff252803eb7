"""The little about processes that Windows and the other systems cannot do alike."""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any

_ENDINGS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]


@contextmanager
def handling_endings(handler: Callable[[int, Any], object]) -> Iterator[None]:
    """Handle the signals that end a command, bar any that it was started ignoring."""
    ours = _ENDINGS if threading.current_thread() is threading.main_thread() else ()
    heeded = [number for number in ours if signal.getsignal(number) != signal.SIG_IGN]
    before = {number: signal.signal(number, handler) for number in heeded}
    try:
        yield
    finally:
        for number, previous in before.items():
            signal.signal(number, previous)


if sys.platform == "win32":
    import ctypes
    from ctypes import wintypes

    _KILL_ON_CLOSE, _EXTENDED_LIMITS, _FLAGS_AT = 0x2000, 9, 4
    _LIMITS_WORDS = 36 if sys.maxsize > 2**32 else 28

    APART: dict[str, Any] = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}

    def family_ender(process: subprocess.Popen[bytes]) -> Callable[[], None]:
        """Puts it in a job, which Windows also ends if this process dies."""
        kernel = ctypes.WinDLL("kernel32")
        kernel.CreateJobObjectW.restype = wintypes.HANDLE
        job = wintypes.HANDLE(kernel.CreateJobObjectW(None, None))
        limits = (wintypes.DWORD * _LIMITS_WORDS)()
        limits[_FLAGS_AT] = _KILL_ON_CLOSE
        kernel.SetInformationJobObject(job, _EXTENDED_LIMITS, limits, ctypes.sizeof(limits))
        handle = wintypes.HANDLE(process._handle)  # type: ignore[attr-defined]
        kernel.AssignProcessToJobObject(job, handle)

        @cache
        def end() -> None:
            kernel.CloseHandle(job)

        return end

    def lent_terminal() -> tuple[str, dict[str, Any]]:
        return "CONIN$", {}

else:
    APART: dict[str, Any] = {"start_new_session": True}
    """For Popen. Ctrl-C does not reach such a process, and its children can be ended with it."""

    def family_ender(process: subprocess.Popen[bytes]) -> Callable[[], None]:
        """What ends a process that was started APART, with all that it has started."""

        def end() -> None:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)

        return end

    def lent_terminal() -> tuple[str, dict[str, Any]]:
        """The descriptor or file by which a child can read our standard input, and Popen's part."""
        return str(descriptor := _our_input()), {"pass_fds": [descriptor]}

    @cache
    def _our_input() -> int:
        return os.dup(0)
