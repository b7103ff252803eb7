"""The referee in an Engine."""

from collections.abc import Sequence
from typing import Self

from cardarena.streams import Duplex
from cardarena.v1.engine_pb2 import RefereeRequest, RefereeResponse, Replies, Reply, Setup, Step
from cardarena.v1.engine_pb2_grpc import EngineServiceStub
from cardarena_services.remote import OurFault, relying_on
from cardarena_services.runtime.channels import channel_to
from cardarena_services.runtime.settings import Settings


class RemoteReferee:
    def __init__(self, settings: Settings, setup: Setup) -> None:
        engine = EngineServiceStub(channel_to(settings.engine_address))
        self._stream = Duplex[RefereeRequest, RefereeResponse](engine.Referee, settings.secret)
        self._opening: RefereeRequest | None = RefereeRequest(setup=setup)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.interrupt()

    def interrupt(self) -> None:
        self._stream.close()

    def step(self, replies: Sequence[Reply] = (), wave: int | None = None) -> Step:
        request = self._opening or RefereeRequest(replies=Replies(replies=replies, wave=wave))
        self._opening = None
        with relying_on("Engine"):
            response = self._stream.ask(request)
        if response is None:
            raise OurFault("the Engine ended the match early")
        return response.step
