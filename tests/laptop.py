"""A bot author with no arena."""

import json
import os
import pty
import select
import subprocess
from contextlib import contextmanager, suppress

import pytest

from harness.support import free_port, wait_until
from harness.user import User


class Laptop(User):
    def match(self, game, *bots_and_options, tables=6, jobs=1):
        """The report, with what the command wrote to standard error under "stderr"."""
        settings = ("--tables", tables, "--jobs", jobs, "--seed", 1, "--json")
        done = self.run("match", game, *bots_and_options, *settings)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout) | {"stderr": done.stderr}

    def beats_random(self, game, bot, rivals, tables):
        report = self.match(game, bot, *["house:random"] * rivals, tables=tables)
        mine, *others = report["bots"]
        assert mine["faults"] == 0, report["stderr"]
        best_rival = min(other["mean_place"] for other in others)
        return mine["mean_place"] + mine["place_margin"] < best_rival

    @contextmanager
    def terminal(self, *arguments):
        """Runs a command on a pseudo-terminal."""
        ours, theirs = pty.openpty()
        streams = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
        command = [self.command, *map(str, arguments)]
        process = subprocess.Popen(command, cwd=self.folder, env=self.environment, **streams)
        os.close(theirs)
        try:
            yield Terminal(ours, process)
        finally:
            process.terminate()
            process.wait()
            os.close(ours)


class Terminal:
    def __init__(self, descriptor, process):
        self._descriptor, self.process, self._unread = descriptor, process, b""

    def read_until(self, text):
        def shown():
            with suppress(OSError):  # The command has ended.
                while select.select([self._descriptor], [], [], 0)[0]:
                    if not (data := os.read(self._descriptor, 65536)):
                        break
                    self._unread += data
            return text.encode() in self._unread

        wait_until(shown, repr(text), seconds=30)
        before, _, self._unread = self._unread.partition(text.encode())
        return before.decode()

    def type(self, line, until):
        os.write(self._descriptor, f"{line}\n".encode())
        return self.read_until(until)


@pytest.fixture
def laptop(tmp_path):
    author = Laptop(f"127.0.0.1:{free_port()}", tmp_path)
    yield author
    author.close()
