"""The public API's calls."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import grpc
from sqlmodel import Session

from cardarena.errors import BadInput
from cardarena.streams import bearer
from cardarena.v1 import arena_pb2 as api
from cardarena.v1.arena_pb2_grpc import ArenaServiceServicer
from cardarena.v1.matchmaking_pb2 import QueueChallengeRequest
from cardarena.v1.matchmaking_pb2_grpc import MatchmakingServiceStub
from cardarena_services.db.database import Database
from cardarena_services.features.accounts.logins import Logins
from cardarena_services.features.accounts.members import Login, issue_token
from cardarena_services.features.accounts.policies import is_members_only
from cardarena_services.features.accounts.quotas import Quotas
from cardarena_services.features.bots import own_bots
from cardarena_services.features.bots.connecting import describe_ladder
from cardarena_services.features.bots.models import BotKind
from cardarena_services.features.bots.submissions import Submissions, published_runtime
from cardarena_services.features.ladders.lookup import enabled_ladders
from cardarena_services.features.matches.challenges import challenge_lineup
from cardarena_services.features.matches.shapes import match_facts
from cardarena_services.features.refusals import NotNow, OverLimit
from cardarena_services.features.seasons.hiding import public_side
from cardarena_services.gateway import descriptions
from cardarena_services.gateway.calls import Context, Transactions, Unavailable, refusing
from cardarena_services.gateway.play import PlayStreams
from cardarena_services.runtime.peers import channel_to, check_hosting, hosting
from cardarena_services.runtime.serving import bearer_token, client_address
from cardarena_services.runtime.settings import Settings

_MOST_NOTES, _FAULTS_SHOWN = 20, 3


class ArenaService(ArenaServiceServicer):
    def __init__(
        self, settings: Settings, database: Database, quotas: Quotas, streams: PlayStreams
    ) -> None:
        self._settings, self._quotas, self._streams = settings, quotas, streams
        self._transactions = Transactions(public_side(database))
        self._logins = Logins(settings, database, quotas)
        self._submissions = Submissions(settings, database, quotas)

    async def SignUp(self, request: api.SignUpRequest, context: Context) -> api.SignUpResponse:
        async with refusing(context):
            asked = self._address(context), request.owner, request.invite
            owner, token = await asyncio.to_thread(self._logins.sign_up, *asked)
            return api.SignUpResponse(owner=owner.name, token=token)

    async def ListLadders(self, request: object, context: Context) -> api.ListLaddersResponse:
        def read(session: Session) -> list[api.Ladder]:
            return [describe_ladder(session, each) for each in enabled_ladders(session)]

        async with refusing(context):
            await self._admit_visitor(context)
            return api.ListLaddersResponse(ladders=await self._transactions.read(read))

    async def GetRuntime(self, request: object, context: Context) -> api.GetRuntimeResponse:
        async with refusing(context):
            await self._admit_visitor(context)
            runtime = await asyncio.to_thread(published_runtime, self._settings)
            return api.GetRuntimeResponse(runtime=runtime)

    async def Play(self, request_iterator: object, context: Context) -> None:  # type: ignore[override]
        async with self._caller(context) as login, self._quotas.streaming(login.owner):
            await self._streams.serve(context, login)

    async def Submit(
        self, request_iterator: AsyncIterator[api.SubmitRequest], context: Context
    ) -> api.SubmitResponse:
        async with self._caller(context, submitting=True) as login:
            async with self._quotas.streaming(login.owner):
                first = await anext(request_iterator, None)
            if first is None:
                raise BadInput("the first message must name the ladder and the bot")
            chunks = _chunks(first, request_iterator)
            taken = await self._submissions.take(login.owner, first.ladder, first.bot, chunks)
            return api.SubmitResponse(
                ladder=taken.ladder.name,
                bot=taken.bot.name,
                version=taken.version.number,
                new_version=taken.is_new,
                ladder_url=f"{self._settings.public_url}/ladders/{taken.ladder.name}",
            )

    async def ListBots(self, request: object, context: Context) -> api.ListBotsResponse:
        def describe(session: Session) -> api.ListBotsResponse:
            account = own_bots.account_of(session, login.owner)
            if login.submit_only:
                return descriptions.verdicts(account)
            faults = {}
            for ladder, bot in own_bots.bots_of(session, login.owner):
                notes = own_bots.match_notes(session, bot, _FAULTS_SHOWN, faults_only=True)
                faults[ladder.name, bot.name] = notes
            return descriptions.account(account, faults)

        async with self._caller(context, submitting=True) as login:
            listed = await self._transactions.read(describe)
            if any(each.kind == BotKind.HOSTED for bot in listed.bots for each in bot.versions):
                runner = self._settings.runner_address, self._settings.runner_secret
                listed.hosting_refusal = (await asyncio.to_thread(hosting, *runner)).refusal
            return listed

    async def GetLogs(self, request: api.GetLogsRequest, context: Context) -> api.GetLogsResponse:
        def read(session: Session) -> api.GetLogsResponse:
            _, bot = own_bots.own_bot(session, login.owner, request.bot, request.ladder)
            most, version = min(request.matches or 1, _MOST_NOTES), min(request.version, 2**31 - 1)
            notes = own_bots.match_notes(session, bot, most, version, trials_only=login.submit_only)
            return api.GetLogsResponse(notes=map(descriptions.note, notes))

        async with self._caller(context, submitting=True) as login:
            return await self._transactions.read(read)

    async def Retire(self, request: api.RetireRequest, context: Context) -> api.RetireResponse:
        def write(session: Session) -> api.RetireResponse:
            ladder, bot = own_bots.own_bot(session, login.owner, request.bot, request.ladder)
            own_bots.retire(session, bot)
            return api.RetireResponse(ladder=ladder.name, bot=bot.name)

        async with self._caller(context) as login:
            return await self._transactions.write(write)

    async def RotateToken(self, request: object, context: Context) -> api.RotateTokenResponse:
        async with self._caller(context) as login:
            token = await self._transactions.write(issue_token, login.member.id)
            return api.RotateTokenResponse(owner=login.owner.name, token=token)

    async def MakeSubmitToken(
        self, request: object, context: Context
    ) -> api.MakeSubmitTokenResponse:
        async with self._caller(context) as login:
            token = await self._transactions.write(issue_token, login.member.id, submit_only=True)
            return api.MakeSubmitTokenResponse(owner=login.owner.name, token=token)

    async def ChooseEntry(
        self, request: api.ChooseEntryRequest, context: Context
    ) -> api.ChooseEntryResponse:
        async with self._caller(context) as login:
            entry = request.ladder, request.bot, request.version
            chosen = await self._transactions.write(own_bots.enter, login.owner, *entry)
            return api.ChooseEntryResponse(deadline=descriptions.deadline(chosen))

    async def Challenge(
        self, request: api.ChallengeRequest, context: Context
    ) -> api.ChallengeResponse:
        async with self._caller(context) as login:
            await asyncio.to_thread(self._quotas.count_challenge, login.owner)
            names = request.ladder, request.bot, request.opponent
            lineup = await self._transactions.read(challenge_lineup, login.owner, *names)
            if any(version.kind == BotKind.HOSTED for version in lineup):
                await asyncio.to_thread(check_hosting, self._settings)
            version_ids = [version.id for version in lineup]
            wanted = QueueChallengeRequest(version_ids=version_ids, tables=request.tables)
            return api.ChallengeResponse(match_id=await asyncio.to_thread(self._queue, wanted))

    async def GetMatch(
        self, request: api.GetMatchRequest, context: Context
    ) -> api.GetMatchResponse:
        async with self._caller(context):
            found = await self._transactions.read(match_facts, request.match_id)
            url = f"{self._settings.public_url}/matches/{request.match_id}"
            return descriptions.match(found, url)

    @asynccontextmanager
    async def _caller(self, context: Context, *, submitting: bool = False) -> AsyncIterator[Login]:
        """As `refusing`, for a call that needs a token."""
        async with refusing(context):
            yield await self._login(context, submitting=submitting)

    async def _admit_visitor(self, context: Context) -> None:
        if await self._transactions.read(is_members_only):
            await self._login(context, submitting=True)

    async def _login(self, context: Context, *, submitting: bool) -> Login:
        caller = self._address(context), bearer_token(context.invocation_metadata())
        return await asyncio.to_thread(self._logins.authenticate, *caller, submitting=submitting)

    def _address(self, context: Context) -> str:
        metadata: Any = context.invocation_metadata() or ()
        forwarded_for = (value for key, value in metadata if key == "x-forwarded-for")
        return client_address(self._settings, context.peer().rpartition(":")[0], forwarded_for)

    def _queue(self, request: QueueChallengeRequest) -> int:
        matchmaking = MatchmakingServiceStub(channel_to(self._settings.matchmaking_address))
        try:
            secret = bearer(self._settings.secret)
            return matchmaking.QueueChallenge(request, timeout=10, metadata=secret).match_id
        except grpc.RpcError as error:
            if error.code() == grpc.StatusCode.FAILED_PRECONDITION:
                raise NotNow(error.details()) from None
            if error.code() == grpc.StatusCode.RESOURCE_EXHAUSTED:
                raise OverLimit(error.details()) from None
            raise Unavailable("the arena's Matchmaking is not answering") from None


async def _chunks(
    first: api.SubmitRequest, rest: AsyncIterator[api.SubmitRequest]
) -> AsyncIterator[bytes]:
    yield first.chunk
    async for request in rest:
        yield request.chunk
