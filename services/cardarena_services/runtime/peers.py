"""Reaching the other services."""

import logging
from typing import Any

import grpc
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_health.v1.health_pb2_grpc import HealthStub

from cardarena.errors import CardarenaError
from cardarena.streams import bearer
from cardarena.v1.matchmaking_pb2 import WakeRequest
from cardarena.v1.matchmaking_pb2_grpc import MatchmakingServiceStub
from cardarena.v1.relay_pb2 import GetHostingRequest, GetHostingResponse
from cardarena.v1.relay_pb2_grpc import RelayServiceStub
from cardarena_services.runtime.channels import channel_to
from cardarena_services.runtime.settings import Settings

logger = logging.getLogger(__name__)


def is_serving(address: str, timeout_seconds: float = 3.0) -> bool:
    health: Any = HealthStub(channel_to(address))
    try:
        answer = health.Check(HealthCheckRequest(), timeout=timeout_seconds)
    except grpc.RpcError:
        return False
    return bool(answer.status == HealthCheckResponse.SERVING)


def hosting(
    address: str, runner_secret: str, timeout_seconds: float = 2.0, *, with_runtime: bool = False
) -> GetHostingResponse:
    """Whether a Runner can play submitted bots now, and if not, why."""
    runner = RelayServiceStub(channel_to(address))
    try:
        return runner.GetHosting(
            GetHostingRequest(with_runtime=with_runtime),
            timeout=timeout_seconds,
            metadata=bearer(runner_secret),
        )
    except grpc.RpcError as error:
        return GetHostingResponse(refusal=f"its Runner is {error.code().name.lower()}")


def check_hosting(settings: Settings, program: str = "") -> None:
    runner = hosting(settings.runner_address, settings.runner_secret)
    if why := runner.refusal or runner.broken_programs.get(program):
        which = "bots" if runner.refusal else f"bots that use {program}"
        raise CardarenaError(
            f"this arena cannot host {which}: {why}. `cardarena connect` plays one from your "
            "own machine"
        )


def wake_matchmaking(settings: Settings) -> None:
    """If this fails, Matchmaking still looks within a few seconds."""
    matchmaking = MatchmakingServiceStub(channel_to(settings.matchmaking_address))
    try:
        matchmaking.Wake(WakeRequest(), timeout=2, metadata=bearer(settings.secret))
    except grpc.RpcError as error:
        logger.debug("could not wake Matchmaking: %s", error.code().name)
