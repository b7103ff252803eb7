"""The public calls with which an author submits bots and looks after them."""

import asyncio
from collections.abc import AsyncIterator

import grpc
from sqlmodel import Session

from cardarena.errors import BadInput
from cardarena.streams import bearer
from cardarena.v1 import arena_pb2 as api
from cardarena.v1.matchmaking_pb2 import QueueChallengeRequest
from cardarena.v1.matchmaking_pb2_grpc import MatchmakingServiceStub
from cardarena_services.features.accounts.models import Owner
from cardarena_services.features.accounts.owners import issue_token
from cardarena_services.features.bots.models import BotKind
from cardarena_services.features.bots.own_bots import match_notes, own_bot, own_bots, retire
from cardarena_services.features.bots.submissions import Intake
from cardarena_services.features.matches.challenges import challenge_lineup
from cardarena_services.features.matches.history import match_with_lineup
from cardarena_services.features.refusals import NotNow
from cardarena_services.gateway import descriptions
from cardarena_services.gateway.calls import Context, Store, Unavailable, refusing
from cardarena_services.runtime.peers import channel_to, check_hosting, hosting
from cardarena_services.runtime.settings import Settings

_MOST_NOTES, _FAULTS_SHOWN = 20, 3


class AuthorCalls:
    def __init__(self, settings: Settings, store: Store) -> None:
        self._settings, self._store = settings, store
        self._intake = Intake(settings, store.database, store.door)
        self._challenging = asyncio.Lock()

    async def Submit(
        self, request_iterator: AsyncIterator[api.SubmitRequest], context: Context
    ) -> api.SubmitResponse:
        async with refusing(context):
            owner = await self._store.caller(context)
            with self._store.door.streaming(owner):
                first = await anext(request_iterator, None)
            if first is None:
                raise BadInput("the first message must name the ladder and the bot")
            chunks = _chunks(first, request_iterator)
            taken = await self._intake.take(owner, first.ladder, first.bot, chunks)
            return api.SubmitResponse(
                ladder=taken.ladder.name,
                bot=taken.bot.name,
                version=taken.version.number,
                new_version=taken.is_new,
                ladder_url=f"{self._settings.public_url}/ladders/{taken.ladder.name}",
            )

    async def ListBots(self, request: object, context: Context) -> api.ListBotsResponse:
        def describe(session: Session) -> list[api.Bot]:
            return [
                descriptions.bot(
                    own, match_notes(session, own.bot, _FAULTS_SHOWN, faults_only=True)
                )
                for own in own_bots(session, owner)
            ]

        async with refusing(context):
            owner = await self._store.caller(context)
            bots = await self._store.read(describe)
            listed = api.ListBotsResponse(owner=owner.name, bots=bots)
            if any(version.kind == BotKind.HOSTED for bot in bots for version in bot.versions):
                runner = self._settings.runner_address, self._settings.runner_secret
                listed.hosting_refusal = (await asyncio.to_thread(hosting, *runner)).refusal
            return listed

    async def GetLogs(self, request: api.GetLogsRequest, context: Context) -> api.GetLogsResponse:
        def read(session: Session) -> api.GetLogsResponse:
            _, bot = own_bot(session, owner, request.bot, request.ladder)
            most, version = min(request.matches or 1, _MOST_NOTES), min(request.version, 2**31 - 1)
            notes = match_notes(session, bot, most, version)
            return api.GetLogsResponse(notes=[descriptions.note(each, each.log) for each in notes])

        async with refusing(context):
            owner = await self._store.caller(context)
            return await self._store.read(read)

    async def Retire(self, request: api.RetireRequest, context: Context) -> api.RetireResponse:
        def write(session: Session) -> api.RetireResponse:
            ladder, bot = own_bot(session, owner, request.bot, request.ladder)
            retire(session, bot)
            return api.RetireResponse(ladder=ladder.name, bot=bot.name)

        async with refusing(context):
            owner = await self._store.caller(context)
            return await self._store.write(write)

    async def RotateToken(self, request: object, context: Context) -> api.RotateTokenResponse:
        async with refusing(context):
            owner = await self._store.caller(context)
            token = await self._store.write(
                lambda session: issue_token(session.get_one(Owner, owner.id))
            )
            return api.RotateTokenResponse(owner=owner.name, token=token)

    async def Challenge(
        self, request: api.ChallengeRequest, context: Context
    ) -> api.ChallengeResponse:
        # One at a time, so that each sees the match that the last one queued.
        async with refusing(context), self._challenging:
            owner = await self._store.caller(context)
            self._store.door.count_challenge(owner)
            names = request.ladder, request.bot, request.opponent
            lineup = await self._store.read(
                lambda session: challenge_lineup(session, owner, *names)
            )
            if any(version.kind == BotKind.HOSTED for version in lineup):
                await asyncio.to_thread(check_hosting, self._settings)
            wanted = QueueChallengeRequest(
                version_ids=[version.id for version in lineup], tables=request.tables
            )
            return api.ChallengeResponse(match_id=await asyncio.to_thread(self._queue, wanted))

    async def GetMatch(
        self, request: api.GetMatchRequest, context: Context
    ) -> api.GetMatchResponse:
        async with refusing(context):
            await self._store.caller(context)
            found = await self._store.read(
                lambda session: match_with_lineup(session, request.match_id)
            )
            url = f"{self._settings.public_url}/matches/{request.match_id}"
            return descriptions.match(*found, url=url)

    def _queue(self, request: QueueChallengeRequest) -> int:
        matchmaking = MatchmakingServiceStub(channel_to(self._settings.matchmaking_address))
        try:
            secret = bearer(self._settings.secret)
            return matchmaking.QueueChallenge(request, timeout=10, metadata=secret).match_id
        except grpc.RpcError as error:
            if error.code() == grpc.StatusCode.FAILED_PRECONDITION:
                raise NotNow(error.details()) from None
            raise Unavailable("the arena's Matchmaking is not answering") from None


async def _chunks(
    first: api.SubmitRequest, rest: AsyncIterator[api.SubmitRequest]
) -> AsyncIterator[bytes]:
    yield first.chunk
    async for request in rest:
        yield request.chunk
