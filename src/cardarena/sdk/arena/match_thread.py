"""One of a connected bot's matches, played off the thread that reads the stream."""

import threading
import traceback
from collections.abc import Callable, Sequence
from functools import partial
from queue import SimpleQueue

from cardarena.match.batches import Ask, Reply, ask_of, choice_of
from cardarena.match.player import Player, put_to
from cardarena.v1.arena_pb2 import Answers, PlayRequest
from cardarena.v1.play_pb2 import Answer, Batch, FaultKind, MatchEnd, MatchStart

Send = Callable[[PlayRequest], None]


class MatchThread:
    def __init__(self, player: Player, on_answers: Callable[[Sequence[Answer]], None]) -> None:
        self.tables = 0
        self.ended: set[int] = set()
        self._player, self._on_answers = player, on_answers
        self._closed = False
        self._last_reply = Reply([])
        self._work: SimpleQueue[Callable[[], object] | None] = SimpleQueue()
        threading.Thread(target=self._run, daemon=True).start()

    def start(self, start: MatchStart) -> None:
        self.tables, self.ended = start.tables, set()
        self._work.put(partial(self._start, start))

    def answer(self, batch: Batch, send: Send) -> None:
        """The answers go to the stream that asked, and are lost with it if it has dropped."""
        self._work.put(partial(self._answer, batch, send))

    def finish(self, end: MatchEnd) -> None:
        self._work.put(partial(self._player.finish, end))

    def close(self) -> None:
        self._work.put(None)
        self._closed = True
        self._player.close()

    def _run(self) -> None:
        for task in iter(self._work.get, None):
            try:
                task()
            except Exception:
                # Closing pulls the pipes from under a bot that is still thinking.
                if not self._closed:
                    traceback.print_exc()

    def _start(self, start: MatchStart) -> None:
        self._last_reply = Reply([])
        self._player.start(start)

    def _answer(self, batch: Batch, send: Send) -> None:
        ask = ask_of(batch)
        # After a reconnection the same turns come again, and the bot is not asked twice.
        if (reply := self._last_reply.again(ask)) is None:
            reply = self._last_reply = self._ask(ask)
        if reply.choices:
            request = PlayRequest(answers=Answers(match=batch.match))
            reply.add_to(request.answers.answers)
            send(request)

    def _ask(self, ask: Ask) -> Reply:
        reply = put_to(self._player, ask)
        if reply.fault is None:
            self._on_answers(reply.whole_answers())
            return reply
        if reply.fault.kind == FaultKind.FAULT_KIND_TIMEOUT:
            return Reply([])  # The arena keeps the clock, and will say so.
        why = reply.fault.reason
        errors = (Answer(table=turn.table, number=turn.number, error=why) for turn in ask.turns)
        return Reply(list(map(choice_of, errors)))
