"""The relay contract for hosted bots."""

import logging
from collections.abc import Generator, Iterator
from contextlib import closing
from pathlib import Path

import grpc

from cardarena.errors import BadInput
from cardarena.v1 import relay_pb2
from cardarena.v1.relay_pb2 import (
    Closed,
    CodeWanted,
    GetHostingRequest,
    GetHostingResponse,
    Open,
    RelayRequest,
    RelayResponse,
)
from cardarena.v1.relay_pb2_grpc import RelayServiceServicer, add_RelayServiceServicer_to_server
from cardarena_services.runner.code_cache import CodeCache
from cardarena_services.runner.hosted_bot import HostedBot
from cardarena_services.runner.process import SandboxFailure
from cardarena_services.runner.runtime import Runtime
from cardarena_services.runner.self_test import broken_programs, why_no_sandbox
from cardarena_services.runner.workspace import Workspace
from cardarena_services.runtime.logs import about_match
from cardarena_services.runtime.serving import serve_until_stopped
from cardarena_services.runtime.settings import MB, PREFIX, Settings, is_loopback, split_address

logger = logging.getLogger(__name__)

Requests = Iterator[RelayRequest]


class HostedRelay(RelayServiceServicer):
    def __init__(self, settings: Settings, workspace: Workspace) -> None:
        self._settings, self._workspace = settings, workspace
        self._runtime = Runtime(settings)
        self._cache = CodeCache(workspace, settings.code_cache_mb * MB)
        why_not = why_no_sandbox(settings, workspace, self._runtime)
        self.hosting = (
            GetHostingResponse(unconfined=why_not)
            if settings.trust_bots
            else GetHostingResponse(refusal=why_not)
        )
        if not self.hosting.refusal:
            broken = broken_programs(settings, workspace, self._runtime, confined=not why_not)
            self._runtime.broken = broken
            self.hosting.broken_programs.update(broken)

    def GetHosting(
        self, request: GetHostingRequest, context: grpc.ServicerContext
    ) -> GetHostingResponse:
        answer = GetHostingResponse(runtime=self._runtime.in_full if request.with_runtime else None)
        answer.MergeFrom(self.hosting)
        return answer

    def Relay(
        self, request_iterator: Requests, context: grpc.ServicerContext
    ) -> Iterator[RelayResponse]:
        if self.hosting.refusal:
            context.abort(grpc.StatusCode.FAILED_PRECONDITION, self.hosting.refusal)
        opening = next(request_iterator, RelayRequest()).open
        if not (opening.code_digest and opening.start.HasField("clock")):
            context.abort(grpc.StatusCode.INVALID_ARGUMENT, "open with a code digest and a clock")
        try:
            code = self._cache.borrow(opening.code_digest)
            if code is None:
                yield RelayResponse(code_wanted=CodeWanted())
                code = self._cache.add_and_borrow(opening.code_digest, _chunks(request_iterator))
            try:
                log = yield from self._play(opening, code, request_iterator, context)
            finally:
                self._cache.release(opening.code_digest)
        except (SandboxFailure, OSError) as error:
            with about_match(opening.start.match):
                logger.warning("could not host version %d: %s", opening.version_id, error)
            # An OSError can name our paths, and this reason becomes public.
            reason = str(error) if isinstance(error, SandboxFailure) else "its disk failed"
            context.abort(grpc.StatusCode.FAILED_PRECONDITION, reason)
        yield RelayResponse(closed=Closed(log=log))

    def _play(
        self, opening: Open, code: Path, requests: Requests, context: grpc.ServicerContext
    ) -> Generator[RelayResponse, None, str]:
        """Returns the bot's log."""
        with about_match(opening.start.match):
            logger.info("hosting version %d", opening.version_id)
        bot = HostedBot(
            self._settings,
            self._workspace,
            self._runtime,
            code,
            confined=not self.hosting.unconfined,
            withhold_house_code=opening.withhold_house_code,
        )
        # A cancelled match must not leave its bot thinking.
        context.add_callback(bot.interrupt)
        try:
            yield RelayResponse(ready=bot.start(opening.start))
            for request in requests:
                if not request.HasField("batch"):
                    break
                yield RelayResponse(reply=bot.play(request.batch))
        finally:
            log = bot.close()
        return log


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
    with closing(Workspace()) as workspace:
        relay = HostedRelay(settings, workspace)
        if relay.hosting.refusal:
            logger.info("submissions are refused: %s", relay.hosting.refusal)
        for program, why in relay.hosting.broken_programs.items():
            logger.warning("bots cannot use %s: %s", program, why)
        serve_until_stopped(
            settings,
            secret,
            relay_pb2.DESCRIPTOR,
            lambda server: add_RelayServiceServicer_to_server(relay, server),
        )
