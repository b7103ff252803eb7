"""Reaches an arena's public API, submits to it, and puts its failures into words."""

import re
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import grpc
from grpc import StatusCode

from cardarena.errors import BadInput, CardarenaError, unknown
from cardarena.files import read_text
from cardarena.sdk.arena.credentials import token_for
from cardarena.streams import CHANNEL_OPTIONS, NO_PROXY_OPTION, bearer
from cardarena.text import one_line
from cardarena.v1 import arena_pb2 as api
from cardarena.v1.arena_pb2_grpc import ArenaServiceStub
from cardarena.v1.runtime_pb2 import Runtime

_Answer = TypeVar("_Answer")
CALL_SECONDS = 20.0
_QUICKEST_POLL_SECONDS, _SLOWEST_POLL_SECONDS = 0.25, 5.0

_ADDRESS = re.compile(
    r"(?:(?P<scheme>[a-z]+)://)?(?P<host>[\w.-]+|\[[\da-f:]+\])(?::(?P<port>\d+))?"
)
_USERS_MISTAKES = (StatusCode.INVALID_ARGUMENT, StatusCode.NOT_FOUND, StatusCode.ALREADY_EXISTS)
_ARENAS_OWN_WORDS = ("the arena", "this gateway")
"""How the arena begins when it is there but cannot serve, unlike gRPC when nothing is."""
_NO_ANSWER = (StatusCode.UNAVAILABLE, StatusCode.DEADLINE_EXCEEDED)
_CHUNK_BYTES = 256 * 1024
_LONGEST_TRIAL_SECONDS = 15 * 60
_PATIENCE_SECONDS = 15.0


class NoArena(CardarenaError):
    """Nothing answers at the address."""


def poll_pause(began: float) -> float:
    """Seconds until asking again. It grows, or a class that waits would swamp a busy arena."""
    waited = time.monotonic() - began
    return min(max(waited / 10, _QUICKEST_POLL_SECONDS), _SLOWEST_POLL_SECONDS)


@dataclass(frozen=True)
class SignedIn:
    stub: ArenaServiceStub
    metadata: tuple[tuple[str, str], ...]
    """Carries the owner's token. Give it to each call."""

    def ask(self, call: Callable[..., _Answer], request: object) -> _Answer:
        return call(request, timeout=CALL_SECONDS, metadata=self.metadata)

    def bots(self) -> api.ListBotsResponse:
        return self.ask(self.stub.ListBots, api.ListBotsRequest())


