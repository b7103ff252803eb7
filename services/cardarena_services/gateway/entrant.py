"""A connected bot's part in one match: gathers its answers, and times only the bot's share."""

import asyncio
import math
import time
from collections.abc import Callable
from contextlib import suppress

from cardarena.errors import BadInput
from cardarena.match.remarks import LONGEST_NOTE
from cardarena.match.spec import duration, seconds, timeout_fault
from cardarena.v1.arena_pb2 import Answers, PlayResponse
from cardarena.v1.play_pb2 import Batch
from cardarena.v1.relay_pb2 import Absent, Open, RelayResponse, Reply

_TICK_SECONDS = 0.1
HEARTBEAT_SECONDS = 2.0
_LONGEST_SILENCE_SECONDS = 2.5 * HEARTBEAT_SECONDS
_LONGEST_TEXT = 400
_LOOK_SECONDS = 0.02
Send = Callable[[PlayResponse], None]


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


class ConnectedEntrant:
    def __init__(self, opening: Open, send: Send, pulse: Pulse, latency_seconds: float) -> None:
        self.start = opening.start
        self.resumed = opening.resumed
        self._send, self._pulse = send, pulse
        self._latency_seconds = latency_seconds
        self._startup_seconds = 0.0 if opening.resumed else seconds(opening.start.clock.startup)
        self._last_asked: dict[int, int] = {}
        self._unanswered: set[int] = set()
        self._reply = Reply()
        self._settled = asyncio.Event()
        self._dropped = False
        self._silent_seconds = 0.0
        """How long before its stream was given up the bot had last been heard."""

    async def ask(self, batch: Batch) -> RelayResponse:
        numbers = {turn.table: turn.number for turn in batch.turns[:]}
        self._unanswered = set(numbers)
        self._last_asked |= numbers
        excused = self._latency_seconds + self._startup_seconds
        self._startup_seconds = 0.0
        allowed = seconds(batch.time_left)
        clock = self._pulse.clock
        began = clock.now()
        if asked := not self._dropped:
            self._settled.clear()
            self._send(PlayResponse(batch=batch))
            timed = batch.HasField("time_left")
            await self._await_answers(began + allowed + excused if timed else math.inf)
        spent = max(0.0, clock.now() - began - self._silent_seconds)
        reply, self._reply = self._reply, Reply()
        reply.spent.CopyFrom(duration(spent))
        reply.excused.CopyFrom(duration(min(spent, excused)))
        if self._unanswered and self._dropped:
            silent = duration(self._silent_seconds)
            absent = Absent(reason="its stream dropped", partial=reply, silent=silent, asked=asked)
            return RelayResponse(absent=absent)
        if self._unanswered:
            reply.fault.CopyFrom(timeout_fault(allowed, len(batch.turns)))
        return RelayResponse(reply=reply)

    async def _await_answers(self, deadline: float) -> None:
        """A bot is out of time only once it is known to have been there past the deadline."""
        pulse = self._pulse
        while not self._settled.is_set() and pulse.clock.now() - pulse.silent_seconds < deadline:
            left = max(deadline - pulse.clock.now(), _LOOK_SECONDS)
            with suppress(TimeoutError):
                async with asyncio.timeout(left if left < math.inf else None):
                    await self._settled.wait()

    def hear(self, answers: Answers) -> None:
        """Repeated answers are passed on too, for the referee to judge."""
        for answer in answers.answers:
            last = self._last_asked.get(answer.table)
            if last is None and self.resumed:
                continue
            if last is None or not 1 <= answer.number <= last:
                raise BadInput(
                    f"table {answer.table} has had no turn {answer.number}: "
                    "answer with the turn's own table and number"
                )
            if answer.number == last and answer.table in self._unanswered:
                self._unanswered.remove(answer.table)
            elif len(self._reply.answers) > 2 * self.start.tables:
                continue
            if answer.ByteSize() > _LONGEST_TEXT:
                choice = answer.WhichOneof("choice") or "action"
                setattr(answer, choice, getattr(answer, choice)[:_LONGEST_TEXT])
                answer.note = answer.note[: LONGEST_NOTE + 1]
                answer.DiscardUnknownFields()
            self._reply.answers.append(answer)
        if not self._unanswered:
            self._settled.set()

    def drop(self) -> None:
        if not self._dropped and self._pulse.stopped:
            self._silent_seconds = self._pulse.silent_seconds
        self._dropped = True
        self._settled.set()
