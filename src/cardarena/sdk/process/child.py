"""The process in which a Python bot runs. Its arguments are `FILE [NAME=VALUE]...`.

It announces Ready once the bot is loaded, then speaks the relay's messages, each after its length.
"""

import os
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

from google.protobuf.proto import parse_length_prefixed, serialize_length_prefixed

from cardarena.errors import BadInput
from cardarena.match.spec import fault
from cardarena.sdk.bot import MODEL_BOT
from cardarena.sdk.bot.params import Params
from cardarena.sdk.process.own_pipes import take_pipes
from cardarena.sdk.process.python_bot import PythonBot, import_file
from cardarena.sdk.process.tracebacks import about_unset_name, authors_traceback, describe
from cardarena.v1.play_pb2 import FaultKind
from cardarena.v1.relay_pb2 import Ready, RelayRequest, RelayResponse

TRACEBACK_VARIABLE = "CARDARENA_IMPORT_TRACEBACK"
"""If set, a failure to import is printed in full as well as reported in a line."""
ABSENT_VARIABLE = "CARDARENA_ABSENT_MODULES"
"""Modules, with commas between, to import as if they were not installed."""
STACK_VARIABLE = "CARDARENA_THREAD_STACK_BYTES"
"""The stack of each thread that the bot starts, where stacks count against a limit."""
TERMINAL_VARIABLE = "CARDARENA_TERMINAL"
"""Names an inherited descriptor, or a file, to use as standard input, for a debugger."""


def _load(file: Path, params: Params) -> PythonBot | str:
    """The bot, or why there is none."""
    try:
        module = import_file(file, params)
    except (Exception, SystemExit) as error:
        if file == MODEL_BOT and isinstance(error, BadInput):
            return str(error)
        if os.environ.get(TRACEBACK_VARIABLE):
            print("".join(authors_traceback(error).format()), end="", file=sys.stderr)
        return f"{file.name} failed to import: {describe(error, file)}"
    try:
        return PythonBot(module)
    except BadInput as error:
        return f"{file.name} is not a bot: {about_unset_name('act', file) or error}"


def main(file: Path, params: Params) -> None:
    requests, responses = take_pipes(os.environ.pop(TERMINAL_VARIABLE, os.devnull))
    absent: Any = dict.fromkeys(os.environ.pop(ABSENT_VARIABLE, "").replace(",", " ").split())
    sys.modules.update(absent)
    threading.stack_size(int(os.environ.pop(STACK_VARIABLE, 0)))

    def send(response: RelayResponse) -> None:
        for stream in (sys.stdout, sys.stderr):
            with suppress(AttributeError, ValueError, OSError):  # A bot may replace or close them.
                stream.flush()
        serialize_length_prefixed(response, responses)
        responses.flush()

    bot = _load(file, params)
    if isinstance(bot, str):
        send(RelayResponse(ready=Ready(fault=fault(FaultKind.FAULT_KIND_CRASH, bot))))
        return
    ready = Ready(
        wants_events=bot.wants_events, max_tables=bot.max_tables, seconds_a_turn=bot.seconds_a_turn
    )
    send(RelayResponse(ready=ready))
    while request := parse_length_prefixed(RelayRequest, requests):
        if request.HasField("open"):
            bot.start(request.open.start)
        else:
            send(RelayResponse(reply=bot.answer(request.batch)))


if __name__ == "__main__":
    with suppress(BrokenPipeError, KeyboardInterrupt):
        settings = (each.partition("=") for each in sys.argv[2:])
        main(Path(sys.argv[1]), tuple((name, text) for name, _, text in settings))
