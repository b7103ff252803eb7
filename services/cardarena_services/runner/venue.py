"""Where a Runner's referees find owners' bots: on their own pipes."""

from dataclasses import dataclass
from typing import ClassVar

from cardarena.match.player import Player
from cardarena.v1.engine_pb2 import Entrant
from cardarena_services.refereeing.legs import Call
from cardarena_services.runner.host import Host
from cardarena_services.runner.hosted_bot import HostedBot
from cardarena_services.runner.runtime import Runtime
from cardarena_services.runtime.settings import Settings


@dataclass
class Sandboxes:
    settings: Settings
    runtime: Runtime
    confined: bool
    quick_seconds: ClassVar = 0.0005

    def open(self) -> None:
        self._host = Host(self.settings, self.runtime, confined=self.confined)
        if self.confined:
            self._host.warm_parent()

    def player(self, entrant: Entrant, call: Call) -> Player:
        code = call.folders[entrant.code_digest]
        return HostedBot(self._host, code, withhold_house_code=entrant.withhold_house_code)
