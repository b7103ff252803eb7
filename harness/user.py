"""Someone with a terminal, using an arena through the `cardarena` command."""

import json
import os
import secrets
import subprocess
from pathlib import Path
from textwrap import dedent

from harness.quick import not_quick
from harness.support import CARDARENA, wait_until

TWO_LINE_BOT = "def act(turn):\n    return turn.legal[0]\n"


class Running:
    """A command in the background, with both its outputs in one file."""

    def __init__(self, command, folder, environment):
        if {"up", "serve"} & set(command):
            not_quick("starts an arena")
        self._log = Path(folder) / f"output-{secrets.token_hex(4)}.log"
        with self._log.open("w") as log:
            self.process = subprocess.Popen(
                command,
                cwd=folder,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )

    @property
    def output(self):
        return self._log.read_text()

    def wait_for(self, text, seconds=90):
        def said():
            ended = self.process.poll() is not None
            assert text in self.output or not ended, f"it ended without {text!r}:\n{self.output}"
            return text in self.output

        wait_until(said, f"{text!r} in {self._log}", seconds)

    def finish(self):
        return self.process.wait(120)

    def kill(self):
        self.process.kill()
        self.process.wait()


class User:
    def __init__(self, server, folder, command=CARDARENA):
        self.folder, self.command = folder, command
        folder.mkdir(exist_ok=True)
        outside = {key: value for key, value in os.environ.items() if key != "CARDARENA_TOKEN"}
        self.environment = outside | {
            "CARDARENA_SERVER": server,
            "XDG_CONFIG_HOME": str(folder / ".config"),
        }
        self._started = []

    def sign_up(self, name=None):
        made = json.loads(self.ok("signup", name or f"owner-{secrets.token_hex(3)}", "--json"))
        self.name, self.token = made["owner"], made["token"]
        return self

    def keep_token(self, name, token):
        """As `signup` would have."""
        saved = {self.environment["CARDARENA_SERVER"]: {name: token}}
        self.write(".config/cardarena/credentials.json", json.dumps(saved))
        self.name, self.token = name, token
        return self

    def upload(self, arena, ladder, name, code):
        """Quicker than `submit`. Returns once the bot has passed its trial."""
        signed = {"Authorization": f"Bearer {self.token}"}
        route = f"/api/v1/me/bots/{ladder}/{name}?filename={name}.py"
        arena.http.put(route, content=dedent(code), headers=signed).raise_for_status()

        def verdict():
            bots = arena.http.get("/api/v1/me", headers=signed).json()["bots"]
            (newest,) = [
                b["versions"][0] for b in bots if (b["ladder"], b["bot"]) == (ladder, name)
            ]
            return newest["status"] != "trial" and newest

        assert (version := wait_until(verdict, "its trial", pause=0.2))["status"] == "active", (
            version
        )

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(dedent(text))
        return name

    def run(self, *arguments, **variables):
        return subprocess.run(
            [self.command, *map(str, arguments)],
            cwd=self.folder,
            env=self.environment | variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=180,
        )

    def ok(self, *arguments):
        """The output of a command that must succeed."""
        done = self.run(*arguments)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def refused(self, *arguments, status, **variables):
        """The one line with which a command must fail."""
        done = self.run(*arguments, **variables)
        assert done.returncode == status, done.stdout + done.stderr
        assert len(done.stderr.splitlines()) == 1, done.stderr
        return done.stderr

    def start(self, *arguments, **variables):
        command = [self.command, *map(str, arguments)]
        self._started.append(Running(command, self.folder, self.environment | variables))
        return self._started[-1]

    def close(self):
        for running in self._started:
            running.kill()


# Says "waiting" at its fifth real turn, and goes on once a file named "go" exists.
PAUSING_BOT = """
    import pathlib, time

    asked = 0

    def act(turn):
        global asked
        asked += 1
        if asked == 5:
            print("waiting", flush=True)
            while not pathlib.Path("go").exists():
                time.sleep(0.02)
        return turn.legal[0]
"""
