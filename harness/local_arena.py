"""`cardarena up`, run as a person would."""

import re
import subprocess

import httpx

from harness.programs import program
from harness.user import Running


class LocalArena(Running):
    def __init__(self, user, *more):
        arguments = [user.command, "up", "--port", "0", "--grpc-port", "0", *more]
        super().__init__(arguments, user.folder, user.environment)

    def __enter__(self):
        try:
            self.wait_for("Ctrl-C stops")
        except BaseException:
            self.kill()
            raise
        ready = re.search(r"^ready.* (http\S+), .* (\S+)$", self.output, re.MULTILINE)
        self.url, self.server = ready.groups()
        return self

    def __exit__(self, *_):
        self.kill()

    def client(self):
        return httpx.Client(base_url=self.url, trust_env=False, timeout=30)

    def get(self, path):
        return httpx.get(self.url + path, trust_env=False, timeout=30)

    def rows(self, ladder):
        return {row["bot"]: row for row in self.get(f"/api/v1/ladders/{ladder}").json()["rows"]}

    def services(self):
        """Each child's command, by process id."""
        return {pid: command for pid, parent, command in processes() if parent == self.process.pid}


def processes():
    listed = subprocess.run(
        [program("ps"), "-A", "-ww", "-o", "pid=,ppid=,stat=,args="], capture_output=True, text=True
    )
    rows = (line.split(maxsplit=3) for line in listed.stdout.splitlines())
    return [(int(pid), int(parent), args) for pid, parent, state, args in rows if "Z" not in state]


def all_gone(pids):
    return {pid for pid, _, _ in processes()}.isdisjoint(pids)
