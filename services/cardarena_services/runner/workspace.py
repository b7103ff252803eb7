"""The Runner's folder, and a janitor process that clears up however the Runner ends.

Run by path, this file is the janitor, so it imports only the standard library.
"""

import os
import shutil
import signal
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen, run
from typing import Any


class Workspace:
    def __init__(self) -> None:
        self.path = Path(tempfile.mkdtemp(prefix="cardarena-runner-")).resolve()
        command = [sys.executable, "-I", "-S", __file__, str(self.path)]
        pipes: dict[str, Any] = {"stdin": PIPE, "stdout": DEVNULL, "stderr": DEVNULL}
        self._janitor = Popen(command, env={}, bufsize=0, start_new_session=True, **pipes)

    def new_folder(self, purpose: str) -> Path:
        return Path(tempfile.mkdtemp(prefix=f"{purpose}-", dir=self.path))

    def mind(self, pid: int) -> None:
        """Have this process killed if the Runner dies before it calls `forget`."""
        self._tell(f"mind {pid}\n")

    def forget(self, pid: int) -> None:
        self._tell(f"forget {pid}\n")

    def close(self) -> None:
        self._janitor.communicate()

    def _tell(self, line: str) -> None:
        assert self._janitor.stdin
        # Without a janitor, the kernel still ends a sandboxed bot with the Runner.
        with suppress(BrokenPipeError, ValueError):
            self._janitor.stdin.write(line.encode())


def remove_folder(folder: Path) -> None:
    try:
        shutil.rmtree(folder)
    except (OSError, RecursionError):
        # A bot can make folders that are locked, or nested deeper than Python can follow.
        for command in (["chmod", "-R", "u+rwx"], ["rm", "-rf"]):
            run([*command, folder], stderr=DEVNULL)


def _clear_up_after_runner(folder: Path) -> None:
    pids: set[int] = set()
    for line in sys.stdin:
        order, pid = line.split()
        (pids.add if order == "mind" else pids.discard)(int(pid))
    for survivor in pids:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(survivor, signal.SIGKILL)
    # A bot may finish one last write as it dies.
    for _ in range(20):
        remove_folder(folder)
        if not folder.exists():
            return
        time.sleep(0.1)


if __name__ == "__main__":
    _clear_up_after_runner(Path(sys.argv[1]))
