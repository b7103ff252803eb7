# Compiled with mypyc.
"""Asks an author's Python file for actions, in whichever form it is written."""

import inspect
import marshal
import os
import random
import sys
import zlib
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any

from cardarena.errors import BadInput
from cardarena.match.answering import TurnReader, table_name
from cardarena.match.batches import Question
from cardarena.match.remarks import short_note
from cardarena.sdk.process.frames import LENGTH_BYTES, framed, length_at, question_in
from cardarena.sdk.process.tracebacks import authors_traceback, describe
from cardarena.text import one_line
from cardarena.turn import Abandon, Turn
from cardarena.v1.play_pb2 import Answer, MatchStart
from cardarena.v1.relay_pb2 import Ready, RelayResponse, Reply

REPORTED_VARIABLE = "CARDARENA_REPORTED_FOLDER"
"""Names a folder in which a match's processes mark the tracebacks that they have printed,
and count their tokens."""
HOOKS = ("round_ended", "table_ended")
MODEL_TABLES = 16
MODEL_SECONDS = 60
"""MAX_TABLES and SECONDS_A_TURN for a bot that uses `cardarena.llm` and does not set them."""


class PythonBot:
    """A module with `act_batch(turns)`, `act(turn)` or a class with `act`. Any may be async."""

    def __init__(self, module: ModuleType) -> None:
        self._file = Path(module.__file__ or "")
        asks_model = "cardarena.llm" in sys.modules
        describes = asks_model or b".describe(" in self._file.read_bytes()
        max_tables: Any = getattr(module, "MAX_TABLES", MODEL_TABLES * asks_model)
        seconds_a_turn: Any = getattr(module, "SECONDS_A_TURN", MODEL_SECONDS * asks_model)
        if not (isinstance(seconds_a_turn, int | float) and 0 <= seconds_a_turn <= 3600):
            raise BadInput("SECONDS_A_TURN must be a number from 0 to 3,600")
        if type(max_tables) is not int or not 0 <= max_tables < 2**31:
            raise BadInput("MAX_TABLES must be a whole number")
        self._act_batch = getattr(module, "act_batch", None)
        self._act = getattr(module, "act", None)
        self._class = None if self._act or self._act_batch else _bot_class(module)
        self._module = module
        self.ready = Ready(
            wants_events=bool(getattr(module, "EVENTS", describes)),
            wants_endings=any(self._has_hook(name) for name in HOOKS),
            max_tables=max_tables,
            seconds_a_turn=seconds_a_turn,
        )
        self._instances: dict[str, Any] = {}
        self._reported: set[tuple[object, ...]] = set()
        self._loop: Any = None

    def serve(self, requests: Any, responses: Any) -> None:
        """Until the requests end."""
        read = requests.read
        while len(head := read(LENGTH_BYTES)) == LENGTH_BYTES:
            request = marshal.loads(read(length_at(head, 0)))
            if isinstance(request, bytes):
                self._start(MatchStart.FromString(request))
            else:
                respond(responses, self._answer(request[0], request[1], request[2]))

    def _start(self, start: MatchStart) -> None:
        self._reader = TurnReader(start)
        self._instances.clear()
        # So that a seeded match repeats for bots that use the global generators.
        random.seed(start.seed)
        if "numpy" in sys.modules:
            sys.modules["numpy"].random.seed(start.seed % 2**32)

    def _answer(self, time_left: float, ended: list[int], asked: list[Any]) -> bytes:
        """The bot is not shown a turn that has only one legal action."""
        reader = self._reader
        for table in ended:
            self._instances.pop(table_name(reader.match, table), None)
            reader.forget(table)
        actions: list[str] = []
        places: list[int] = []
        turns: list[Turn[Any]] = []
        more: list[Answer] = []
        for fields in asked:
            question = question_in(fields)
            if question.endings and (error := self._tell_endings(question)):
                more.append(self._in_full(len(actions), reader.read(question), error))
            elif len(question.legal) > 1:
                places.append(len(actions))
                turns.append(reader.read(question, time_left))
            else:
                reader.skip(question)
            actions.append(question.legal[0])
        for at, choice in enumerate(self._choose(turns)):
            # Not as a Turn, whose note a bot may have set to anything.
            turn: Any = turns[at]
            plain = _plain_action(choice)
            actions[places[at]] = plain
            if not plain or turn.note or turn.model_use is not None:
                more.append(self._in_full(places[at], turn, plain or choice))
        rest = RelayResponse(reply=Reply(answers=more)).SerializeToString() if more else b""
        return framed("\n".join(actions).encode()) + framed(rest)

    def _in_full(self, place: int, turn: Any, choice: object) -> Answer:
        answer = Answer(table=place, model_use=turn.model_use)
        if turn.note:
            answer.note = short_note(str(turn.note))
        if isinstance(choice, str):
            answer.action = _plain_action(choice) or one_line(choice.replace("\n", "\\n"))
        elif isinstance(choice, Abandon):
            answer.error, answer.abandon = one_line(str(choice)) or "it gave up", True
        elif isinstance(choice, BaseException):
            answer.error = self._report(choice)
        else:
            answer.action = one_line(f"{choice!r}, which is not text", 60)
        return answer

    def _choose(self, turns: list[Turn[Any]]) -> list[object]:
        """For each turn, what the bot returned or raised."""
        if not turns:
            return []
        if self._act_batch is None:
            act = self._act or partial(self._call, "act")
            return self._awaited([_attempt(act, turn) for turn in turns])
        (returned,) = self._awaited([_attempt(self._act_batch, list(turns))])
        choices = returned if isinstance(returned, BaseException) else _attempt(list, returned)
        if isinstance(choices, list) and len(choices) == len(turns):
            return choices
        if not isinstance(returned, BaseException):
            returned = TypeError(f"act_batch must return a list of {len(turns)} actions")
        return [returned] * len(turns)

    def _call(self, name: str, told: Any) -> object:
        """A method of that table's instance, or else a function of the module."""
        if self._class is None or not hasattr(self._class, name):
            return getattr(self._module, name)(told)
        if told.table not in self._instances:
            self._instances[told.table] = self._class()
        return getattr(self._instances[told.table], name)(told)

    def _has_hook(self, name: str) -> bool:
        return any(callable(getattr(each, name, None)) for each in (self._class, self._module))

    def _tell_endings(self, question: Question) -> Exception | None:
        """Gives what the bot raised, if it did."""
        for told in question.endings:
            ending = self._reader.read_ending(question, told)
            for name in filter(self._has_hook, HOOKS if told.last else HOOKS[:1]):
                (returned,) = self._awaited([_attempt(partial(self._call, name), ending)])
                if isinstance(returned, Exception):
                    return returned
        return None

    def _awaited(self, choices: list[object]) -> list[object]:
        pending = [
            at
            for at, choice in enumerate(choices)
            if not isinstance(choice, str) and isinstance(choice, Awaitable)
        ]
        if pending:
            # Imported late: most bots never need it, and each match starts a process.
            import asyncio

            self._loop = self._loop or asyncio.new_event_loop()
            awaited: list[Any] = [choices[at] for at in pending]
            tasks = [asyncio.ensure_future(each, loop=self._loop) for each in awaited]
            done = self._loop.run_until_complete(asyncio.gather(*tasks, return_exceptions=True))
            for at, choice in zip(pending, done, strict=True):
                choices[at] = choice
        return choices

    def _report(self, error: BaseException) -> str:
        """Print each different traceback once, so that a thousand tables do not bury it."""
        told = authors_traceback(error)
        key = (type(error), *((frame.filename, frame.lineno) for frame in told.stack))
        if key not in self._reported:
            self._reported.add(key)
            if _first_to_report(repr(key)):
                print("".join(told.format()), end="", file=sys.stderr, flush=True)
        return describe(error, self._file)


