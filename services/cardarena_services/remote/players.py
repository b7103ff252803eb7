"""The Player for an owner's bot that runs elsewhere."""

from collections.abc import Iterable
from typing import Protocol

from cardarena.v1.engine_pb2 import CodeChunk, Entrant
from cardarena_services.remote.connected import ConnectedPlayer
from cardarena_services.remote.hosted import HostedPlayer
from cardarena_services.runtime.settings import Settings


class Directory(Protocol):
    """The database, or a worker that reads it."""

    def code_of(self, digest: str) -> Iterable[CodeChunk]: ...

    def gateway_of(self, version_id: int) -> str:
        """Empty if that version is not connected."""


def relayed_player(
    settings: Settings, entrant: Entrant, directory: Directory
) -> HostedPlayer | ConnectedPlayer:
    if entrant.code_digest:
        return HostedPlayer(settings, entrant, directory.code_of)
    return ConnectedPlayer(settings, entrant.version_id, directory.gateway_of)
