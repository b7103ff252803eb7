"""What every gRPC channel and two-way stream here has in common."""

import threading
from collections.abc import Callable, Iterator
from queue import SimpleQueue
from typing import Any, Generic, TypeVar

RequestT = TypeVar("RequestT")
ResponseT = TypeVar("ResponseT")

MAX_MESSAGE_BYTES = 16 * 1024 * 1024

KEEPALIVE_OPTIONS: tuple[tuple[str, int], ...] = (
    # A dead peer is noticed within ten seconds, before a bot's clock can run out.
    ("grpc.keepalive_time_ms", 4000),
    ("grpc.keepalive_timeout_ms", 5000),
    ("grpc.http2.ping_timeout_ms", 5000),
    ("grpc.http2.max_pings_without_data", 0),
)

CHANNEL_OPTIONS: tuple[tuple[str, int], ...] = (
    *KEEPALIVE_OPTIONS,
    ("grpc.max_receive_message_length", MAX_MESSAGE_BYTES),
    ("grpc.initial_reconnect_backoff_ms", 200),
    ("grpc.max_reconnect_backoff_ms", 2000),
)

NO_PROXY_OPTION = ("grpc.enable_http_proxy", 0)
"""Otherwise `http_proxy` captures even loopback."""


def bearer(token: str) -> tuple[tuple[str, str], ...]:
    return (("authorization", f"Bearer {token}"),)


class Duplex(Generic[RequestT, ResponseT]):
    """A blocking two-way stream. Any thread may send; one may iterate."""

    def __init__(self, method: Callable[..., Any], token: str, **options: Any) -> None:
        self._requests: SimpleQueue[RequestT | None] = SimpleQueue()
        self._closed = threading.Event()
        self._call = method(iter(self._requests.get, None), metadata=bearer(token), **options)

    def __iter__(self) -> Iterator[ResponseT]:
        """Ends when the server does so with OK, and otherwise raises grpc.RpcError."""
        responses: Iterator[ResponseT] = self._call
        return responses

    def send(self, request: RequestT) -> None:
        self._requests.put(request)

    def keep_sending(self, request: RequestT, period_seconds: float) -> None:
        """Now and then each period, until the stream is closed."""

        def repeat() -> None:
            self.send(request)
            while not self._closed.wait(period_seconds):
                self.send(request)

        threading.Thread(target=repeat, daemon=True).start()

    def ask(self, request: RequestT) -> ResponseT | None:
        """Send, and give the next response, or None if the server has finished."""
        self.send(request)
        return self.receive()

    def receive(self) -> ResponseT | None:
        return next(iter(self), None)

    def close(self) -> None:
        self._closed.set()
        self._requests.put(None)
        self._call.cancel()
