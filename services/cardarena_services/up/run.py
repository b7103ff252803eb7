"""Runs a local arena until Ctrl-C."""

import os
import shlex
import shutil
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from cardarena.cli.options import DEFAULT_SERVER
from cardarena.compiled import rules_build
from cardarena.errors import CardarenaError
from cardarena.sdk.arena.client import Server
from cardarena.v1.arena_pb2 import Ladder
from cardarena_services.runtime.peers import answers_ok, hosting, is_serving
from cardarena_services.runtime.settings import PREFIX
from cardarena_services.up.folder import DataFolder
from cardarena_services.up.layout import Layout
from cardarena_services.up.supervisor import Supervisor

_START_SECONDS = 120


def run_arena(data: Path, lay_out: Callable[[DataFolder], Layout]) -> None:
    stopping = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: stopping.set())
    folder = DataFolder(data)
    with folder.claimed(), closing(Supervisor()) as supervisor:
        layout = lay_out(folder)
        _migrate(layout, stopping)
        for service in layout.services:
            supervisor.start(service)
        give_up_at = time.monotonic() + _START_SECONDS
        runner = layout.setting("runner_address")
        while not (answers_ok(layout.local_address, "/healthz", 10) and is_serving(runner)):
            if stopping.wait(0.2):
                return
            supervisor.check_all_alive()
            if time.monotonic() > give_up_at:
                raise CardarenaError(f"the arena was not ready after {_START_SECONDS} s")
        print(_greeting(layout, folder), flush=True)
        while not stopping.wait(1.0):
            folder.check_space()
            supervisor.restart_the_dead()


def _migrate(layout: Layout, stopping: threading.Event) -> None:
    """In a process of its own, so that this one stays small. It reports its own errors."""
    command = [sys.executable, "-P", "-m", "cardarena", "migrate", "--sole"]
    status = subprocess.run(command, env=layout.environment, stdout=subprocess.DEVNULL).returncode
    if status or stopping.is_set():
        sys.exit(0 if stopping.is_set() else max(status, 1))


def _own_command() -> str:
    """How to run this installation from here, whether or not its environment is active."""
    script = Path(sys.executable).with_name("cardarena")
    if not script.exists():
        return shlex.join([sys.executable, "-m", "cardarena"])
    if shutil.which("cardarena") == str(script):
        return "cardarena"
    nearby = script.parent.is_relative_to(Path.cwd()) and script.parent != Path.cwd()
    return shlex.quote(str(script.relative_to(Path.cwd()) if nearby else script))


def _about_hosting(layout: Layout) -> str:
    address, secret = layout.setting("runner_address"), layout.setting("runner_secret")
    runner = hosting(address, secret, timeout_seconds=10)
    if runner.refusal:
        advice = "To run your own without a sandbox, add --trust-bots."
        return f"Submissions are refused: {runner.refusal}.\n{advice}"
    if runner.unconfined:
        return f"Submitted bots run UNSANDBOXED, with all your rights: {runner.unconfined}."
    return "Submitted bots run in the sandbox, which passed its self-test."


def _greeting(layout: Layout, folder: DataFolder) -> str:
    command = _own_command()
    url, address = layout.setting("public_url"), layout.setting("public_server")
    server = "" if address == DEFAULT_SERVER else f" --server {address}"
    ladders = Server(layout.setting("gateway_address")).ladders()
    ladder = min(ladders, key=lambda each: each.hosted_only, default=Ladder(name="GAME"))
    entering = "submit" if ladder.hosted_only else "connect"
    variable = f"{PREFIX}ORGANISER_PASSWORD"
    password = variable if os.environ.get(variable) else folder.password_file
    return f"""\
ready: the dashboard is at {url}, and bots connect to {address}

House bots are playing. To enter one of your own, in another terminal:

  printf 'def act(turn):\\n    return turn.legal[0]\\n' > first_bot.py
  {command} signup YOUR_NAME{server}
  {command} {entering} {ladder.name} first_bot.py --name first{server}

To run a contest, sign in at {url}/organiser
with the password in {password}

{_about_hosting(layout)}
The rules are {rules_build()}. History is kept in {folder.path}
Ctrl-C stops the arena."""
