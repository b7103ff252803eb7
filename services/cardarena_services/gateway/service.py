"""Runs the Gateway's two servers: the public API, and the internal relay."""

import asyncio
import logging
import signal
import socket
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import grpc
from google.protobuf.descriptor import FileDescriptor
from grpc_health.v1 import health, health_pb2_grpc
from grpc_health.v1.health_pb2 import HealthCheckResponse

from cardarena.v1 import arena_pb2, relay_pb2
from cardarena.v1.arena_pb2_grpc import add_ArenaServiceServicer_to_server
from cardarena.v1.relay_pb2_grpc import add_RelayServiceServicer_to_server
from cardarena_services.db.database import Database
from cardarena_services.db.schema import open_database
from cardarena_services.features.accounts.quotas import Quotas
from cardarena_services.gateway.arena import ArenaService
from cardarena_services.gateway.calls import Transactions
from cardarena_services.gateway.connections import Connections
from cardarena_services.gateway.play import PlayStreams
from cardarena_services.gateway.relay import ConnectedRelay
from cardarena_services.runtime import serving
from cardarena_services.runtime.settings import Settings, split_address

logger = logging.getLogger(__name__)

MAX_PUBLIC_MESSAGE_BYTES = 1024 * 1024


def _relay_address(settings: Settings) -> str:
    """Where workers reach this replica, and no other."""
    host, port = split_address(settings.relay_listen)
    if not settings.relay_host and host not in ("0.0.0.0", "::"):
        return settings.relay_listen
    return f"{settings.relay_host or socket.gethostbyname(socket.gethostname())}:{port}"


async def _offer(server: grpc.aio.Server, contract: FileDescriptor, address: str) -> None:
    checks: Any = health.aio.HealthServicer()
    health_pb2_grpc.add_HealthServicer_to_server(checks, server)
    for name in serving.reflect(server, contract):
        await checks.set(name, HealthCheckResponse.SERVING)
    serving.bind(server, address)
    await server.start()


async def _run(settings: Settings, secret: str, database: Database, quotas: Quotas) -> None:
    # Fewer than the database's connections, so that some are always free for renewals.
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(8))
    transactions = Transactions(database)
    connections = Connections(transactions, _relay_address(settings))
    streams = PlayStreams(settings, transactions, connections)
    relay = grpc.aio.server(options=serving.server_options())
    add_RelayServiceServicer_to_server(ConnectedRelay(secret, connections), relay)
    await _offer(relay, relay_pb2.DESCRIPTOR, settings.relay_listen)
    await connections.forget_earlier_run()
    public = grpc.aio.server(options=serving.server_options(MAX_PUBLIC_MESSAGE_BYTES))
    add_ArenaServiceServicer_to_server(ArenaService(settings, database, quotas, streams), public)
    await _offer(public, arena_pb2.DESCRIPTOR, settings.listen)
    logger.info("listening on %s", settings.listen)

    stopping = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stopping.set)
    loops = connections.keep_in_step, connections.drop_silent_bots, connections.clock.run
    background = [asyncio.create_task(loop()) for loop in loops]
    await stopping.wait()
    streams.draining = True
    # Relays end before the bots' streams do, so a match that is cut short is our fault.
    calls_ended = asyncio.create_task(public.stop(settings.drain_seconds + 1))
    relays_ended = asyncio.create_task(relay.stop(settings.drain_seconds))
    while not calls_ended.done():
        connections.send_idle_bots_away()
        await asyncio.wait([calls_ended], timeout=0.1)
    await relays_ended
    for task in background:
        task.cancel()
    await asyncio.gather(*map(connections.remove, list(connections.by_version.values())))


def serve(settings: Settings) -> None:
    secret = settings.strong_secret()
    database = open_database(settings)
    quotas = Quotas(settings, database)
    with quotas.renewing():
        asyncio.run(_run(settings, secret, database, quotas))
