"""Reaching the other services, on one gRPC channel for each."""

import logging
import random
import socket
import time
from contextlib import closing
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException
from ipaddress import ip_address
from typing import Any

import grpc
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_health.v1.health_pb2_grpc import HealthStub

from cardarena.errors import CardarenaError
from cardarena.streams import CHANNEL_OPTIONS, NO_PROXY_OPTION, bearer
from cardarena.v1.matchmaking_pb2 import WakeRequest
from cardarena.v1.matchmaking_pb2_grpc import MatchmakingServiceStub
from cardarena.v1.relay_pb2 import GetHostingRequest, GetHostingResponse
from cardarena.v1.relay_pb2_grpc import RelayServiceStub
from cardarena_services.runtime.settings import Settings, split_address

_RESOLVER = "dns:///"
_OPTIONS = [
    *CHANNEL_OPTIONS,
    NO_PROXY_OPTION,
    ("grpc.lb_policy_name", "round_robin"),
    ("grpc.dns_min_time_between_resolutions_ms", 2000),
]
_PATIENCE_SECONDS = 2.0
logger = logging.getLogger(__name__)


class _Watched:
    def __init__(self, address: str) -> None:
        self.channel = grpc.insecure_channel(_RESOLVER + address, _OPTIONS)
        self._failing_since: float | None = None
        try:
            ip_address(split_address(address)[0])
        except ValueError:
            self.channel.subscribe(self.note)

    def note(self, state: grpc.ChannelConnectivity) -> None:
        failing = state == grpc.ChannelConnectivity.TRANSIENT_FAILURE
        self._failing_since = time.monotonic() if failing else None

    @property
    def stuck(self) -> bool:
        since = self._failing_since
        return since is not None and time.monotonic() - since > _PATIENCE_SECONDS


_channels: dict[str, _Watched] = {}


def channel_to(address: str) -> grpc.Channel:
    """Calls go in turn to each replica that the name has. Ask again for each call.

    After failed look-ups gRPC waits up to two minutes for the next, and no option shortens
    that. So a channel to a name that keeps failing is replaced.
    """
    watched = _channels.get(address)
    if watched is None or watched.stuck:
        if watched is not None:
            watched.channel.unsubscribe(watched.note)
        watched = _channels[address] = _Watched(address)
    return watched.channel


def is_serving(address: str, timeout_seconds: float = 3.0) -> bool:
    health: Any = HealthStub(channel_to(address))
    try:
        answer = health.Check(HealthCheckRequest(), timeout=timeout_seconds)
    except grpc.RpcError:
        return False
    return bool(answer.status == HealthCheckResponse.SERVING)


def answers_ok(address: str | None, path: str = "/", timeout_seconds: float = 3.0) -> bool:
    """Whether there is an HTTP server, and it passes its health check now."""
    if address is None:
        return False
    with closing(HTTPConnection(address, timeout=timeout_seconds)) as connection:
        try:
            connection.request("GET", path)
            return connection.getresponse().status == HTTPStatus.OK
        except (OSError, HTTPException):
            return False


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


def runners(settings: Settings, timeout_seconds: float = 1.0) -> dict[str, GetHostingResponse]:
    """What each replica says, by its own address."""
    return {
        address: hosting(address, settings.runner_secret, timeout_seconds)
        for address in _replicas(settings.runner_address)
    }


def least_busy_runner(settings: Settings) -> str:
    if len(_replicas(settings.runner_address)) == 1:
        return settings.runner_address
    able = {address: each for address, each in runners(settings).items() if not each.refusal}
    # Several workers may be asking at once, so equals are chosen at random.
    return min(
        able,
        key=lambda address: (able[address].matches + random.random()) / able[address].capacity,
        default=settings.runner_address,
    )


def _replicas(address: str) -> set[str]:
    host, port = split_address(address)
    try:
        found = socket.getaddrinfo(host, port, socket.AF_INET, socket.SOCK_STREAM)
    except OSError:
        found = []
    return {f"{each[4][0]}:{port}" for each in found} if len(found) > 1 else {address}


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
