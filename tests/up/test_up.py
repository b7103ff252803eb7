import os
import platform
import signal
import socket
import sqlite3
import subprocess
from contextlib import closing

import pytest

from cardarena import CardarenaError, game_names
from cardarena_services import commands
from harness.local_arena import LocalArena, all_gone
from harness.stack import only_ladders
from harness.support import wait_until
from harness.user import User

NO_NAME_RESOLVES = """
    import os, socket, sys

    def refuse(event, arguments):
        looked_up = event.startswith(("socket.gethostby", "socket.getaddrinfo"))
        if looked_up and arguments[0] != "127.0.0.1":
            os._exit(9)

    sys.addaudithook(refuse)
"""


@pytest.fixture
def user(tmp_path):
    return User("", tmp_path)


@pytest.mark.long
def test_a_newcomers_first_run_and_a_second_that_outlives_a_service_and_leaves_no_orphan(user):
    with LocalArena(user) as arena:
        assert arena.url.startswith("http://127.0.0.1:")
        assert "another `cardarena up` is using" in user.refused("up", status=1)
        printed = [line.strip() for line in arena.output.splitlines() if line.startswith("  ")]
        script = " && ".join(printed) + " --tables 6"
        subprocess.run(script, shell=True, cwd=user.folder, env=user.environment, check=True)
        for game in game_names():
            wait_until(lambda game=game: len(arena.rows(game)) > 1, f"ratings in {game}", 180)
        before, services = arena.rows("kadi"), arena.services()
        arena.process.send_signal(signal.SIGINT)
        assert arena.finish() == 0
        assert all_gone(services)
        assert "Traceback" not in arena.output

    with LocalArena(user) as arena:
        after = arena.rows("kadi")
        assert after["first"]["tables"] == 6
        assert after["house:steady"]["tables"] >= before["house:steady"]["tables"]

        (engine,) = [pid for pid, command in arena.services().items() if "serve engine" in command]
        os.kill(engine, signal.SIGKILL)
        arena.wait_for("engine stopped, and is being started again")
        wait_until(lambda: arena.get("/healthz").status_code == 200, "the arena to recover")
        services = arena.services()
        arena.kill()
        wait_until(lambda: all_gone(services), "the services to end")

    with closing(sqlite3.connect(user.folder / "cardarena-data" / "arena.db")) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


@pytest.mark.parametrize("flag", ["--port", "--grpc-port"])
def test_a_port_in_use_is_named(user, flag):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        said = user.refused("up", "--port", 0, "--grpc-port", 0, flag, port, status=1)
    assert f"port {port} is in use: choose another with {flag}" in said


def test_the_greeting_names_an_open_ladder_and_no_name_has_to_resolve(user):
    user.write("cardarena-data/ladders.toml", only_ladders("richman"))
    user.write("site/sitecustomize.py", NO_NAME_RESOLVES)
    user.environment["PYTHONPATH"] = str(user.folder / "site")
    with LocalArena(user) as arena:
        assert "connect richman first_bot.py" in arena.output


def test_on_windows_it_says_what_to_use(monkeypatch):
    monkeypatch.setattr(platform, "system", lambda: "Windows")
    for command in (commands.up, lambda: commands.serve("web")):
        with pytest.raises(CardarenaError, match="use WSL, or docker compose"):
            command()


def test_a_mistake_in_the_ladders_stops_the_start(user):
    user.write("cardarena-data/ladders.toml", "[ladders.kadi]\nseats = 9\n")
    assert "ladders.kadi.seats" in user.refused("up", "--port", 0, "--grpc-port", 0, status=2)


def test_a_damaged_database_is_named_and_left_alone(user):
    user.write("cardarena-data/arena.db", "not a database, but somebody's notes\n" * 9)
    assert "cannot open the database" in user.refused("up", "--port", 0, "--grpc-port", 0, status=1)
    assert "notes" in (user.folder / "cardarena-data/arena.db").read_text()
