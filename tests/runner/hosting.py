"""A Runner in its own process, and matches played on it as a worker plays them."""

import os
import secrets
import subprocess
from dataclasses import dataclass
from pathlib import Path
from textwrap import dedent, indent

import cardarena
from cardarena.match.spec import clock_of, spec_of
from cardarena.v1.engine_pb2 import Budget, Entrant, Setup
from cardarena_services.db.database import Database
from cardarena_services.db.schema import migrate
from cardarena_services.features.accounts.owners import sign_up
from cardarena_services.features.bots.archives import read_upload
from cardarena_services.features.bots.submissions import accept_upload
from cardarena_services.features.ladders.ladder_file import planned_ladders
from cardarena_services.features.ladders.preparation import prepare_ladders
from cardarena_services.remote.players import relayed_player
from cardarena_services.remote.refereed import RefereedMatch
from cardarena_services.remote.stored import StoredBots
from cardarena_services.runtime.peers import hosting, is_serving
from cardarena_services.runtime.settings import Settings
from cardarena_services.up.supervisor import LIFELINE
from harness.quick import not_quick
from harness.support import CARDARENA, free_port, wait_until, zip_of
from tests.runner.old_kernel import WITHOUT_LANDLOCK


def bot_that(deed, turn=0):
    """The files of a bot that runs this code at one of its turns, and otherwise plays on."""
    head = "import ctypes, mmap, os, signal, socket, subprocess, sys, threading, time\n"
    head += "done, kept, scratch = [], [], os.environ['TMPDIR']\n"
    that_turn = f"def act(turn):\n    if len(done) == {turn}:\n" + indent(dedent(deed), " " * 8)
    return {"bot.py": f"{head}{that_turn}\n    done.append(1)\n    return turn.legal[0]\n"}


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


@dataclass
class Played:
    reasons: list[str]
    """One for each table that the bot forfeited."""
    log: str
    seconds_taken: float


class Runner:
    def __init__(self, folder, *, landlock=True, **settings):
        not_quick("starts a Runner")
        self.database = Database(f"sqlite:///{folder / 'arena.db'}")
        migrate(self.database)
        with self.database.writing() as session:
            prepare_ladders(session, planned_ladders(None))
            self._owner, _ = sign_up(session, "ada")
        self.temporary = folder / "tmp"
        self.temporary.mkdir()
        address, secret = f"127.0.0.1:{free_port()}", secrets.token_hex(24)
        self.settings = Settings(runner_address=address, runner_secret=secret)
        own = {"listen": address, "runner_secret": secret, "drain_seconds": 0, **settings}
        self.process = subprocess.Popen(
            [*([] if landlock else WITHOUT_LANDLOCK), CARDARENA, "serve", "runner"],
            env=os.environ
            | {"TMPDIR": str(self.temporary), LIFELINE: "1"}
            | {f"CARDARENA_{name.upper()}": str(value) for name, value in own.items()},
            stdin=subprocess.PIPE,
            start_new_session=True,
        )
        wait_until(lambda: self.process.poll() is not None or is_serving(address), "the Runner")
        self.hosting = hosting(address, secret, timeout_seconds=30)

    def close(self):
        self.process.terminate()
        self.process.wait()
        self.process.stdin.close()
        self.database.engine.dispose()

    def folders(self, purpose):
        return list(self.temporary.glob(f"*/{purpose}-*"))

    def entrant(self, files, *, withhold=False):
        code = read_upload(zip_of(files), self.settings)
        with self.database.writing() as session:
            taken = accept_upload(session, self.settings, self._owner, "kadi", "bot", code)
        return Entrant(code_digest=taken.version.fingerprint, withhold_house_code=withhold)

    def player(self, files):
        """As Web, or the Engine, reaches it."""
        return relayed_player(self.settings, self.entrant(files), StoredBots(self.database))

    def begin(self, *entrants, tables=1, bank=10.0, **more):
        """Two tables are one deal, played once from each seat. It leaves a bot choices."""
        setup = Setup(
            match="1",
            game=spec_of(cardarena.load("kadi", seats=2)),
            clock=clock_of(bank, 0.01),
            entrants=[*entrants, Entrant(house="steady")][:2],
            tables=tables,
            rotated=True,
            budget=Budget(seconds=600, widest_wave=64),
            secret=bytes(16),
            **more,
        )
        return RefereedMatch(self.settings, setup, StoredBots(self.database))

    def play(self, files, *, withhold=False, **terms):
        match = self.begin(self.entrant(files, withhold=withhold), **terms)
        outcome, logs = match.result(lambda: None)
        reasons = [each.fault.reason for table in outcome.tables for each in table.forfeits]
        return Played(reasons, logs[0], outcome.spent_seconds[0])
