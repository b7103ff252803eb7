"""Whether the sandbox holds on this machine, and bots' programs start in it, found by trying."""

import json
import platform
import shutil
import sys
from contextlib import closing

from cardarena import game_names, load
from cardarena.match.spec import clock_of, spec_of
from cardarena.sdk.bot.manifest import MAIN_FILE
from cardarena.text import one_line
from cardarena.v1.play_pb2 import MatchStart
from cardarena_services.runner import probe
from cardarena_services.runner.forks import SandboxFailure
from cardarena_services.runner.hosted_bot import Host, HostedBot
from cardarena_services.runner.seccomp import ARCHITECTURES
from cardarena_services.runner.workspace import remove_folder
from cardarena_services.runtime.settings import MB

_DO_NOTHING = {"node": ["--eval", "require('crypto')"], "java": ["-version"]}
"""Arguments that start the whole runtime, where `--version` would not."""


def why_no_sandbox(host: Host) -> str:
    """Empty if a Python bot loads in the sandbox and is held by it."""
    if platform.system() != "Linux":
        system = platform.system().replace("Darwin", "macOS")
        return f"the sandbox needs Linux, and this is {system}"
    if platform.machine() not in ARCHITECTURES or sys.maxsize < 2**32:
        return f"the sandbox needs x86-64 or ARM64, and this is {platform.machine()}"
    settings, workspace = host.settings, host.workspace
    code, decoy = workspace.new_folder("code"), workspace.path / "decoy"
    decoy.write_text("No bot may read this.")
    shutil.copy(probe.__file__, code / MAIN_FILE)
    task = {"decoy": str(decoy), "memory_bytes": settings.bot_memory_mb * MB}
    (code / "task.json").write_text(json.dumps(task))
    bot = HostedBot(host, code)
    try:
        ready = bot.start(MatchStart(game=spec_of(load(game_names()[0])), clock=clock_of()))
    except SandboxFailure as error:
        return str(error)
    finally:
        bot.close()
        last_words = bot.log.text().strip().rpartition("\n")[2]
        remove_folder(code)
        decoy.unlink()
    if ready.HasField("fault"):
        return one_line(f"Python does not run in the sandbox: {last_words or ready.fault.reason}")
    return "" if last_words == probe.HELD else f"the sandbox does not hold: {last_words}"


def broken_programs(host: Host) -> dict[str, str]:
    """Why each of the offered programs that does not start as a bot would, does not."""
    broken = dict(host.runtime.broken)
    for name in host.runtime.programs.keys() - {"python", "python3"}:
        code = host.workspace.new_folder("code")
        with closing(HostedBot(host, code)) as bot:
            if why := bot.try_program([name, *_DO_NOTHING.get(name, ["--version"])]):
                broken[name] = why
        remove_folder(code)
    return broken
