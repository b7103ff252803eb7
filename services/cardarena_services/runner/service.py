"""Plays submitted bots: whole matches of them, or one bot's part in a match elsewhere."""

import logging
from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import TypeVar

import grpc

from cardarena.errors import BadInput
from cardarena.match.batches import ask_of
from cardarena.match.player import put_to
from cardarena.v1 import engine_pb2, relay_pb2
from cardarena.v1.engine_pb2 import Progress, RefereeRequest, RefereeResponse
from cardarena.v1.engine_pb2_grpc import EngineServiceServicer, add_EngineServiceServicer_to_server
from cardarena.v1.relay_pb2 import GetHostingResponse, RelayRequest, RelayResponse
from cardarena.v1.relay_pb2_grpc import RelayServiceServicer, add_RelayServiceServicer_to_server
from cardarena_services.refereeing.referees import Referees, setup_in
from cardarena_services.runner.code_cache import CodeCache
from cardarena_services.runner.forks import SandboxFailure
from cardarena_services.runner.hosted_bot import Host, HostedBot, Sandboxes
from cardarena_services.runner.runtime import Runtime
from cardarena_services.runner.seats import Seats
from cardarena_services.runner.self_test import broken_programs, why_no_sandbox
from cardarena_services.runtime.logs import about_match
from cardarena_services.runtime.serving import internal_server, serve_until_stopped
from cardarena_services.runtime.settings import MB, PREFIX, Settings, is_loopback, split_address

logger = logging.getLogger(__name__)

WantedT = TypeVar("WantedT")
Requests = Iterator[RefereeRequest | RelayRequest]

_PROGRESS_SECONDS = 1.0
_RELAY_PATIENCE_SECONDS = 30.0
"""Its match may hold other seats here, so it cannot wait for ever."""


class RunnerService(EngineServiceServicer, RelayServiceServicer):
    def __init__(self, host: Host) -> None:
        self._host, settings = host, host.settings
        self._cache = CodeCache(host.workspace, settings.code_cache_mb * MB)
        self._seats = Seats(settings)
        why_not = why_no_sandbox(host)
        host.confined = not why_not
        unconfined, refusal = (why_not, "") if settings.trust_bots else ("", why_not)
        self.hosting = GetHostingResponse(unconfined=unconfined, refusal=refusal)
        self._referees = Referees(Sandboxes(settings, host.runtime, not why_not))
        if not self.hosting.refusal:
            host.runtime.broken = broken_programs(host)
            self.hosting.broken_programs.update(host.runtime.broken)
            self.hosting.capacity = self._seats.capacity
            self._referees.warm_up()

    def GetHosting(
        self, request: relay_pb2.GetHostingRequest, context: grpc.ServicerContext
    ) -> GetHostingResponse:
        runtime = self._host.runtime.in_full if request.with_runtime else None
        answer = GetHostingResponse(runtime=runtime, matches=len(self._seats.claims))
        answer.MergeFrom(self.hosting)
        return answer

    def Referee(
        self, request_iterator: Iterator[RefereeRequest], context: grpc.ServicerContext
    ) -> Iterator[RefereeResponse]:
        setup = setup_in(request_iterator, context)
        digests = [each.code_digest for each in setup.entrants if not each.house]
        if not all(digests):
            context.abort(grpc.StatusCode.INVALID_ARGUMENT, "a Runner reaches no connected bot")
        with self._serving(setup.match, context) as held:
            seated = held.enter_context(self._seats.claim(len(digests), urgent=setup.urgent))
            folders = {}
            for digest in digests:
                wanted = RefereeResponse(code_wanted=digest)
                folders[digest] = yield from self._code(digest, wanted, request_iterator, held)
            while not seated.wait(_PROGRESS_SECONDS):
                yield RefereeResponse(progress=Progress())
            yield from self._referees.play(setup, folders, request_iterator, context)

    def Relay(
        self, request_iterator: Iterator[RelayRequest], context: grpc.ServicerContext
    ) -> Iterator[RelayResponse]:
        opening = next(request_iterator, RelayRequest()).open
        with self._serving(opening.start.match, context) as held:
            if not (opening.code_digest and opening.start.HasField("clock")):
                context.abort(grpc.StatusCode.INVALID_ARGUMENT, "open with a digest and a clock")
            wanted = RelayResponse(code_wanted=relay_pb2.CodeWanted())
            code = yield from self._code(opening.code_digest, wanted, request_iterator, held)
            seated = held.enter_context(self._seats.claim(1, urgent=True))
            if not seated.wait(_RELAY_PATIENCE_SECONDS):
                raise SandboxFailure("it has no memory to spare")
            with about_match(opening.start.match):
                logger.info("hosting version %d", opening.version_id)
            bot = HostedBot(self._host, code, withhold_house_code=opening.withhold_house_code)
            held.callback(bot.close)
            # A cancelled match must not leave its bot thinking.
            context.add_callback(bot.interrupt)
            yield RelayResponse(ready=bot.start(opening.start))
            for request in request_iterator:
                if not request.HasField("batch"):
                    break
                yield RelayResponse(reply=put_to(bot, ask_of(request.batch)).packed())
        yield RelayResponse(closed=relay_pb2.Closed(log=bot.log.text()))

    @contextmanager
    def _serving(self, match: str, context: grpc.ServicerContext) -> Iterator[ExitStack]:
        if self.hosting.refusal:
            context.abort(grpc.StatusCode.FAILED_PRECONDITION, self.hosting.refusal)
        try:
            with ExitStack() as held:
                yield held
        except (SandboxFailure, OSError) as error:
            with about_match(match):
                logger.warning("could not host a bot: %s", error)
            # An OSError can name our paths, and this reason becomes public.
            reason = str(error) if isinstance(error, SandboxFailure) else "its disk failed"
            context.abort(grpc.StatusCode.FAILED_PRECONDITION, reason)

    def _code(
        self, digest: str, wanted: WantedT, requests: Requests, held: ExitStack
    ) -> Generator[WantedT, None, Path]:
        """Returns its folder, having asked for it if it is not here."""
        if (code := self._cache.borrow(digest)) is None:
            yield wanted
            code = self._cache.add_and_borrow(digest, _chunks(requests))
        held.callback(self._cache.release, digest)
        return code


def _chunks(requests: Requests) -> Iterator[bytes]:
    for request in requests:
        yield request.code_chunk.data
        if request.code_chunk.last:
            return
    raise SandboxFailure("the worker did not send all of the code")


def serve(settings: Settings) -> None:
    secret = settings.strong_secret("runner_secret")
    if settings.trust_bots and not is_loopback(split_address(settings.listen)[0]):
        raise BadInput(f"{PREFIX}TRUST_BOTS is only for a Runner that listens on loopback")
    harmless = settings.without_secrets()
    with closing(Host(harmless, Runtime(harmless))) as host:
        runner = RunnerService(host)
        if runner.hosting.refusal:
            logger.info("submissions are refused: %s", runner.hosting.refusal)
        for program, why in runner.hosting.broken_programs.items():
            logger.warning("bots cannot use %s: %s", program, why)
        server = internal_server(secret)
        add_EngineServiceServicer_to_server(runner, server)
        add_RelayServiceServicer_to_server(runner, server)
        serve_until_stopped(settings, server, engine_pb2.DESCRIPTOR, relay_pb2.DESCRIPTOR)
