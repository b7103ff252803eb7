"""Serves the library's referee. It has no database, and keeps nothing after a stream ends."""

import logging
from collections.abc import Iterator

import grpc

from cardarena.errors import BadInput, GameFault
from cardarena.match.referee import Referee
from cardarena.v1 import engine_pb2
from cardarena.v1.engine_pb2 import RefereeRequest, RefereeResponse
from cardarena.v1.engine_pb2_grpc import EngineServiceServicer, add_EngineServiceServicer_to_server
from cardarena_services.runtime.logs import about_match
from cardarena_services.runtime.serving import serve_until_stopped
from cardarena_services.runtime.settings import Settings

logger = logging.getLogger(__name__)


class EngineService(EngineServiceServicer):
    def Referee(
        self, request_iterator: Iterator[RefereeRequest], context: grpc.ServicerContext
    ) -> Iterator[RefereeResponse]:
        first = next(request_iterator, RefereeRequest())
        with about_match(first.setup.match):
            try:
                if not first.HasField("setup"):
                    raise BadInput("the first message must be a setup")
                referee = Referee(first.setup)
                logger.info("refereeing %d tables of %s", len(first.setup.tables), referee.game)
                step = referee.step()
                yield RefereeResponse(step=step)
                while step.asks and (request := next(request_iterator, None)):
                    replies = request.replies
                    wave = replies.wave if replies.HasField("wave") else None
                    step = referee.step(replies.replies, wave)
                    yield RefereeResponse(step=step)
            except BadInput as error:
                context.abort(grpc.StatusCode.INVALID_ARGUMENT, str(error))
            except GameFault as error:
                logger.exception("the game failed")
                context.abort(grpc.StatusCode.FAILED_PRECONDITION, str(error))


def serve(settings: Settings) -> None:
    serve_until_stopped(
        settings,
        settings.strong_secret(),
        engine_pb2.DESCRIPTOR,
        lambda server: add_EngineServiceServicer_to_server(EngineService(), server),
    )
