"""The public API's calls."""

from cardarena.v1.arena_pb2 import (
    ListLaddersRequest,
    ListLaddersResponse,
    SignUpRequest,
    SignUpResponse,
)
from cardarena.v1.arena_pb2_grpc import ArenaServiceServicer
from cardarena_services.features.bots.connecting import describe_ladder
from cardarena_services.features.ladders.lookup import enabled_ladders
from cardarena_services.gateway.authors import AuthorCalls
from cardarena_services.gateway.calls import Context, Store, refusing
from cardarena_services.gateway.play import PlayStreams
from cardarena_services.runtime.settings import Settings


class ArenaService(AuthorCalls, ArenaServiceServicer):
    def __init__(self, settings: Settings, store: Store, streams: PlayStreams) -> None:
        super().__init__(settings, store)
        self._streams = streams

    async def SignUp(self, request: SignUpRequest, context: Context) -> SignUpResponse:
        async with refusing(context):
            asked = self._store.address_of(context), request.owner, request.invite
            owner, token = await self._store.write(
                lambda session: self._store.door.sign_up(session, *asked)
            )
            return SignUpResponse(owner=owner.name, token=token)

    async def ListLadders(
        self, request: ListLaddersRequest, context: Context
    ) -> ListLaddersResponse:
        async with refusing(context):
            ladders = await self._store.read(enabled_ladders)
            return ListLaddersResponse(ladders=map(describe_ladder, ladders))

    async def Play(self, request_iterator: object, context: Context) -> None:  # type: ignore[override]
        async with refusing(context):
            await self._streams.serve(context)
