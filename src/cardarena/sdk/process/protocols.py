"""The two ways of talking to a bot's process. Nothing that it writes is trusted."""

import hashlib
import json
import reprlib
from typing import Any, Protocol

from google.protobuf.message import DecodeError
from google.protobuf.proto import parse_length_prefixed, serialize_length_prefixed

from cardarena.kit.views import as_json
from cardarena.match.absent import game_to_read
from cardarena.match.answering import table_name
from cardarena.match.remarks import short_note
from cardarena.match.spec import fault, seconds
from cardarena.sdk.process.bot_process import BotFault, BotProcess
from cardarena.text import one_line
from cardarena.v1.play_pb2 import Answer, Batch, FaultKind, MatchStart
from cardarena.v1.relay_pb2 import Open, Ready, RelayRequest, RelayResponse


class BotProtocol(Protocol):
    loads_in_first_batch: bool
    """Whether the start-up allowance falls on the first batch, for want of a greeting."""

    def greet(self, limit_seconds: float) -> Ready: ...

    def start(self, start: MatchStart) -> None: ...

    def ask(self, batch: Batch, limit_seconds: float) -> list[Answer]: ...

    def about_silence(self) -> str:
        """What to add to the reason when the clock has run out, if the cause shows."""


class Protobufs:
    """With `child.py`. To protobuf, which frames the messages, this is the stream."""

    loads_in_first_batch = False

    def __init__(self, process: BotProcess) -> None:
        self._process = process
        self._stream: Any = self

    def greet(self, limit_seconds: float) -> Ready:
        ready = self._receive(limit_seconds).ready
        if ready.HasField("fault"):
            ready.fault.CopyFrom(fault(FaultKind.FAULT_KIND_CRASH, ready.fault.reason))
        return ready

    def start(self, start: MatchStart) -> None:
        serialize_length_prefixed(RelayRequest(open=Open(start=start)), self._stream)

    def ask(self, batch: Batch, limit_seconds: float) -> list[Answer]:
        serialize_length_prefixed(RelayRequest(batch=batch), self._stream)
        return list(self._receive(limit_seconds).reply.answers)

    def about_silence(self) -> str:
        return ""

    def write(self, data: bytes) -> int:
        self._process.send(data)
        return len(data)

    def read(self, size: int) -> bytes:
        process, unread = self._process, self._process.unread
        if len(unread) < size:
            process.wait_for(lambda: len(unread) >= size, self._deadline - process.now())
        data = bytes(unread[:size])
        del unread[:size]
        return data

    def _receive(self, limit_seconds: float) -> RelayResponse:
        self._deadline = self._process.now() + limit_seconds
        try:
            return parse_length_prefixed(RelayResponse, self._stream) or RelayResponse()
        except (DecodeError, ValueError):
            reason = "it wrote to the pipe that carries its answers"
            raise BotFault(FaultKind.FAULT_KIND_CRASH, reason) from None


class JsonLines:
    """A line in for each turn, and a line out. Any other line it prints goes to its log."""

    loads_in_first_batch = True

    def __init__(self, process: BotProcess, ready: Ready) -> None:
        self._process = process
        self._ready = ready
        self._has_written = self._has_answered = False

    def greet(self, limit_seconds: float) -> Ready:
        return self._ready

    def start(self, start: MatchStart) -> None:
        game = game_to_read(start)
        self._game = {"name": game.name, "seats": game.seats, "options": game.options}
        self._parse_view = game.read_view
        self._seed = start.seed
        self._last_turns: dict[str, tuple[int, int]] = {}
        self._unanswered: set[str] = set()

    def ask(self, batch: Batch, limit_seconds: float) -> list[Answer]:
        # What came since the last batch repeats an old answer, and must not pass for a new one.
        self._answers: list[Answer] = []
        self._most_answers = 2 * len(self._last_turns) + 2 * len(batch.turns)
        self._process.read()
        self._take_lines()
        time_left = seconds(batch.time_left) if batch.HasField("time_left") else None
        for turn in batch.turns:
            table = table_name(batch.match, turn.table)
            self._last_turns[table] = turn.table, turn.number
            self._unanswered.add(table)
            line = {
                "table": table,
                "seat": turn.seat,
                "view": as_json(self._parse_view(turn.view)),
                "legal": turn.legal[:],
                "amounts": {a.action: {"least": a.least, "most": a.most} for a in turn.amounts},
                "events": [as_json(event) for event in turn.events],
                "seed": _seed_of(self._seed, turn.table, turn.number),
                "time_left": time_left,
                "game": self._game,
            }
            self._process.send(json.dumps(line, separators=(",", ":")).encode() + b"\n")
        self._process.wait_for(self._take_lines, limit_seconds)
        return self._answers

    def about_silence(self) -> str:
        if self._process.unread:
            return "; it left a line unfinished: end each answer with a newline, and flush"
        if not self._has_written:
            return "; it wrote nothing: flush standard output after each answer"
        if not self._has_answered:
            return '; none of its lines was an answer, such as {"table": "local/0", "action": "9H"}'
        return ""

    def _take_lines(self) -> bool:
        """Use up the whole lines that have come, and say whether every turn is answered."""
        unread = self._process.unread
        end = unread.rfind(b"\n") + 1
        lines = bytes(unread[:end]).splitlines(keepends=True)
        del unread[:end]
        for line in lines:
            self._has_written = True
            if self._take_answer(line):
                self._has_answered = True
            else:
                self._process.log(line)
        return not self._unanswered

    def _take_answer(self, line: bytes) -> bool:
        try:
            said = json.loads(line)
        except (ValueError, RecursionError):
            return False
        if not isinstance(said, dict) or not ("action" in said or "error" in said):
            return False
        name = said.get("table")
        if not isinstance(name, str) or name not in self._last_turns:
            return False
        table, number = self._last_turns[name]
        answer = Answer(table=table, number=number)
        action = said.get("action")
        if action is None and "error" in said:
            error = said["error"]
            answer.error = one_line(error if isinstance(error, str) else reprlib.repr(error))
            answer.abandon = said.get("abandon") is True
        elif isinstance(action, str):
            answer.action = one_line(action, 60)
        else:
            answer.action = one_line(f"{reprlib.repr(action)}, which is not text", 60)
        if isinstance(note := said.get("note"), str):
            answer.note = short_note(note)
        if name in self._unanswered or len(self._answers) < self._most_answers:
            self._answers.append(answer)
        self._unanswered.discard(name)
        return True


def _seed_of(*numbers: int) -> int:
    """Under 2³¹, so that every language's usual whole number holds it."""
    return int.from_bytes(hashlib.blake2s(repr(numbers).encode(), digest_size=4).digest()) >> 1
