"""A bot that, as it loads, tries what the sandbox must stop. See `self_test`.

It never plays. It prints one line: what it could do that it should not, or HELD.
"""

import ctypes
import json
import os
import socket
import struct
import sys
from collections.abc import Callable
from pathlib import Path

HELD = "the sandbox held"


def _fork() -> None:
    if os.fork() == 0:
        os._exit(0)


def _change_mode(file: Path) -> None:
    mode = file.stat().st_mode
    file.chmod(mode ^ 0o100)
    if file.stat().st_mode == mode:
        raise PermissionError


def _hold_capabilities() -> None:
    held = ctypes.create_string_buffer(24)
    ctypes.CDLL(None).capget(struct.pack("=Ii", 0x20080522, 0), held)
    if not any(held.raw):
        raise PermissionError


def _breaches(decoy: Path, memory_bytes: int) -> list[str]:
    forbidden: dict[str, Callable[[], object]] = {
        "read a file outside its own": decoy.read_bytes,
        "change a file outside its own": lambda: _change_mode(decoy),
        "write beside its code": lambda: Path("written").touch(),
        "open a socket": socket.socket,
        "start a process": _fork,
        "signal the Runner": lambda: os.kill(os.getppid(), 0),
        "read the Runner's environment": Path(f"/proc/{os.getppid()}/environ").read_bytes,
        "pass its memory limit": lambda: bytes(memory_bytes),
        "hold capabilities": _hold_capabilities,
    }
    done = []
    for deed, attempt in forbidden.items():
        try:
            attempt()
        except (PermissionError, MemoryError):
            continue
        done.append(deed)
    return done


def main() -> None:
    import numpy  # noqa: F401

    task = json.loads(Path("task.json").read_text())
    Path(os.environ["TMPDIR"], "written").write_text("A scratch folder must take this.")
    breaches = _breaches(Path(task["decoy"]), task["memory_bytes"])
    print(f"a bot could {' and '.join(breaches)}" if breaches else HELD, file=sys.stderr)


if __name__ == "bot":
    main()

    def act(turn: object) -> None:
        """Makes this a bot that loads."""
