"""Runs a gRPC server with health checks, reflection and the shared secret."""

import hmac
import logging
import signal
import threading
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import grpc
from google.protobuf.descriptor import FileDescriptor
from grpc_health.v1 import health, health_pb2_grpc
from grpc_health.v1.health_pb2 import HealthCheckResponse
from grpc_reflection.v1alpha import reflection

from cardarena.errors import CardarenaError
from cardarena.streams import KEEPALIVE_OPTIONS, MAX_MESSAGE_BYTES
from cardarena_services.runtime.settings import Settings

logger = logging.getLogger(__name__)

_THREADS = 512
_OPEN_TO_ALL = ("/grpc.health.", "/grpc.reflection.")
NO_SECRET = "this service is internal, and needs the arena's secret"


def server_options(max_message_bytes: int = MAX_MESSAGE_BYTES) -> list[tuple[str, int]]:
    return [
        *KEEPALIVE_OPTIONS,
        # Otherwise a second server silently shares the port.
        ("grpc.so_reuseport", 0),
        ("grpc.max_receive_message_length", max_message_bytes),
        ("grpc.http2.min_ping_interval_without_data_ms", 1000),
        ("grpc.keepalive_permit_without_calls", 1),
    ]


def bearer_token(metadata: Iterable[Any] | None) -> str:
    for key, value in metadata or ():
        if key == "authorization":
            scheme, _, token = str(value).partition(" ")
            return token.strip() if scheme.lower() == "bearer" else ""
    return ""


def client_address(settings: Settings, peer: str, forwarded_for: Iterable[str]) -> str:
    """A client can put anything in X-Forwarded-For; only our proxy's last word counts."""
    forwarded = ",".join(forwarded_for).rpartition(",")[2].strip()
    return forwarded if settings.behind_proxy and forwarded else peer


def holds_secret(metadata: Iterable[Any] | None, secret: str) -> bool:
    return hmac.compare_digest(bearer_token(metadata).encode(), secret.encode())


def bind(server: grpc.Server | grpc.aio.Server, address: str) -> None:
    try:
        server.add_insecure_port(address)
    except RuntimeError:
        raise CardarenaError(f"cannot listen on {address}: is the port in use?") from None


def reflect(server: grpc.Server | grpc.aio.Server, *protos: FileDescriptor) -> list[str]:
    """Lets clients list what it serves. Gives the names of the protos' services."""
    names = [service.full_name for each in protos for service in each.services_by_name.values()]
    standard = health.SERVICE_NAME, reflection.SERVICE_NAME
    reflection.enable_server_reflection([*names, *standard], server)
    return names


class _RequireSecret(grpc.ServerInterceptor):
    def __init__(self, secret: str) -> None:
        self._secret = secret
        self._refusal: Any = grpc.stream_stream_rpc_method_handler(
            lambda _, context: context.abort(grpc.StatusCode.UNAUTHENTICATED, NO_SECRET)
        )

    def intercept_service(self, continuation: Any, handler_call_details: Any) -> Any:
        call = handler_call_details
        is_open = call.method.startswith(_OPEN_TO_ALL)
        if is_open or holds_secret(call.invocation_metadata, self._secret):
            return continuation(call)
        return self._refusal


def internal_server(secret: str) -> grpc.Server:
    """It answers only those who send the secret."""
    return grpc.server(
        ThreadPoolExecutor(_THREADS),
        interceptors=[_RequireSecret(secret)],
        # Clients look for new replicas only when a connection ends. Open calls are not cut.
        options=[*server_options(), ("grpc.max_connection_age_ms", 60_000)],
    )


def serve_until_stopped(settings: Settings, server: grpc.Server, *protos: FileDescriptor) -> None:
    """On SIGTERM, open calls get `drain_seconds` to end."""
    checks = health.HealthServicer()
    health_pb2_grpc.add_HealthServicer_to_server(checks, server)
    for name in reflect(server, *protos):
        checks.set(name, HealthCheckResponse.SERVING)
    bind(server, settings.listen)
    stopping = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stopping.set())
    server.start()
    logger.info("listening on %s", settings.listen)
    stopping.wait()
    checks.enter_graceful_shutdown()
    server.stop(settings.drain_seconds).wait()
