"""The Player for an owner's bot that runs elsewhere: on a Runner, or connected."""

from collections.abc import Iterable
from typing import Protocol

from cardarena.match.batches import Ask, Reply, reply_of
from cardarena.match.player import Player
from cardarena.sdk.process.log_tail import LogTail
from cardarena.v1.engine_pb2 import CodeChunk, Entrant
from cardarena.v1.play_pb2 import MatchEnd, MatchStart
from cardarena.v1.relay_pb2 import Open, Ready, RelayRequest
from cardarena_services.remote.connected import ConnectedPlayer
from cardarena_services.remote.relay import Relay
from cardarena_services.runtime.settings import Settings


class Directory(Protocol):
    """The database, or a worker that reads it."""

    def code_of(self, digest: str) -> Iterable[CodeChunk]: ...

    def gateway_of(self, version_id: int) -> str:
        """Empty if that version is not connected."""


def relayed_player(settings: Settings, entrant: Entrant, directory: Directory) -> Player:
    if entrant.code_digest:
        return HostedPlayer(settings, entrant, directory)
    return ConnectedPlayer(settings, entrant.version_id, directory.gateway_of)


class HostedPlayer:
    """Each `start` gets a fresh process. A Runner that lacks its code is sent it."""

    house = False

    def __init__(self, settings: Settings, entrant: Entrant, directory: Directory) -> None:
        self._settings, self._entrant, self._directory = settings, entrant, directory
        self._relay: Relay | None = None
        self.log = LogTail(settings.bot_log_kb * 1024)

    def start(self, start: MatchStart) -> Ready:
        settings, entrant = self._settings, self._entrant
        relay = self._relay = Relay("Runner", settings.runner_address, settings.runner_secret)
        opening = Open(version_id=entrant.version_id, start=start, code_digest=entrant.code_digest)
        opening.withhold_house_code = entrant.withhold_house_code
        response = relay.ask(RelayRequest(open=opening))
        if response.HasField("code_wanted"):
            for chunk in self._directory.code_of(entrant.code_digest):
                relay.send(RelayRequest(code_chunk=chunk))
            response = relay.receive()
        return response.ready

    def send(self, ask: Ask) -> None:
        assert self._relay is not None
        self._relay.send(RelayRequest(batch=ask.packed()))

    def receive(self) -> Reply:
        assert self._relay is not None
        return reply_of(self._relay.receive().reply)

    def finish(self, end: MatchEnd) -> None:
        relay, self._relay = self._relay, None
        if relay is not None:
            self.log.add(relay.finish(end).encode())

    def interrupt(self) -> None:
        if relay := self._relay:
            relay.close()

    def close(self) -> None:
        self.interrupt()
