"""The referee and the bots as seen from across the network, for workers and for Web."""

from collections.abc import Iterator
from contextlib import contextmanager

import grpc

from cardarena.errors import CardarenaError


class OurFault(CardarenaError):
    """The arena failed, not a bot. The match is void, and is played again."""


class BotAbsent(CardarenaError):
    """A connected bot left before its match began. The match is void, and not played again."""


@contextmanager
def relying_on(service: str) -> Iterator[None]:
    try:
        yield
    except grpc.RpcError as error:
        raise OurFault(f"the {service} was lost ({error.code().name.lower()})") from error
