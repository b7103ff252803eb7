"""The process in which a Python bot runs: `python -m cardarena.sdk.child FILE`.

It announces Ready once the bot is loaded, then speaks the relay's messages, each after its length.
"""

import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from google.protobuf.proto import parse_length_prefixed, serialize_length_prefixed

from cardarena.errors import BadInput
from cardarena.match.spec import fault
from cardarena.sdk.python_bot import PythonBot, authors_traceback, describe, import_file
from cardarena.v1.play_pb2 import FaultKind
from cardarena.v1.relay_pb2 import Ready, RelayRequest, RelayResponse

TERMINAL_FD_VARIABLE = "CARDARENA_TERMINAL_FD"
"""Names an inherited descriptor to use as standard input, for a debugger."""
TRACEBACK_VARIABLE = "CARDARENA_IMPORT_TRACEBACK"
"""If set, a failure to import is printed in full as well as reported in a line."""


def _take_pipes() -> tuple[Any, Any]:
    """Move the protocol off descriptors 0 and 1, so that nothing the bot prints can reach it."""
    requests, responses = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    terminal = os.environ.pop(TERMINAL_FD_VARIABLE, None)
    os.dup2(int(terminal) if terminal else os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    return requests, responses


def _load(file: Path) -> PythonBot | str:
    """The bot, or why there is none."""
    try:
        module = import_file(file)
    except (Exception, SystemExit) as error:
        if os.environ.get(TRACEBACK_VARIABLE):
            print("".join(authors_traceback(error).format()), end="", file=sys.stderr)
        return f"{file.name} failed to import: {describe(error)}"
    try:
        return PythonBot(module)
    except BadInput as error:
        return f"{file.name} is not a bot: {error}"


def main(file: Path) -> None:
    requests, responses = _take_pipes()

    def send(response: RelayResponse) -> None:
        sys.stderr.flush()
        serialize_length_prefixed(response, responses)
        responses.flush()

    bot = _load(file)
    if isinstance(bot, str):
        send(RelayResponse(ready=Ready(fault=fault(FaultKind.FAULT_KIND_CRASH, bot))))
        return
    send(RelayResponse(ready=Ready(wants_events=bot.wants_events, max_tables=bot.max_tables)))
    while request := parse_length_prefixed(RelayRequest, requests):
        if request.HasField("open"):
            bot.start(request.open.start)
        else:
            send(RelayResponse(reply=bot.answer(request.batch)))


if __name__ == "__main__":
    with suppress(BrokenPipeError, KeyboardInterrupt):
        main(Path(sys.argv[1]))