def respond(responses: Any, frames: bytes) -> None:
    """What the bot has printed goes first."""
    for stream in (sys.stdout, sys.stderr):
        try:  # noqa: SIM105, as `suppress` would cost as much as the rest of a turn.
            stream.flush()
        except (AttributeError, ValueError, OSError):  # A bot may replace or close them.
            pass
    responses.write(frames)
    responses.flush()


def _plain_action(choice: object) -> str:
    """Empty unless it can go on a line as it is."""
    if isinstance(choice, str) and len(choice) < 99 and choice.isascii() and "\n" not in choice:
        return choice
    return ""


def _first_to_report(key: str) -> bool:
    folder = os.environ.get(REPORTED_VARIABLE)
    try:
        if folder:
            Path(folder, str(zlib.crc32(key.encode()))).touch(exist_ok=False)
    except OSError as error:
        return not isinstance(error, FileExistsError)
    return True


def _attempt(call: Callable[[Any], object], argument: object) -> object:
    try:
        return call(argument)
    except Exception as error:
        if type(error).__name__ == "BdbQuit":
            raise SystemExit(1) from None
        return error


def _bot_class(module: ModuleType) -> type:
    classes = {
        name: value
        for name, value in vars(module).items()
        if inspect.isclass(value) and callable(getattr(value, "act", None))
    }
    own = [value for value in classes.values() if value.__module__ == module.__name__]
    if "Bot" in classes:
        return classes["Bot"]
    if len(own) == 1:
        return own[0]
    if own:
        raise BadInput("several of its classes have act: name the one that plays Bot")
    raise BadInput(
        "it defines no act(turn), act_batch(turns) or class with an act method. "
        "If it reads JSON lines itself, name it in a `command`"
    )
