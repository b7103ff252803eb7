"""Stops a game's code that does not return, by raising in the thread that runs it.

Only Python code can be stopped so. A loop inside a compiled module, or a sleep, goes on.
"""

import ctypes
import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from weakref import WeakSet

from cardarena.errors import BadInput, GameFault
from cardarena.kit.sources import failure

VARIABLE = "CARDARENA_RULE_SECONDS"
_USUAL_SECONDS = 5.0
_TICK_SECONDS = 0.25


class RuleHung(BaseException):
    """Not an Exception, which the game's own code might catch."""

    def __str__(self) -> str:
        return f"it did not return, and was stopped ({VARIABLE} sets the limit)"


GAME_FAILURES = (Exception, SystemExit, RuleHung)
"""All that a game's code may end with."""


class Watch:
    """Raise `progress` before each call to the game. `patience` multiplies the limit."""

    def __init__(self, patience: float = 1) -> None:
        self.progress = 0
        try:
            self._limit_seconds = patience * float(os.environ.get(VARIABLE) or _USUAL_SECONDS)
        except ValueError:
            raise BadInput(f"{VARIABLE} must be a number of seconds") from None
        self._seen, self._stalled_seconds = -1, 0.0
        self.thread: int | None = None
        """The one that is between `begin` and `end`."""
        with _lock:
            _watches.add(self)
            if not _patrol or not _patrol[0].is_alive():
                _patrol[:] = [threading.Thread(target=_keep_watch, name="watchdog", daemon=True)]
                _patrol[0].start()

    def begin(self) -> None:
        self.progress += 1
        self.thread = threading.get_ident()

    def end(self) -> None:
        self.thread = None

    @contextmanager
    def running(self) -> Iterator[None]:
        self.begin()
        try:
            yield
        finally:
            self.end()

    def overdue(self) -> bool:
        """Counts ticks and not the clock, so that a process that was suspended blames nobody."""
        if self.progress != self._seen:
            self._seen, self._stalled_seconds = self.progress, 0.0
        else:
            self._stalled_seconds += _TICK_SECONDS
        if self._stalled_seconds < self._limit_seconds:
            return False
        self._stalled_seconds = 0.0
        return True


@contextmanager
def guarding() -> Iterator[Watch]:
    """For calls to a game outside the referee. An exception or a hang comes out as GameFault."""
    watch = Watch()
    try:
        with watch.running():
            yield watch
    except BadInput:
        raise
    except GAME_FAILURES as error:
        raise GameFault(f"the game's own code failed: {failure(error)}") from error


_lock = threading.Lock()
_watches: WeakSet[Watch] = WeakSet()
_patrol: list[threading.Thread] = []


def _keep_watch() -> None:
    while True:
        time.sleep(_TICK_SECONDS)
        with _lock:
            for watch in _watches:
                if (thread := watch.thread) and watch.overdue():
                    stop = ctypes.pythonapi.PyThreadState_SetAsyncExc
                    stop(ctypes.c_ulong(thread), ctypes.py_object(RuleHung))
