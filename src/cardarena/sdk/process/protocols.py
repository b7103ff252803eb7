# Compiled with mypyc.
"""The two ways of talking to a bot's process. Nothing that it writes is trusted."""

import hashlib
import json
import reprlib
from typing import Any, Final

from google.protobuf.message import DecodeError

from cardarena.kit.views import as_json
from cardarena.match.absent import game_to_read
from cardarena.match.answering import table_name
from cardarena.match.batches import UNTIMED, Ask, Choice, Question, choice_of
from cardarena.match.remarks import short_note
from cardarena.match.spec import fault
from cardarena.sdk.process.bot_process import MAX_UNREAD_BYTES, BotProcess
from cardarena.sdk.process.frames import LENGTH_BYTES, batch_frame, length_at, start_frame
from cardarena.sdk.process.starting import BotFault
from cardarena.text import one_line
from cardarena.v1.play_pb2 import Answer, FaultKind, MatchStart
from cardarena.v1.relay_pb2 import Ready, RelayResponse

_to_json: Final = json.JSONEncoder(separators=(",", ":")).encode


class Frames:
    """With `child.py`."""

    def __init__(self, process: BotProcess) -> None:
        self.process = process
        self._turns: list[Question] = []
        self._lines = self._rest = b""

    def greet(self, limit_seconds: float) -> Ready:
        self.process.wait_for(self._take_frames, limit_seconds)
        ready: Ready = self._said().ready
        if ready.HasField("fault"):
            ready.fault.CopyFrom(fault(FaultKind.FAULT_KIND_CRASH, ready.fault.reason))
        return ready

    def start(self, start: MatchStart) -> None:
        self.process.send(start_frame(start))

    def send(self, ask: Ask) -> None:
        self._turns = ask.turns
        self.process.send(batch_frame(ask))

    def take(self) -> list[Choice] | None:
        """The answers to that batch, once all have come."""
        if not self._take_frames():
            return None
        turns, actions = self._turns, self._lines.decode("utf-8", "replace").split("\n")
        if len(actions) != len(turns):
            raise _garbled()
        choices = [
            Choice(turns[at].table, turns[at].number, actions[at]) for at in range(len(turns))
        ]
        # Here an answer's `table` is its turn's place in the batch.
        for answer in self._said().reply.answers if self._rest else ():
            at = answer.table
            if at >= len(turns):
                raise _garbled()
            answer.table, answer.number = turns[at].table, turns[at].number
            choices[at] = choice_of(answer)
        return choices

    def _take_frames(self) -> bool:
        unread = self.process.unread
        middle = _end_of_frame(unread, 0)
        end = _end_of_frame(unread, middle) if middle else 0
        if end:
            self._lines = unread[LENGTH_BYTES:middle]
            self._rest = unread[middle + LENGTH_BYTES : end]
            self.process.unread = unread[end:]
        return end > 0

    def _said(self) -> RelayResponse:
        try:
            return RelayResponse.FromString(self._rest)
        except DecodeError:
            raise _garbled() from None


def _end_of_frame(unread: bytes, start: int) -> int:
    """0 until all of it has come."""
    if len(unread) < start + LENGTH_BYTES:
        return 0
    end = start + LENGTH_BYTES + length_at(unread, start)
    if end > MAX_UNREAD_BYTES:
        raise _garbled()
    return end if end <= len(unread) else 0


def _garbled() -> BotFault:
    return BotFault(FaultKind.FAULT_KIND_CRASH, "it wrote to the pipe that carries its answers")


class JsonLines:
    """A line in for each turn, and a line out. Any other line it prints goes to its log."""

    def __init__(self, process: BotProcess, ready: Ready) -> None:
        self.process, self.ready = process, ready
        self._has_written = self._has_answered = False

    def start(self, start: MatchStart) -> None:
        game = game_to_read(start)
        self._game = {"name": game.name, "seats": game.seats, "options": game.options}
        self._parse_view = game.read_view
        self._seed: int = start.seed
        self._last_turns: dict[str, tuple[int, int]] = {}
        self._unanswered: set[str] = set()

    def send(self, ask: Ask) -> None:
        # What came since the last batch repeats an old answer, and must not pass for a new one.
        self._choices: list[Choice] = []
        self._most_answers = 2 * len(self._last_turns) + 2 * len(ask.turns)
        self.process.read(0.0)
        self.take()
        self.process.send("".join([self._line(ask, turn) for turn in ask.turns]).encode())

    def take(self) -> list[Choice] | None:
        unread = self.process.unread
        end = unread.rfind(b"\n") + 1
        self.process.unread = unread[end:]
        for line in unread[:end].splitlines(keepends=True):
            self._has_written = True
            if self._take_answer(line):
                self._has_answered = True
            else:
                self.process.log(line)
        return None if self._unanswered else self._choices

    def about_silence(self) -> str:
        """What to add to the reason when the clock has run out, if the cause shows."""
        if self.process.unread:
            return "; it left a line unfinished: end each answer with a newline, and flush"
        if not self._has_written:
            return "; it wrote nothing: flush standard output after each answer"
        if not self._has_answered:
            return '; none of its lines was an answer, such as {"table": "local/0", "action": "9H"}'
        return ""

    def _line(self, ask: Ask, turn: Question) -> str:
        table = table_name(ask.match, turn.table)
        self._last_turns[table] = turn.table, turn.number
        self._unanswered.add(table)
        time_left = ask.time_left if turn.time_left == UNTIMED else turn.time_left
        line: dict[str, Any] = {
            "table": table,
            "seat": turn.seat,
            "view": as_json(self._parse_view(turn.view)),
            "legal": turn.legal,
            "amounts": {name: {"least": least, "most": most} for name, least, most in turn.amounts},
            "events": [as_json(event) for event in turn.events],
            "seed": _seed_of(self._seed, turn.table, turn.number),
            "time_left": None if time_left == UNTIMED else time_left,
            "game": self._game,
        }
        if self.ready.wants_endings:
            line["endings"] = [
                {"round": each.round, "scores": each.scores[:], "last": each.last}
                | self._seen(each.view, each.events)
                for each in turn.endings
            ]
        return _to_json(line) + "\n"

    def _seen(self, view: bytes, events: Any) -> dict[str, Any]:
        return {"view": as_json(self._parse_view(view)), "events": list(map(as_json, events))}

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
        choice = _choice_in(said, table, number)
        if name in self._unanswered or len(self._choices) < self._most_answers:
            self._choices.append(choice)
        self._unanswered.discard(name)
        return True


def _choice_in(said: dict[str, Any], table: int, number: int) -> Choice:
    action = said.get("action")
    if len(said) == 2 and isinstance(action, str):
        return Choice(table, number, one_line(action, 60))
    answer = Answer(table=table, number=number)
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
    return choice_of(answer)


def _seed_of(*numbers: int) -> int:
    """Under 2³¹, so that every language's usual whole number holds it."""
    return int.from_bytes(hashlib.blake2s(repr(numbers).encode(), digest_size=4).digest()) >> 1
