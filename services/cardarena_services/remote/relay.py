"""One stream of the relay contract, to a Gateway or a Runner."""

from contextlib import suppress

from cardarena.streams import Duplex
from cardarena.v1.play_pb2 import MatchEnd
from cardarena.v1.relay_pb2 import RelayRequest, RelayResponse
from cardarena.v1.relay_pb2_grpc import RelayServiceStub
from cardarena_services.remote import OurFault, relying_on
from cardarena_services.runtime.peers import channel_to


class Relay:
    def __init__(self, service: str, address: str, secret: str) -> None:
        self.address = address
        self._service = service
        stub = RelayServiceStub(channel_to(address))
        self._stream = Duplex[RelayRequest, RelayResponse](stub.Relay, secret)
        self._awaiting = False

    def send(self, request: RelayRequest) -> None:
        self._awaiting = True
        self._stream.send(request)

    def ask(self, request: RelayRequest) -> RelayResponse:
        self.send(request)
        return self.receive()

    def receive(self) -> RelayResponse:
        with relying_on(self._service):
            response = self._stream.receive()
        self._awaiting = False
        if response is None:
            raise OurFault(f"the {self._service} ended the match early")
        return response

    def finish(self, end: MatchEnd) -> str:
        """Close the stream, and give the bot's log if there is one. Never raises."""
        log = ""
        with suppress(OurFault):
            # A bot that is still thinking is not waited for.
            log = "" if self._awaiting else self.ask(RelayRequest(match_end=end)).closed.log
        self.close()
        return log

    def close(self) -> None:
        self._stream.close()
