"""The relay contract for connected bots."""

import asyncio
import logging
import time

import grpc

from cardarena.v1.play_pb2 import MatchEnd
from cardarena.v1.relay_pb2 import Absent, Closed, GetHostingResponse, Open, RelayResponse
from cardarena.v1.relay_pb2_grpc import RelayServiceServicer
from cardarena_services.gateway.calls import Context
from cardarena_services.gateway.connection import Connection
from cardarena_services.gateway.connections import Connections
from cardarena_services.runtime.logs import about_match
from cardarena_services.runtime.serving import NO_SECRET, holds_secret

logger = logging.getLogger(__name__)

_PATIENCE_SECONDS = 0.2
_QUEUE_SECONDS = 3.0
_LOOK_SECONDS = 0.02


class ConnectedRelay(RelayServiceServicer):
    def __init__(self, secret: str, connections: Connections) -> None:
        self._secret, self._connections = secret, connections

    async def GetHosting(self, request: object, context: Context) -> GetHostingResponse:
        return GetHostingResponse(refusal="this is a Gateway, not a Runner")

    async def Relay(self, request_iterator: object, context: Context) -> None:  # type: ignore[override]
        if not holds_secret(context.invocation_metadata(), self._secret):
            await context.abort(grpc.StatusCode.UNAUTHENTICATED, NO_SECRET)
        first = await context.read()
        if not first or not first.HasField("open"):
            await context.abort(grpc.StatusCode.INVALID_ARGUMENT, "the first message must be Open")
        opening = first.open
        if opening.version_id not in self._connections.by_version:
            # Its presence row is committed a moment before its connection is listed.
            await asyncio.sleep(_PATIENCE_SECONDS)
        connection = await self._connection_with_room(opening)
        absent = connection.why_not(opening) if connection else Absent(reason="it is not connected")
        if connection is None or absent is not None:
            await context.write(RelayResponse(absent=absent))
            return
        entrant = connection.join_match(opening)
        end = MatchEnd(match=opening.start.match, void_reason="the arena stopped it")
        with about_match(opening.start.match):
            logger.info("relaying to version %d", opening.version_id)
            try:
                await context.write(RelayResponse(ready=connection.ready))
                while request := await context.read():
                    if request.HasField("match_end"):
                        end = request.match_end
                        break
                    response = await entrant.ask(request.batch)
                    await context.write(response)
                    if response.HasField("absent"):
                        return
            finally:
                connection.leave_match(entrant, end)
        if request:
            await context.write(RelayResponse(closed=Closed()))

    async def _connection_with_room(self, opening: Open) -> Connection | None:
        """Waits a little for a busy bot, so that people's turns fit between its matches."""
        give_up_at = time.monotonic() + _QUEUE_SECONDS
        while (
            connection := self._connections.by_version.get(opening.version_id)
        ) and connection.busy:
            if opening.resumed or time.monotonic() > give_up_at:
                break
            await asyncio.sleep(_LOOK_SECONDS)
        return connection
