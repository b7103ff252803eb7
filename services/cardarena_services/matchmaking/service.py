"""Runs the scheduler, and lets other services wake it."""

import grpc

from cardarena.v1 import matchmaking_pb2 as api
from cardarena.v1 import matchmaking_pb2_grpc
from cardarena_services.db.schema import open_database
from cardarena_services.features.refusals import NotNow, OverLimit
from cardarena_services.matchmaking.scheduler import Scheduler
from cardarena_services.runtime.periodic import Periodic
from cardarena_services.runtime.serving import internal_server, serve_until_stopped
from cardarena_services.runtime.settings import Settings

_LOOK_SECONDS = 2.0


class MatchmakingService(matchmaking_pb2_grpc.MatchmakingServiceServicer):
    def __init__(self, scheduler: Scheduler, scheduling: Periodic) -> None:
        self._scheduler, self._scheduling = scheduler, scheduling

    def Wake(self, request: api.WakeRequest, context: grpc.ServicerContext) -> api.WakeResponse:
        self._scheduling.wake()
        return api.WakeResponse()

    def QueueChallenge(
        self, request: api.QueueChallengeRequest, context: grpc.ServicerContext
    ) -> api.QueueChallengeResponse:
        try:
            match_id = self._scheduler.queue_challenge(request.version_ids, request.tables)
        except NotNow as error:
            context.abort(grpc.StatusCode.FAILED_PRECONDITION, str(error))
        except OverLimit as error:
            context.abort(grpc.StatusCode.RESOURCE_EXHAUSTED, str(error))
        self._scheduling.wake()
        return api.QueueChallengeResponse(match_id=match_id)


def serve(settings: Settings) -> None:
    server = internal_server(settings.strong_secret())
    database = open_database(settings)
    scheduler = Scheduler(settings, database)
    with (
        Periodic("scheduling", _LOOK_SECONDS, scheduler.schedule) as scheduling,
        # Apart from scheduling, which may be what is waiting for the lock.
        Periodic("freeing locks", _LOOK_SECONDS, database.end_stalled_transactions),
    ):
        service = MatchmakingService(scheduler, scheduling)
        matchmaking_pb2_grpc.add_MatchmakingServiceServicer_to_server(service, server)
        serve_until_stopped(settings, server, api.DESCRIPTOR)
