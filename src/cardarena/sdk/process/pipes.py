# Compiled with mypyc.
"""A process's pipes, served on the caller's thread. Only `wait_on` ever waits."""

import os
import select
import signal
import sys
from typing import IO, Any, Final

assert sys.platform != "win32"

_READ_BYTES: Final = 65536


class Pipes:
    def __init__(self, stdin: IO[bytes], stdout: IO[bytes], stderr: IO[bytes] | None) -> None:
        self._stdin = stdin
        self._files = [stdin, stdout] if stderr is None else [stdin, stdout, stderr]
        self._input: int = stdin.fileno()
        self._output: int = stdout.fileno()
        self._unsent = b""
        self._arrived: list[tuple[bool, bytes]] = []
        self._ending = False
        # The events to wait for, by descriptor, and the same as a poll.
        self.awaited: dict[int, int] = {}
        self.poll: Any = select.poll()
        for file in self._files:
            os.set_blocking(file.fileno(), False)
            if file is not stdin:
                self._await(file.fileno(), select.POLLIN)

    def send(self, data: bytes) -> None:
        """What does not fit in the pipe goes during `wait_on`."""
        self._unsent += data
        self._write()

    def end_input(self) -> None:
        self._ending = True
        self._write()

    def take(self) -> list[tuple[bool, bytes]]:
        """Whether each chunk came on standard output, and the chunk: empty at a pipe's end."""
        arrived, self._arrived = self._arrived, []
        return arrived

    def serve(self, descriptor: int) -> None:
        """One of `awaited` that is ready."""
        if descriptor == self._input:
            self._write()
            return
        data = os.read(descriptor, _READ_BYTES)
        if not data:
            self._await(descriptor, 0)
        self._arrived.append((descriptor == self._output, data))

    def close(self) -> None:
        for descriptor in list(self.awaited):
            self._await(descriptor, 0)
        for file in self._files:
            file.close()

    def _write(self) -> None:
        try:
            # An unbuffered file writes what fits, and gives None if that is nothing.
            written: Any = self._stdin.write(self._unsent)
            self._unsent = self._unsent[written or 0 :]
        except (OSError, ValueError):  # If the process has gone, reading finds out why.
            self._unsent = b""
        self._await(self._input, select.POLLOUT if self._unsent else 0)
        if self._ending and not self._unsent:
            self._stdin.close()

    def _await(self, descriptor: int, events: int) -> None:
        if events:
            self.awaited[descriptor] = events
            self.poll.register(descriptor, events)
        elif descriptor in self.awaited:
            del self.awaited[descriptor]
            self.poll.unregister(descriptor)


def wait_on(group: list[Pipes], seconds: float) -> None:
    """Until any of them has something to take, or has written more, or the time has passed."""
    poll = group[0].poll
    if len(group) > 1:
        poll = select.poll()
        for pipes in group:
            for awaited, events in pipes.awaited.items():
                poll.register(awaited, events)
    ready: list[tuple[int, int]] = poll.poll(1000 * seconds)
    if not ready:
        # This blocks nothing, but runs the handler of a signal that came between two waits.
        # Compiled loops do not, so Ctrl-C would go unheard for as long as a bot thinks.
        signal.pthread_sigmask(signal.SIG_BLOCK, ())
    for descriptor, _ in ready:
        for pipes in group:
            if descriptor in pipes.awaited:
                pipes.serve(descriptor)
