"""A referee's process. It is sent its Venue, and then one match after another."""

import os
import pickle
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from typing import Any

from cardarena.errors import CardarenaError, GameFault
from cardarena.sdk.process.job_process import send
from cardarena.sdk.process.own_pipes import take_pipes
from cardarena.v1.engine_pb2 import CodeChunk, Failure, RefereeRequest, RefereeResponse, Setup
from cardarena_services.refereeing.legs import Venue, play_match
from cardarena_services.remote import BotAbsent, BotLeaving


class _Call:
    """One match, and the way back to the worker that asked for it."""

    def __init__(self, responses: Any, setup: Setup, folders: dict[str, Path]) -> None:
        self._responses, self.setup, self.folders = responses, setup, folders
        self.winding_up = False
        self._answers: SimpleQueue[RefereeRequest] = SimpleQueue()

    def hear(self, request: RefereeRequest) -> None:
        if request.HasField("wind_up"):
            self.winding_up = True
        else:
            self._answers.put(request)

    def tell(self, response: RefereeResponse) -> None:
        send(self._responses, response.SerializeToString())

    def code_of(self, digest: str) -> Iterator[CodeChunk]:
        self.tell(RefereeResponse(code_wanted=digest))
        while not (chunk := self._answers.get().code_chunk).last:
            yield chunk
        yield chunk

    def gateway_of(self, version_id: int) -> str:
        self.tell(RefereeResponse(gateway_wanted=version_id))
        return self._answers.get().gateway


def _failure(error: Exception) -> Failure:
    if isinstance(error, GameFault) or not isinstance(error, CardarenaError):
        traceback.print_exception(error)
    # Only our own errors are written for outsiders to read.
    reason = str(error) if isinstance(error, CardarenaError) else "internal error"
    absent, leaving = isinstance(error, BotAbsent), isinstance(error, BotLeaving)
    return Failure(reason=reason, absent=absent, leaving=leaving)


def _serve() -> None:
    orders, responses = take_pipes()
    calls: SimpleQueue[_Call] = SimpleQueue()

    def listen() -> None:
        try:
            call = None
            while True:
                order = pickle.load(orders)
                if isinstance(order, tuple):
                    calls.put(call := _Call(responses, *order))
                elif call is not None:
                    call.hear(order)
        finally:
            # The service has gone, and this ends our bots too.
            os._exit(0)

    # A connected bot's answers come on gRPC's threads.
    sys.setswitchinterval(0.0005)
    venue: Venue = pickle.load(orders)
    threading.Thread(target=listen, daemon=True).start()
    venue.open()
    while True:
        call = calls.get()
        try:
            call.tell(RefereeResponse(summary=play_match(call, venue)))
        except Exception as error:
            call.tell(RefereeResponse(failure=_failure(error)))


if __name__ == "__main__":
    with suppress(EOFError, BrokenPipeError):
        _serve()
