"""Work that a service repeats in the background."""

import logging
import threading
from collections.abc import Callable
from contextvars import copy_context
from typing import Self

from cardarena_services.runtime.logs import brief

logger = logging.getLogger(__name__)


class Periodic:
    """Runs while the `with` block does: at once, then each period or when woken.

    A failure, such as the database being down, is logged once and tried again.
    """

    def __init__(self, name: str, period_seconds: float, work: Callable[[], object]) -> None:
        self._name, self._period_seconds, self._work = name, period_seconds, work
        self._due = threading.Event()
        self._stopped = False

    def __enter__(self) -> Self:
        context = copy_context()
        threading.Thread(target=context.run, args=(self._run,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopped = True
        self._due.set()

    def wake(self) -> None:
        self._due.set()

    def _run(self) -> None:
        failing = ""
        while not self._stopped:
            try:
                self._work()
                failing = ""
            except Exception as error:
                if brief(error) != failing:
                    failing = brief(error)
                    expected = hasattr(error, "orig")
                    logger.warning("%s failed: %s", self._name, failing, exc_info=not expected)
            self._due.wait(self._period_seconds)
            self._due.clear()
