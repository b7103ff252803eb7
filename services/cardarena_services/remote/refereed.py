"""A match, handed whole to a referee on an Engine or a Runner."""

from collections.abc import Callable
from contextlib import closing

from cardarena.match.driver import Outcome
from cardarena.match.spec import seconds
from cardarena.streams import Duplex
from cardarena.v1.engine_pb2 import RefereeRequest, RefereeResponse, Setup, WindUp
from cardarena.v1.engine_pb2_grpc import EngineServiceStub
from cardarena_services.remote import BotAbsent, BotLeaving, OurFault, relying_on
from cardarena_services.remote.players import Directory
from cardarena_services.runtime.peers import channel_to, least_busy_runner
from cardarena_services.runtime.settings import Settings


class RefereedMatch:
    """It is played beside its hosted bots, unless a connected one takes part."""

    def __init__(self, settings: Settings, setup: Setup, directory: Directory) -> None:
        self._setup, self._directory = setup, directory
        kinds = {entrant.WhichOneof("kind") for entrant in setup.entrants}
        self._service, address, secret = "Engine", settings.engine_address, settings.secret
        if kinds - {"house"} == {"code_digest"}:
            address = least_busy_runner(settings)
            self._service, secret = "Runner", settings.runner_secret
        referee = EngineServiceStub(channel_to(address)).Referee
        self._stream = Duplex[RefereeRequest, RefereeResponse](referee, secret)
        self._stream.send(RefereeRequest(setup=setup))

    def result(self, on_progress: Callable[[], None]) -> tuple[Outcome, list[str]]:
        """With each entrant's log."""
        outcome, stream = Outcome([], []), self._stream
        with closing(stream), relying_on(self._service):
            for response in stream:
                on_progress()
                match response.WhichOneof("message"):
                    case "code_wanted":
                        for chunk in self._directory.code_of(response.code_wanted):
                            stream.send(RefereeRequest(code_chunk=chunk))
                    case "gateway_wanted":
                        gateway = self._directory.gateway_of(response.gateway_wanted)
                        stream.send(RefereeRequest(gateway=gateway))
                    case "finished":
                        outcome.tables += response.finished.results
                        outcome.voids += response.finished.voids
                    case "failure":
                        why = response.failure
                        kind = BotLeaving if why.leaving else BotAbsent if why.absent else OurFault
                        raise kind(why.reason)
                    case "summary":
                        for at, each in enumerate(response.summary.entrants):
                            outcome.turns.append(each.turns)
                            outcome.spent_seconds.append(seconds(each.spent))
                            outcome.max_tables[at] = each.max_tables
                        return outcome, [each.log for each in response.summary.entrants]
        raise OurFault(f"the {self._service} ended the match early")

    def wind_up(self) -> None:
        """From any thread: deal no more tables."""
        self._stream.send(RefereeRequest(wind_up=WindUp()))

    def interrupt(self) -> None:
        """From any thread: give the match up."""
        self._stream.close()