@dataclass(frozen=True)
class Server:
    address: str
    """HOST:PORT."""
    tls: bool = False
    authority: Path | None = None
    """A private CA's certificate, to trust in place of the usual ones."""

    @classmethod
    def parse(cls, text: str, authority: Path | None = None) -> "Server":
        """HOST:PORT in the clear, or tls://HOST:PORT. A private CA implies TLS."""
        found = _ADDRESS.fullmatch(text.strip().lower().removesuffix("/"))
        tls = authority is not None or bool(found and found["scheme"] in ("tls", "https"))
        port = int(found["port"] or (443 if tls else 0)) if found else 0
        if not found or not 0 < port < 65536 or found["scheme"] not in (None, "tls", "https"):
            raise BadInput(f"the server must be HOST:PORT or tls://HOST:PORT, not {text!r}")
        return cls(f"{found['host']}:{port}", tls, authority)

    def open_channel(self, *, hurried: bool = False) -> grpc.Channel:
        options = [*CHANNEL_OPTIONS, ("grpc.use_local_subchannel_pool", 1)]
        if hurried:
            # Despite its name, this is how long an attempt to connect may take.
            options.append(("grpc.min_reconnect_backoff_ms", 3000))
        if self.address.startswith(("127.", "localhost:", "[::1]")):
            options.append(NO_PROXY_OPTION)
        target = f"dns:///{self.address}"
        if not self.tls:
            return grpc.insecure_channel(target, options)
        roots = read_text(self.authority, 1024 * 1024).encode() if self.authority else None
        return grpc.secure_channel(target, grpc.ssl_channel_credentials(roots), options)

    @contextmanager
    def arena(self) -> Iterator[ArenaServiceStub]:
        """Within the block, a failed call raises CardarenaError."""
        with self.open_channel() as channel:
            try:
                yield ArenaServiceStub(channel)
            except grpc.RpcError as error:
                raise self.explain(error) from None

    @contextmanager
    def signed_in(self) -> Iterator[SignedIn]:
        metadata = bearer(token_for(self.address))
        with self.arena() as stub:
            yield SignedIn(stub, metadata)

    def explain(self, error: grpc.RpcError) -> CardarenaError:
        code, details = error.code(), one_line(error.details() or "")
        if code in _NO_ANSWER and re.search("certificate|handshake", details, re.IGNORECASE):
            advice = "if it has a private CA, give --ca FILE"
            return CardarenaError(f"cannot make a trusted connection to {self.address}: {advice}")
        if code in _NO_ANSWER and not details.startswith(_ARENAS_OWN_WORDS):
            advice = "is it up, and is that its gRPC port?"
            return NoArena(f"cannot reach an arena at {self.address}: {advice}")
        if code == StatusCode.UNIMPLEMENTED:
            why = f"{self.address} does not offer this part of cardarena.v1"
            return CardarenaError(f"protocol mismatch: {why}")
        if code in _USERS_MISTAKES:
            return BadInput(details)
        return CardarenaError(details or code.name)

    def runtime(self) -> Runtime:
        with self.arena() as arena:
            return arena.GetRuntime(api.GetRuntimeRequest(), **self._as_visitor()).runtime

    def ladders(self) -> Sequence[api.Ladder]:
        with self.arena() as arena:
            return arena.ListLadders(api.ListLaddersRequest(), **self._as_visitor()).ladders

    def _as_visitor(self) -> dict[str, Any]:
        """With a token if there is one, as an arena that is kept to its members asks for it."""
        with suppress(BadInput):
            return {"timeout": CALL_SECONDS, "metadata": bearer(token_for(self.address))}
        return {"timeout": CALL_SECONDS}

    def ladder(self, name: str) -> api.Ladder:
        by_name = {ladder.name: ladder for ladder in self.ladders()}
        if name.lower() not in by_name:
            raise unknown("game or ladder", name, by_name)
        return by_name[name.lower()]


def send(arena: SignedIn, ladder: str, name: str, archive: bytes) -> api.SubmitResponse:
    def requests() -> Iterator[api.SubmitRequest]:
        yield api.SubmitRequest(ladder=ladder, bot=name)
        for at in range(0, len(archive), _CHUNK_BYTES):
            yield api.SubmitRequest(chunk=archive[at : at + _CHUNK_BYTES])

    return arena.stub.Submit(requests(), metadata=arena.metadata)


def await_trial(arena: SignedIn, sent: api.SubmitResponse) -> api.BotVersion:
    """The version, once it is no longer on trial."""
    began = hosted_at = time.monotonic()
    while True:
        listed = arena.bots()
        bot = next(bot for bot in listed.bots if (bot.ladder, bot.name) == (sent.ladder, sent.bot))
        version = next(version for version in bot.versions if version.number == sent.version)
        if version.status != "trial":
            return version
        if not listed.hosting_refusal:
            hosted_at = time.monotonic()
        if time.monotonic() > min(hosted_at + _PATIENCE_SECONDS, began + _LONGEST_TRIAL_SECONDS):
            why = listed.hosting_refusal or f"it has waited {_LONGEST_TRIAL_SECONDS // 60} minutes"
            raise CardarenaError(
                f"the arena has your bot, but has not tried it yet: {why}. "
                "`cardarena status` will show the verdict"
            )
        time.sleep(poll_pause(began))
