"""A connected bot's part in one match: gathers its answers and times them."""

import asyncio
from collections.abc import Callable

from cardarena.errors import BadInput
from cardarena.match.spec import duration, seconds, timeout_fault
from cardarena.v1.arena_pb2 import Answers, PlayResponse
from cardarena.v1.engine_pb2 import Reply
from cardarena.v1.play_pb2 import Batch
from cardarena.v1.relay_pb2 import Absent, Open, RelayResponse

_LONGEST_TEXT = 400


class ConnectedEntrant:
    def __init__(
        self, opening: Open, send: Callable[[PlayResponse], None], latency_seconds: float
    ) -> None:
        self.start = opening.start
        self.resumed = opening.resumed
        self._send = send
        self._latency_seconds = latency_seconds
        self._startup_seconds = 0.0 if opening.resumed else seconds(opening.start.clock.startup)
        self._last_asked: dict[int, int] = {}
        self._unanswered: set[int] = set()
        self._reply = Reply()
        self._settled = asyncio.Event()
        self._dropped = False

    async def ask(self, batch: Batch) -> RelayResponse:
        self._unanswered = {turn.table for turn in batch.turns}
        self._last_asked.update((turn.table, turn.number) for turn in batch.turns)
        excused = self._latency_seconds + self._startup_seconds
        self._startup_seconds = 0.0
        allowed = seconds(batch.time_left)
        loop = asyncio.get_running_loop()
        began = loop.time()
        if not self._dropped:
            self._settled.clear()
            self._send(PlayResponse(batch=batch))
            timed = batch.HasField("time_left")
            alarm = loop.call_later(allowed + excused, self._settled.set) if timed else None
            try:
                await self._settled.wait()
            finally:
                if alarm:
                    alarm.cancel()
        spent = loop.time() - began
        reply, self._reply = self._reply, Reply()
        reply.spent.CopyFrom(duration(spent))
        reply.excused.CopyFrom(duration(min(spent, excused)))
        if self._unanswered and self._dropped:
            return RelayResponse(absent=Absent(reason="its stream dropped", partial=reply))
        if self._unanswered:
            reply.fault.CopyFrom(timeout_fault(allowed, len(batch.turns)))
        return RelayResponse(reply=reply)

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
                answer.DiscardUnknownFields()
            self._reply.answers.append(answer)
        if not self._unanswered:
            self._settled.set()

    def drop(self) -> None:
        self._dropped = True
        self._settled.set()
