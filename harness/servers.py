"""Real Postgres and Redis: in containers where DOCKER_HOST names an engine, else local programs."""

import os
import pwd
import secrets
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

import psycopg
import redis

from harness.programs import program
from harness.quick import not_quick
from harness.support import free_port, wait_until


def docker_is_offered():
    """The tests never look for an engine, as one that they found might be serving others."""
    return bool(os.environ.get("DOCKER_HOST"))


class _Server:
    """Keeps its port through a restart."""

    def __init__(self):
        self.port = free_port()
        self._container = self._process = None

    def start(self):
        not_quick(f"starts {type(self).__name__}")
        if docker_is_offered():
            if self._container is None:
                self._container = self._make_container().start()
            else:
                self._container.get_wrapped_container().start()
        else:
            self._process = self._spawn()
        wait_until(self._answers, f"{type(self).__name__} to start")
        return self

    def stop(self):
        """Abruptly, as in a crash."""
        if self._container is not None:
            self._container.get_wrapped_container().kill()
        elif self._process is not None:
            self._process.send_signal(self.CRASH_SIGNAL)
            self._process.wait()

    def close(self):
        if self._container is not None:
            self._container.stop()
            self._container = None
        else:
            self.stop()


class Postgres(_Server):
    CRASH_SIGNAL = signal.SIGQUIT

    def __init__(self):
        super().__init__()
        self.password = secrets.token_hex(12)
        self._folder = None

    def url(self, database="postgres"):
        return f"postgresql://cardarena:{self.password}@127.0.0.1:{self.port}/{database}"

    def new_database(self, like="template1"):
        name = f"arena_{secrets.token_hex(4)}"
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} TEMPLATE {like}")
        return self.url(name)

    def close(self):
        super().close()
        if self._folder:
            shutil.rmtree(self._folder)

    def _make_container(self):
        from testcontainers.postgres import PostgresContainer

        container = PostgresContainer(
            "postgres:17", username="cardarena", password=self.password, driver="psycopg"
        )
        return container.with_bind_ports(5432, self.port)

    def _spawn(self):
        # Postgres will not run as root.
        user = pwd.getpwnam("nobody").pw_uid if os.geteuid() == 0 else None
        options = {"user": user, "cwd": "/", "stdout": subprocess.DEVNULL}
        initdb = Path(program("initdb")).resolve()
        if self._folder is None:
            self._folder = tempfile.mkdtemp(prefix="cardarena-postgres-")
            if user is not None:
                os.chown(self._folder, user, -1)
            setup = ["-U", "cardarena", "-A", "trust", "-E", "UTF8", "--locale=C", "--no-sync"]
            subprocess.run([initdb, "-D", self._folder, *setup], check=True, **options)
        listen = ["-h", "127.0.0.1", "-p", str(self.port), "-k", "", "-N", "300"]
        # No fsync: the tests crash the server, but never the machine.
        command = [initdb.with_name("postgres"), "-D", self._folder, "-F", *listen]
        return subprocess.Popen(command, stderr=subprocess.DEVNULL, **options)

    def _answers(self):
        try:
            psycopg.connect(self.url(), connect_timeout=2).close()
        except psycopg.OperationalError:
            return False
        return True


class Redis(_Server):
    CRASH_SIGNAL = signal.SIGKILL

    def url(self):
        return f"redis://127.0.0.1:{self.port}/0"

    def flush(self):
        with redis.Redis.from_url(self.url()) as client:
            client.flushall()

    def _make_container(self):
        from testcontainers.redis import RedisContainer

        return RedisContainer("redis:7").with_bind_ports(6379, self.port)

    def _spawn(self):
        listen = ["--bind", "127.0.0.1", "--port", str(self.port)]
        command = [program("redis-server"), *listen, "--save", ""]
        return subprocess.Popen(command, stdout=subprocess.DEVNULL, cwd=tempfile.gettempdir())

    def _answers(self):
        try:
            with redis.Redis.from_url(self.url()) as client:
                return client.ping()
        except redis.ConnectionError:
            return False
