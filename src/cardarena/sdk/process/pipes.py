"""A process's pipes, each served by a thread, as Windows cannot wait on several at once."""

import threading
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import IO

_READ_BYTES = 65536
_CHUNKS_AHEAD = 8
"""How far a process may write ahead of us before its pipe fills and holds it."""


class Pipes:
    """No call waits on the process for longer than it says. Each thread closes its own pipe.

    `overhear` is given standard error as it comes, on another thread, in place of `receive`.
    """

    def __init__(
        self,
        stdin: IO[bytes],
        stdout: IO[bytes],
        stderr: IO[bytes] | None,
        overhear: Callable[[bytes], None] | None = None,
    ) -> None:
        self._overhear = overhear
        self._unsent: SimpleQueue[bytes | None] = SimpleQueue()
        self._arrived: SimpleQueue[tuple[bool, bytes]] = SimpleQueue()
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

    def receive(self, wait_seconds: float) -> list[tuple[bool, bytes]]:
        """Whether each chunk came on standard output, and the chunk: empty at a pipe's end."""
        try:
            arrivals = [self._arrived.get(timeout=wait_seconds)]
        except Empty:
            return []
        arrivals += (self._arrived.get() for _ in range(self._arrived.qsize()))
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
                if is_stdout or self._overhear is None:
                    self._arrived.put((is_stdout, data))
                else:
                    self._overhear(data)
                    self._room.put(True)
        self._arrived.put((is_stdout, b""))
