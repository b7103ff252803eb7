"""An arena whose processes start from docker-compose.yml's own commands and environment.

Only addresses change: each container's port becomes a free one on loopback.
"""

import os
import re
import secrets
import signal
import subprocess
from collections import defaultdict
from contextlib import suppress

import grpc
import httpx
import yaml
from prometheus_client.parser import text_string_to_metric_families
from sqlmodel import select

from cardarena import game_names
from cardarena.v1.arena_pb2 import SignUpRequest
from cardarena.v1.arena_pb2_grpc import ArenaServiceStub
from cardarena_services.db.database import Database
from cardarena_services.features.matches.queueing import live_workers
from cardarena_services.runtime.peers import is_serving
from cardarena_services.up.supervisor import LIFELINE
from harness.servers import Redis
from harness.support import CARDARENA, ROOT, free_port, wait_until
from harness.user import User

COMPOSE = yaml.safe_load((ROOT / "docker-compose.yml").read_text())
OURS = {
    name: service
    for name, service in COMPOSE["services"].items()
    if service.get("command", [""])[0] == "cardarena"
}
SERVICES = [name for name, service in OURS.items() if service["command"][1] == "serve"]
METRICS = "CARDARENA_METRICS_LISTEN"


def only_ladders(*games):
    """Settings that turn off every standard ladder but these."""
    return "".join(f"[ladders.{g}]\nenabled = false\n" for g in game_names() if g not in games)


