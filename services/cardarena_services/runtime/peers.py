"""Reaching the other services."""

import logging
from functools import cache
from typing import Any

import grpc
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_health.v1.health_pb2_grpc import HealthStub

from cardarena.streams import CHANNEL_OPTIONS, NO_PROXY_OPTION, bearer
from cardarena.v1.matchmaking_pb2 import WakeRequest
from cardarena.v1.matchmaking_pb2_grpc import MatchmakingServiceStub
from cardarena_services.runtime.settings import Settings

logger = logging.getLogger(__name__)


@cache
def channel_to(address: str) -> grpc.Channel:
    """Kept for the life of the process. Calls go in turn to each replica that the name has."""
    options = [
        *CHANNEL_OPTIONS,
        NO_PROXY_OPTION,
        ("grpc.lb_policy_name", "round_robin"),
        ("grpc.dns_min_time_between_resolutions_ms", 2000),
    ]
    return grpc.insecure_channel(f"dns:///{address}", options)


def is_serving(address: str, timeout_seconds: float = 3.0) -> bool:
    health: Any = HealthStub(channel_to(address))
    try:
        answer = health.Check(HealthCheckRequest(), timeout=timeout_seconds)
    except grpc.RpcError:
        return False
    return bool(answer.status == HealthCheckResponse.SERVING)


def wake_matchmaking(settings: Settings) -> None:
    """If this fails, Matchmaking still looks within a few seconds."""
    matchmaking = MatchmakingServiceStub(channel_to(settings.matchmaking_address))
    try:
        matchmaking.Wake(WakeRequest(), timeout=2, metadata=bearer(settings.secret))
    except grpc.RpcError as error:
        logger.debug("could not wake Matchmaking: %s", error.code().name)
