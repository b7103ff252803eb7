"""Tells the time that a bot took from time that the Gateway or the network lost."""

import asyncio
import time

_TICK_SECONDS = 0.1
HEARTBEAT_SECONDS = 2.0
_LONGEST_SILENCE_SECONDS = 2.5 * HEARTBEAT_SECONDS


class AwakeClock:
    """Stands still while the event loop does, as no answer could be read then."""

    def __init__(self) -> None:
        self._seconds = 0.0
        self._read_at = time.monotonic()

    def now(self) -> float:
        last, self._read_at = self._read_at, time.monotonic()
        self._seconds += min(self._read_at - last, 2 * _TICK_SECONDS)
        return self._seconds

    async def run(self) -> None:
        while True:
            await asyncio.sleep(_TICK_SECONDS)
            self.now()


class Pulse:
    """When a bot was last heard. Until it sends a heartbeat, its silence means nothing."""

    def __init__(self, clock: AwakeClock) -> None:
        self.clock = clock
        self._heard_at: float | None = None

    def hear(self, *, heartbeat: bool) -> None:
        if heartbeat or self._heard_at is not None:
            self._heard_at = self.clock.now()

    @property
    def silent_seconds(self) -> float:
        return 0.0 if self._heard_at is None else self.clock.now() - self._heard_at

    @property
    def stopped(self) -> bool:
        return self.silent_seconds > _LONGEST_SILENCE_SECONDS
