"""Referees matches of house bots, and those with a connected bot. It has no database."""

from collections.abc import Iterator

import grpc

from cardarena.v1 import engine_pb2
from cardarena.v1.engine_pb2 import RefereeRequest, RefereeResponse
from cardarena.v1.engine_pb2_grpc import EngineServiceServicer, add_EngineServiceServicer_to_server
from cardarena_services.engine.venue import Relays
from cardarena_services.refereeing.referees import Referees, setup_in
from cardarena_services.runtime.serving import internal_server, serve_until_stopped
from cardarena_services.runtime.settings import Settings

_HOUSE_NICENESS = 5
"""No author is waiting on a match of house bots alone."""


class EngineService(EngineServiceServicer):
    def __init__(self, settings: Settings) -> None:
        venue = Relays(settings.without_secrets("secret", "runner_secret"))
        self._for_owners = Referees(venue)
        self._for_the_house = Referees(venue, _HOUSE_NICENESS)

    def Referee(
        self, request_iterator: Iterator[RefereeRequest], context: grpc.ServicerContext
    ) -> Iterator[RefereeResponse]:
        setup = setup_in(request_iterator, context)
        house_alone = all(entrant.house for entrant in setup.entrants)
        referees = self._for_the_house if house_alone else self._for_owners
        return referees.play(setup, {}, request_iterator, context)


def serve(settings: Settings) -> None:
    server = internal_server(settings.strong_secret())
    add_EngineServiceServicer_to_server(EngineService(settings), server)
    serve_until_stopped(settings, server, engine_pb2.DESCRIPTOR)
