"""`pipes.py` for Windows, which cannot wait on several pipes at once: a thread serves each."""

import threading
from contextlib import suppress
from queue import SimpleQueue
from typing import IO

_READ_BYTES = 65536
_CHUNKS_AHEAD = 8
"""How far a process may write ahead of us before its pipe fills and holds it."""


class Pipes:
    """Each thread closes its own pipe."""

    def __init__(self, stdin: IO[bytes], stdout: IO[bytes], stderr: IO[bytes] | None) -> None:
        self.bell = threading.Event()
        self.arrived: SimpleQueue[tuple[bool, bytes]] = SimpleQueue()
        self._unsent: SimpleQueue[bytes | None] = SimpleQueue()
        self._room: SimpleQueue[bool] = SimpleQueue()
        for _ in range(_CHUNKS_AHEAD):
            self._room.put(True)
        threading.Thread(target=self._write, args=[stdin], daemon=True).start()
        for pipe in filter(None, (stdout, stderr)):
            threading.Thread(target=self._read, args=[pipe, pipe is stdout], daemon=True).start()

    def send(self, data: bytes) -> None:
        self._unsent.put(data)

    def end_input(self) -> None:
        self._unsent.put(None)

    def take(self) -> list[tuple[bool, bytes]]:
        arrivals = [self.arrived.get() for _ in range(self.arrived.qsize())]
        for _ in arrivals:
            self._room.put(True)
        return arrivals

    def close(self) -> None:
        self.end_input()
        for _ in range(2):
            self._room.put(False)

    def _write(self, pipe: IO[bytes]) -> None:
        # If the process has gone, reading finds out why.
        with suppress(OSError), pipe:
            for data in iter(self._unsent.get, None):
                unsent = memoryview(data)
                while unsent:
                    unsent = unsent[pipe.write(unsent) :]

    def _read(self, pipe: IO[bytes], is_stdout: bool) -> None:
        with suppress(OSError), pipe:
            while self._room.get() and (data := pipe.read(_READ_BYTES)):
                self.arrived.put((is_stdout, data))
                self.bell.set()
        self.arrived.put((is_stdout, b""))
        self.bell.set()


def wait_on(group: list[Pipes], seconds: float) -> None:
    bell = threading.Event()
    for pipes in group:
        pipes.bell = bell
    if all(pipes.arrived.empty() for pipes in group):
        bell.wait(seconds)
