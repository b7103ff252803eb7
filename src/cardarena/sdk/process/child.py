"""The process in which a Python bot runs. Its arguments are `FILE [NAME=VALUE]...`.

It announces Ready once the bot is loaded, and then answers batches, all in `frames`.
"""

import os
import sys
import threading
from contextlib import suppress
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_loader
from pathlib import Path
from types import ModuleType
from typing import Any

from cardarena.errors import BadInput
from cardarena.match.spec import fault
from cardarena.sdk.bot import DEALER_BOT, MODEL_BOT
from cardarena.sdk.bot.params import Params
from cardarena.sdk.process.frames import framed
from cardarena.sdk.process.own_pipes import take_pipes
from cardarena.sdk.process.python_bot import PythonBot, respond
from cardarena.sdk.process.tracebacks import about_unset_name, authors_traceback, describe
from cardarena.v1.play_pb2 import FaultKind
from cardarena.v1.relay_pb2 import Ready, RelayResponse

TRACEBACK_VARIABLE = "CARDARENA_IMPORT_TRACEBACK"
"""If set, a failure to import is printed in full as well as reported in a line."""
ABSENT_VARIABLE = "CARDARENA_ABSENT_MODULES"
"""Modules, with commas between, to import as if they were not installed."""
STACK_VARIABLE = "CARDARENA_THREAD_STACK_BYTES"
"""The stack of each thread that the bot starts, where stacks count against a limit."""
TERMINAL_VARIABLE = "CARDARENA_TERMINAL"
"""Names an inherited descriptor, or a file, to use as standard input, for a debugger."""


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


def _load(file: Path, params: Params) -> PythonBot | str:
    """The bot, or why there is none."""
    try:
        module = import_file(file, params)
    except (Exception, SystemExit) as error:
        if file in (MODEL_BOT, DEALER_BOT) and isinstance(error, BadInput):
            return str(error)
        if os.environ.get(TRACEBACK_VARIABLE):
            print("".join(authors_traceback(error).format()), end="", file=sys.stderr)
        return f"{file.name} failed to import: {describe(error, file)}"
    try:
        return PythonBot(module)
    except BadInput as error:
        return f"{file.name} is not a bot: {about_unset_name('act', file) or error}"


def main(arguments: list[str]) -> None:
    requests, responses = take_pipes(os.environ.pop(TERMINAL_VARIABLE, os.devnull))
    absent: Any = dict.fromkeys(os.environ.pop(ABSENT_VARIABLE, "").replace(",", " ").split())
    sys.modules.update(absent)
    threading.stack_size(int(os.environ.pop(STACK_VARIABLE, 0)))
    settings = (each.partition("=") for each in arguments[1:])
    with suppress(BrokenPipeError, KeyboardInterrupt):
        bot = _load(Path(arguments[0]), tuple((name, text) for name, _, text in settings))
        crash = FaultKind.FAULT_KIND_CRASH
        ready = Ready(fault=fault(crash, bot)) if isinstance(bot, str) else bot.ready
        respond(responses, framed(b"") + framed(RelayResponse(ready=ready).SerializeToString()))
        if isinstance(bot, PythonBot):
            bot.serve(requests, responses)


if __name__ == "__main__":
    main(sys.argv[1:])
