"""The service's side: keeps referees' processes, and joins a worker's call to one.

They stay from match to match, so that games and house bots are loaded once. One whose match is
given up is killed, which no game's or bot's code can resist.
"""

import logging
import os
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from grpc import RpcError, ServicerContext, StatusCode

from cardarena.compiled import builds_stamp
from cardarena.sdk.process.job_process import received, send, start_job
from cardarena.v1.engine_pb2 import RefereeRequest, RefereeResponse, Setup
from cardarena_services.refereeing import process
from cardarena_services.refereeing.legs import Venue
from cardarena_services.runtime.logs import about_match
from cardarena_services.runtime.settings import PREFIX, SECRETS

logger = logging.getLogger(__name__)

Requests = Iterator[RefereeRequest]

_IDLE_SECONDS = 120.0
_SECRETS = {PREFIX + name.upper() for name in SECRETS}


class _Referee:
    def __init__(self, venue: Venue, niceness: int) -> None:
        self.builds, self.used_at = builds_stamp(), time.monotonic()
        without_secrets = {k: v for k, v in os.environ.items() if k.upper() not in _SECRETS}
        self.popen = start_job(process.__name__, without_secrets)
        os.setpriority(os.PRIO_PROCESS, self.popen.pid, os.nice(0) + niceness)
        self.responses = map(RefereeResponse.FromString, received(self.popen.stdout))
        self.tell(venue)

    def tell(self, message: object) -> None:
        with suppress(OSError, ValueError):  # If it has died, `responses` ends.
            send(self.popen.stdin, message)

    def end(self) -> None:
        self.popen.kill()
        with suppress(OSError), self.popen:
            pass


class Referees:
    """`venue` is pickled for each, and holds the only secrets that it gets."""

    def __init__(self, venue: Venue, niceness: int = 0) -> None:
        self._recipe = venue, niceness
        self._idle: list[_Referee] = []
        self._lock = threading.Lock()

    def warm_up(self) -> None:
        """So that the next match need not wait for a process to start."""
        with self._lock:
            if not self._idle:
                self._idle.append(_Referee(*self._recipe))

    def play(
        self, setup: Setup, folders: dict[str, Path], requests: Requests, context: ServicerContext
    ) -> Iterator[RefereeResponse]:
        """`folders` has hosted bots' code, by digest."""
        with about_match(setup.match):
            logger.info("refereeing %d tables of %s", setup.tables, setup.game.name)
        referee, ended, lock = self._take(), False, threading.Lock()

        def pass_requests_on() -> None:
            with suppress(RpcError):
                for request in requests:
                    with lock:
                        if not ended:
                            referee.tell(request)

        def give_up() -> None:
            if not ended:
                referee.popen.kill()

        try:
            referee.tell((setup, folders))
            threading.Thread(target=pass_requests_on, daemon=True).start()
            if not context.add_callback(give_up):
                return
            for response in referee.responses:
                if response.WhichOneof("message") in ("summary", "failure"):
                    with lock:
                        ended = True
                    self._keep(referee)
                    yield response
                    return
                yield response
        finally:
            if not ended:
                referee.end()
        context.abort(StatusCode.FAILED_PRECONDITION, "its referee's process ended")

    def _take(self) -> _Referee:
        """The one used last, so that those which are not needed grow old."""
        with self._lock:
            builds, oldest = builds_stamp(), time.monotonic() - _IDLE_SECONDS
            for each in self._idle.copy():
                spare = each.used_at < oldest and each is not self._idle[-1]
                if spare or each.builds != builds or each.popen.poll() is not None:
                    self._idle.remove(each)
                    each.end()
            return self._idle.pop() if self._idle else _Referee(*self._recipe)

    def _keep(self, referee: _Referee) -> None:
        referee.used_at = time.monotonic()
        with self._lock:
            self._idle.append(referee)


def setup_in(requests: Requests, context: ServicerContext) -> Setup:
    setup = next(requests, RefereeRequest()).setup
    if not (setup.entrants and setup.tables and setup.HasField("clock")):
        context.abort(StatusCode.INVALID_ARGUMENT, "the first message must be a whole setup")
    return setup
