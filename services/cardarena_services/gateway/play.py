"""The Play stream, from Hello to its end."""

import asyncio
import logging

import grpc

from cardarena.errors import BadInput, CardarenaError
from cardarena.match.spec import duration
from cardarena.v1.arena_pb2 import PlayResponse
from cardarena_services.features.accounts.members import Login
from cardarena_services.features.bots.connecting import admit
from cardarena_services.gateway.calls import Context, Transactions, Unavailable
from cardarena_services.gateway.connection import Connection
from cardarena_services.gateway.connections import Connections
from cardarena_services.gateway.entrant import HEARTBEAT_SECONDS
from cardarena_services.runtime.peers import wake_matchmaking
from cardarena_services.runtime.settings import Settings

logger = logging.getLogger(__name__)

_HELLO_SECONDS = 20


class PlayStreams:
    def __init__(
        self, settings: Settings, transactions: Transactions, connections: Connections
    ) -> None:
        self._settings, self._transactions, self._connections = settings, transactions, connections
        self.draining = False

    async def serve(self, context: Context, login: Login) -> None:
        """Returns when the bot has left or gone, and raises CardarenaError to end it."""
        connection = await self._greet(context, login)
        tasks = [asyncio.create_task(work(context, connection)) for work in (_read, _write)]
        try:
            await asyncio.to_thread(wake_matchmaking, self._settings)
            if reason := await asyncio.shield(connection.broken):
                raise reason
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.shield(self._connections.remove(connection))

    async def _greet(self, context: Context, login: Login) -> Connection:
        try:
            first = await asyncio.wait_for(context.read(), _HELLO_SECONDS)
        except TimeoutError:
            first = None
        if not first or not first.HasField("hello"):
            raise BadInput("the first message must be Hello")
        if self.draining:
            raise Unavailable("this gateway is stopping")
        admitted = await self._transactions.write(
            admit, self._settings, self._connections.relay_address, login, first.hello
        )
        clock = self._connections.clock
        connection = Connection(admitted, first.hello, clock, self._settings.latency_seconds)
        admitted.welcome.heartbeat_every.CopyFrom(duration(HEARTBEAT_SECONDS))
        connection.send(PlayResponse(welcome=admitted.welcome))
        self._connections.add(connection)
        logger.info(
            "%s/%s connected to %s", login.owner.name, first.hello.bot, admitted.welcome.ladder.name
        )
        return connection


async def _read(context: Context, connection: Connection) -> None:
    try:
        while request := await context.read():
            connection.hear(request)
    except CardarenaError as error:
        connection.cut(error)
    except (grpc.RpcError, grpc.aio.BaseError):
        pass
    finally:
        connection.cut()


async def _write(context: Context, connection: Connection) -> None:
    """A stream allows one write at a time, so every message goes through this task."""
    try:
        while response := await connection.outbox.get():
            await context.write(response)
    except Exception:
        logger.debug("a bot's stream closed under a write")
    finally:
        connection.cut()
