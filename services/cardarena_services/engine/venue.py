"""Where the Engine's referees find owners' bots: behind a Gateway's or a Runner's relay."""

from dataclasses import dataclass
from typing import ClassVar

from cardarena.match.player import Player
from cardarena.v1.engine_pb2 import Entrant
from cardarena_services.refereeing.legs import Call
from cardarena_services.remote.players import relayed_player
from cardarena_services.runtime.settings import Settings


@dataclass(frozen=True)
class Relays:
    settings: Settings
    quick_seconds: ClassVar = 0.01

    def open(self) -> None:
        """Channels are opened as they are needed."""

    def player(self, entrant: Entrant, call: Call) -> Player:
        return relayed_player(self.settings, entrant, call)
