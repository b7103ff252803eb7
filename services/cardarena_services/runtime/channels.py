"""One gRPC channel for each of the other services."""

import time
from ipaddress import ip_address

import grpc

from cardarena.streams import CHANNEL_OPTIONS, NO_PROXY_OPTION
from cardarena_services.runtime.settings import split_address

_RESOLVER = "dns:///"
_OPTIONS = [
    *CHANNEL_OPTIONS,
    NO_PROXY_OPTION,
    ("grpc.lb_policy_name", "round_robin"),
    ("grpc.dns_min_time_between_resolutions_ms", 2000),
]
_PATIENCE_SECONDS = 2.0


class _Watched:
    def __init__(self, address: str) -> None:
        self.channel = grpc.insecure_channel(_RESOLVER + address, _OPTIONS)
        self._failing_since: float | None = None
        try:
            ip_address(split_address(address)[0])
        except ValueError:
            self.channel.subscribe(self.note)

    def note(self, state: grpc.ChannelConnectivity) -> None:
        failing = state == grpc.ChannelConnectivity.TRANSIENT_FAILURE
        self._failing_since = time.monotonic() if failing else None

    @property
    def stuck(self) -> bool:
        since = self._failing_since
        return since is not None and time.monotonic() - since > _PATIENCE_SECONDS


_channels: dict[str, _Watched] = {}


def channel_to(address: str) -> grpc.Channel:
    """Calls go in turn to each replica that the name has. Ask again for each call.

    After failed look-ups gRPC waits up to two minutes for the next, and no option shortens
    that. So a channel to a name that keeps failing is replaced.
    """
    watched = _channels.get(address)
    if watched is None or watched.stuck:
        if watched is not None:
            watched.channel.unsubscribe(watched.note)
        watched = _channels[address] = _Watched(address)
    return watched.channel
