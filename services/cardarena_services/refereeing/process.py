"""A referee's process. It is sent its Venue, and then one match after another."""

import os
import sys
import threading
import traceback
from contextlib import suppress
from queue import SimpleQueue

from cardarena.errors import CardarenaError, GameFault
from cardarena.sdk.process.job_process import received
from cardarena.sdk.process.own_pipes import take_pipes
from cardarena.v1.engine_pb2 import Failure, RefereeResponse
from cardarena_services.refereeing.legs import Call, Venue, play_match
from cardarena_services.remote import BotAbsent, BotLeaving


def _failure(error: Exception) -> Failure:
    if isinstance(error, GameFault) or not isinstance(error, CardarenaError):
        traceback.print_exception(error)
    # Only our own errors are written for outsiders to read.
    reason = str(error) if isinstance(error, CardarenaError) else "internal error"
    absent, leaving = isinstance(error, BotAbsent), isinstance(error, BotLeaving)
    return Failure(reason=reason, absent=absent, leaving=leaving)


def _serve() -> None:
    incoming, responses = take_pipes()
    orders = received(incoming)
    calls: SimpleQueue[Call] = SimpleQueue()

    def listen() -> None:
        try:
            call = None
            for order in orders:
                if isinstance(order, tuple):
                    calls.put(call := Call(responses, *order))
                elif call is not None:
                    call.hear(order)
        finally:
            # The service has gone, and this ends our bots too.
            os._exit(0)

    # A connected bot's answers come on gRPC's threads.
    sys.setswitchinterval(0.0005)
    venue: Venue = next(orders)
    threading.Thread(target=listen, daemon=True).start()
    venue.open()
    while True:
        call = calls.get()
        try:
            call.tell(RefereeResponse(summary=play_match(call, venue)))
        except Exception as error:
            call.tell(RefereeResponse(failure=_failure(error)))


if __name__ == "__main__":
    with suppress(StopIteration, BrokenPipeError):
        _serve()
