"""The referee and the bots as seen from across the network, for workers, the Engine and Web."""

from collections.abc import Iterator
from contextlib import contextmanager

import grpc

from cardarena.errors import CardarenaError


class OurFault(CardarenaError):
    """The arena failed, not a bot. The match is void, and is played again."""


class BotAbsent(CardarenaError):
    """A connected bot was busy or away when its match began. The match waits a little for it."""


class CalledOff(CardarenaError):
    """The match was ended on purpose. It is nobody's fault, and is not played again."""


class BotLeaving(BotAbsent, CalledOff):
    """A connected bot wants no more matches, so there is no use in waiting for it."""


@contextmanager
def relying_on(service: str) -> Iterator[None]:
    try:
        yield
    except grpc.RpcError as error:
        if error.code() == grpc.StatusCode.FAILED_PRECONDITION:
            raise OurFault(f"the {service} cannot play it: {error.details()}") from error
        raise OurFault(f"the {service} was lost ({error.code().name.lower()})") from error
