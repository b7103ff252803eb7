"""Loads an author's Python file and asks it for actions, in whichever form it is written."""

import inspect
import os
import random
import sys
import zlib
from collections.abc import Awaitable, Callable
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_loader
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

from cardarena.errors import BadInput
from cardarena.match.answering import TurnReader, table_name
from cardarena.match.remarks import short_note
from cardarena.sdk.bot.params import Params
from cardarena.sdk.process.tracebacks import authors_traceback, describe
from cardarena.text import one_line
from cardarena.turn import Abandon, Turn
from cardarena.v1.engine_pb2 import Reply
from cardarena.v1.play_pb2 import Batch, MatchStart

if TYPE_CHECKING:
    import asyncio

REPORTED_VARIABLE = "CARDARENA_REPORTED_FOLDER"
"""Names a folder in which a match's processes mark the tracebacks that they have printed,
and count their tokens."""
MODEL_TABLES, MODEL_SECONDS = 16, 60
"""MAX_TABLES and SECONDS_A_TURN for a bot that uses `cardarena.llm` and does not set them."""


def import_file(file: Path, params: Params = ()) -> ModuleType:
    """With the neighbours and arguments that `python FILE` would see, but its own `__name__`."""
    sys.path.insert(0, str(file.parent))
    sys.argv = [str(file)]
    name = file.stem if "." not in file.stem and file.stem not in sys.modules else "cardarena_bot"
    loader = SourceFileLoader(name, str(file))
    spec = spec_from_loader(name, loader)
    assert spec is not None
    # What `python FILE` pickled names its classes as those of `__main__`.
    module = sys.modules[name] = sys.modules["__main__"] = module_from_spec(spec)
    if params:
        from cardarena.sdk.bot.constants import code_with_params

        exec(code_with_params(module, file, params), vars(module))
    else:
        loader.exec_module(module)
    return module


class PythonBot:
    """A module with `act_batch(turns)`, `act(turn)` or a class with `act`. Any may be async."""

    def __init__(self, module: ModuleType) -> None:
        self._file = Path(module.__file__ or "")
        asks_model = "cardarena.llm" in sys.modules
        describes = asks_model or b".describe(" in self._file.read_bytes()
        self.wants_events = bool(getattr(module, "EVENTS", describes))
        self.max_tables = getattr(module, "MAX_TABLES", MODEL_TABLES * asks_model)
        self.seconds_a_turn = getattr(module, "SECONDS_A_TURN", MODEL_SECONDS * asks_model)
        if not (isinstance(self.seconds_a_turn, int | float) and 0 <= self.seconds_a_turn <= 3600):
            raise BadInput("SECONDS_A_TURN must be a number from 0 to 3,600")
        if type(self.max_tables) is not int or not 0 <= self.max_tables < 2**31:
            raise BadInput("MAX_TABLES must be a whole number")
        self._act_batch = getattr(module, "act_batch", None)
        self._act = getattr(module, "act", None)
        self._class = None if self._act or self._act_batch else _bot_class(module)
        self._instances: dict[str, Any] = {}
        self._unseen_events: dict[str, list[Any]] = {}
        self._reported: set[tuple[object, ...]] = set()
        self._loop: asyncio.AbstractEventLoop | None = None

    def start(self, start: MatchStart) -> None:
        self._reader = TurnReader(start)
        self._instances.clear()
        self._unseen_events.clear()
        # So that a seeded match repeats for bots that use the global generators.
        random.seed(start.seed)
        if "numpy" in sys.modules:
            sys.modules["numpy"].random.seed(start.seed % 2**32)

    def answer(self, batch: Batch) -> Reply:
        for ended in batch.ended:
            table = table_name(batch.match, ended.table)
            self._instances.pop(table, None)
            self._unseen_events.pop(table, None)
        turns = self._reader.read(batch)
        if self.wants_events:
            self._carry_events(turns)
        choices = iter(self._choose([turn for turn in turns if len(turn.legal) > 1]))
        reply = Reply()
        for asked, turn in zip(batch.turns, turns, strict=True):
            choice = next(choices) if len(asked.legal) > 1 else asked.legal[0]
            answer = reply.answers.add(table=asked.table, number=asked.number)
            if turn.note:
                answer.note = short_note(str(turn.note))
            if turn.model_use is not None:
                answer.model_use.CopyFrom(turn.model_use)
            if isinstance(choice, str):
                answer.action = (
                    choice if choice.isascii() and len(choice) < 99 else one_line(choice)
                )
            elif isinstance(choice, Abandon):
                answer.error, answer.abandon = one_line(str(choice)) or "it gave up", True
            elif isinstance(choice, BaseException):
                answer.error = self._report(choice)
            else:
                answer.action = one_line(f"{choice!r}, which is not text", 60)
        return reply

    def _carry_events(self, turns: list[Turn[Any]]) -> None:
        """Events that came with a turn the bot is not shown wait for its next real one."""
        for turn in turns:
            turn.events = [*self._unseen_events.pop(turn.table, ()), *turn.events]
            if len(turn.legal) == 1:
                self._unseen_events[turn.table] = turn.events

    def _choose(self, turns: list[Turn[Any]]) -> list[object]:
        """For each turn, what the bot returned or raised."""
        if not turns:
            return []
        if self._act_batch is None:
            act = self._act or self._ask_instance
            return self._awaited([_attempt(act, turn) for turn in turns])
        (returned,) = self._awaited([_attempt(self._act_batch, list(turns))])
        choices = returned if isinstance(returned, BaseException) else _attempt(list, returned)
        if isinstance(choices, list) and len(choices) == len(turns):
            return choices
        if not isinstance(returned, BaseException):
            returned = TypeError(f"act_batch must return a list of {len(turns)} actions")
        return [returned] * len(turns)

    def _ask_instance(self, turn: Turn[Any]) -> object:
        if turn.table not in self._instances and self._class is not None:
            self._instances[turn.table] = self._class()
        return self._instances[turn.table].act(turn)

    def _awaited(self, choices: list[object]) -> list[object]:
        pending = {
            at: choice
            for at, choice in enumerate(choices)
            if not isinstance(choice, str) and isinstance(choice, Awaitable)
        }
        if pending:
            # Imported late: most bots never need it, and each match starts a process.
            import asyncio

            async def together() -> list[object]:
                return await asyncio.gather(*pending.values(), return_exceptions=True)

            self._loop = self._loop or asyncio.new_event_loop()
            for at, choice in zip(pending, self._loop.run_until_complete(together()), strict=True):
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
