"""The Play stream, from Hello to its end."""

import asyncio
import logging

import grpc

from cardarena.errors import BadInput, CardarenaError
from cardarena.v1.arena_pb2 import PlayResponse
from cardarena_services.features.accounts.models import Owner
from cardarena_services.features.bots.connecting import admit
from cardarena_services.gateway.calls import Context, Store, Unavailable
from cardarena_services.gateway.connection import Link
from cardarena_services.gateway.connections import Roster
from cardarena_services.runtime.peers import wake_matchmaking
from cardarena_services.runtime.settings import Settings

logger = logging.getLogger(__name__)

_HELLO_SECONDS = 20


class PlayStreams:
    def __init__(
        self, settings: Settings, store: Store, roster: Roster, relay_address: str
    ) -> None:
        self._settings, self._store, self._roster = settings, store, roster
        self._relay_address = relay_address
        self.draining = False

    async def serve(self, context: Context) -> None:
        """Returns when the bot has left or gone, and raises CardarenaError to end it."""
        owner = await self._store.caller(context)
        with self._store.door.streaming(owner):
            await self._carry(context, await self._greet(context, owner))

    async def _carry(self, context: Context, link: Link) -> None:
        tasks = [asyncio.create_task(work(context, link)) for work in (_read, _write)]
        try:
            await asyncio.to_thread(wake_matchmaking, self._settings)
            if reason := await asyncio.shield(link.broken):
                raise reason
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.shield(self._roster.remove(link))

    async def _greet(self, context: Context, owner: Owner) -> Link:
        try:
            first = await asyncio.wait_for(context.read(), _HELLO_SECONDS)
        except TimeoutError:
            first = None
        if not first or not first.HasField("hello"):
            raise BadInput("the first message must be Hello")
        if self.draining:
            raise Unavailable("this gateway is stopping")
        admitted = await self._store.write(
            lambda session: admit(session, self._settings, self._relay_address, owner, first.hello)
        )
        link = Link(admitted, first.hello, self._settings.latency_seconds)
        link.send(PlayResponse(welcome=admitted.welcome))
        self._roster.add(link)
        logger.info(
            "%s/%s connected to %s", owner.name, first.hello.bot, admitted.welcome.ladder.name
        )
        return link


async def _read(context: Context, link: Link) -> None:
    try:
        while request := await context.read():
            link.hear(request)
    except CardarenaError as error:
        link.cut(error)
    except (grpc.RpcError, grpc.aio.BaseError):
        pass
    finally:
        link.cut()


async def _write(context: Context, link: Link) -> None:
    """A stream allows one write at a time, so every message goes through this task."""
    try:
        while response := await link.outbox.get():
            await context.write(response)
    except Exception:
        logger.debug("a bot's stream closed under a write")
    finally:
        link.cut()