class Stack:
    def __init__(
        self,
        postgres,
        folder,
        *,
        ladders=None,
        without=(),
        settings=None,
        database_url=None,
        command=CARDARENA,
    ):
        """`ladders` is TOML text. `settings` adds to every service's, as `{"name": value}`."""
        self.folder, self.command = folder, command
        self.postgres = postgres
        self.redis = Redis()
        self.database_url = database_url or postgres.new_database()
        self.database = Database(self.database_url)
        self.processes = {}
        self._wanted = [name for name in SERVICES if name not in without]
        self._settings = {f"CARDARENA_{k.upper()}": str(v) for k, v in (settings or {}).items()}
        self._ports = defaultdict(free_port)
        self._metrics_ports = defaultdict(free_port)
        self._secrets = defaultdict(lambda: secrets.token_hex(24))
        self._users = []
        self._ladders = None
        if ladders is not None:
            self._ladders = folder / "ladders.toml"
            self._ladders.write_text(ladders)
        self.secret = self._secrets["CARDARENA_SECRET"]
        self.server = self.environment("gateway")["CARDARENA_LISTEN"]
        self.url = f"http://{self.environment('web')['CARDARENA_LISTEN']}"
        self.http = httpx.Client(base_url=self.url, trust_env=False, timeout=30)

    def __enter__(self):
        try:
            self.redis.start()
            migrated = self.operator(*OURS["migrate"]["command"][1:], service="migrate")
            assert migrated.returncode == 0, migrated.stderr
            for name in self._wanted:
                self.start(name)
            for name in self._wanted:
                self.wait_for(name)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        for user in self._users:
            user.close()
        for name in list(self.processes):
            self.kill(name)
        self.redis.close()
        self.http.close()
        self.database.engine.dispose()

    def environment(self, service):
        """The service's own variables, as it gets them here."""
        variables = OURS[service]["environment"]
        return {key: self._local(service, str(value)) for key, value in variables.items()}

    def operator(self, *arguments, service="web"):
        """Run a `cardarena` command as if in that service's container."""
        return subprocess.run(
            [self.command, *map(str, arguments)],
            env=self._whole_environment(service),
            cwd=self.folder,
            capture_output=True,
            text=True,
        )

    def start(self, name, *wrapper, **variables):
        """A name such as "gateway#2" starts a replica. `wrapper` is a command to run it by."""
        service = name.partition("#")[0]
        if METRICS in OURS[service]["environment"]:
            variables = {METRICS: f"127.0.0.1:{self._metrics_ports[name]}"} | variables
        with (self.folder / f"{name}.log").open("a") as log:
            self.processes[name] = subprocess.Popen(
                [*wrapper, self.command, *OURS[service]["command"][1:]],
                env=self._whole_environment(service) | {LIFELINE: "1"} | variables,
                cwd=self.folder,
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    def start_gateway_replica(self, name):
        """Gives its public address, once it is serving."""
        public, relay = (f"127.0.0.1:{free_port()}" for _ in range(2))
        self.start(name, CARDARENA_LISTEN=public, CARDARENA_RELAY_LISTEN=relay)
        wait_until(lambda: is_serving(public), f"{name} to serve")
        return public

    def wait_for(self, service):
        def serving():
            assert self.processes[service].poll() is None, self.log(service)
            if "worker" in service:
                with self.database.reading() as session:
                    pid = self.processes[service].pid
                    return any(beat.name.endswith(f":{pid}") for beat in live_workers(session))
            if service != "web":
                return is_serving(self.environment(service)["CARDARENA_LISTEN"])
            with suppress(httpx.TransportError):
                return self.http.get("/openapi.json")

        wait_until(serving, f"{service} to serve")

    def kill(self, name):
        process = self.processes.pop(name)
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.communicate()

    def log(self, name):
        return (self.folder / f"{name}.log").read_text()

    def metrics(self, name):
        """Its samples, as Prometheus would scrape them."""
        page = self.http.get(f"http://127.0.0.1:{self._metrics_ports[name]}/metrics").text
        return [each for family in text_string_to_metric_families(page) for each in family.samples]

    def user(self, name=None, *, signed_up=True):
        user = User(self.server, self.folder / f"user-{len(self._users)}", self.command)
        self._users.append(user)
        if not signed_up:
            return user
        # Quicker than the command, and behind a proxy it spends no one else's quota.
        request = SignUpRequest(owner=name or f"owner-{secrets.token_hex(5)}")
        with grpc.insecure_channel(self.server, [("grpc.enable_http_proxy", 0)]) as channel:
            made = ArenaServiceStub(channel).SignUp(
                request, metadata=[("x-forwarded-for", request.owner)], timeout=60
            )
        return user.keep_token(request.owner, made.token)

    def rows(self, ladder):
        """The ladder's rows by (owner, bot)."""
        rows = self.http.get(f"/api/v1/ladders/{ladder}").raise_for_status().json()["rows"]
        return {(row["owner"], row["bot"]): row for row in rows}

    def all(self, model, *conditions):
        with self.database.reading() as session:
            return session.exec(select(model).where(*conditions)).all()

    def _whole_environment(self, service):
        outside = {k: v for k, v in os.environ.items() if not k.startswith("CARDARENA_")}
        if "CARDARENA_COMPILE" in os.environ:
            outside["CARDARENA_COMPILE"] = os.environ["CARDARENA_COMPILE"]
        return outside | {"OPENBLAS_NUM_THREADS": "1"} | self.environment(service) | self._settings

    def _local(self, service, value):
        # As if .env gave a secret for each variable that has no default.
        value = re.sub(r"\$\{(\w+):\?[^}]*\}", lambda found: self._secrets[found[1]], value)
        value = re.sub(r"\$\{\w+:?-([^}]*)\}", r"\1", value)
        if value.startswith("postgresql://"):
            return self.database_url
        if value.startswith("redis://"):
            return self.redis.url()
        for volume in OURS[service].get("volumes", ()):
            source, target, *_ = volume.split(":")
            if value == target:
                return str(
                    self._ladders if self._ladders and "ladders" in target else ROOT / source
                )
        hosts = "|".join([r"0\.0\.0\.0", r"127\.0\.0\.1", *COMPOSE["services"]])
        return re.sub(
            rf"\b(?:{hosts}):(\d+)", lambda found: f"127.0.0.1:{self._ports[found[1]]}", value
        )
