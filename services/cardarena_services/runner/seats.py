"""How many bots a Runner has room for, even if each uses all the memory that it may."""

import math
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from cardarena.sdk.process.jobs import core_count
from cardarena_services.runtime.settings import MB, Settings

_GROUP = Path("/sys/fs/cgroup")
_SHARE_OF_A_MACHINE = 0.75
_OWN_MB = 256
_REFEREE_MB = 64
_MATCHES_A_CORE = 2
"""One can play while the other's bots start, or its result is stored."""


@dataclass(eq=False)
class _Claim:
    seats: int
    urgent: bool
    granted: threading.Event = field(default_factory=threading.Event)


class Seats:
    """First come, first served, but one is kept for whatever an author or a person waits on."""

    def __init__(self, settings: Settings) -> None:
        spare_mb = (settings.runner_memory_mb or _memory_mb()) - settings.code_cache_mb - _OWN_MB
        self._total = spare_mb // (settings.bot_memory_mb + settings.bot_scratch_mb + _REFEREE_MB)
        self.capacity = max(1, min(_MATCHES_A_CORE * _cores(), self._total // 2))
        self.claims: list[_Claim] = []
        self._lock = threading.Lock()

    @contextmanager
    def claim(self, seats: int, *, urgent: bool) -> Iterator[threading.Event]:
        """Gives what is set once they are free. More than there are get the Runner alone."""
        with self._lock:
            self.claims.append(claim := _Claim(seats, urgent))
            self._grant()
        try:
            yield claim.granted
        finally:
            with self._lock:
                self.claims.remove(claim)
                self._grant()

    def _grant(self) -> None:
        taken = sum(each.seats for each in self.claims if each.granted.is_set())
        for each in sorted(self.claims, key=lambda claim: not claim.urgent):
            if not each.granted.is_set():
                if taken and taken + each.seats > self._total - (not each.urgent):
                    return
                each.granted.set()
                taken += each.seats


def _memory_mb() -> int:
    """A container's limit, or else most of the machine's."""
    most = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") * _SHARE_OF_A_MACHINE
    for name in ("memory.max", "memory/memory.limit_in_bytes"):
        with suppress(OSError, ValueError):
            most = min(most, int((_GROUP / name).read_text()))
    return int(most // MB)


def _cores() -> int:
    with suppress(OSError, ValueError):
        quota, period = map(int, (_GROUP / "cpu.max").read_text().split())
        return min(core_count(), math.ceil(quota / period))
    return core_count()
