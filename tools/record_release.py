"""Records what a release stored and offered, for the tests in tests/releases to hold us to.

    python -m tools.record_release CHECKOUT

CHECKOUT is the release, with its own .venv. All that is recorded is made by that cardarena.
"""

import argparse
import csv
import gzip
import json
import re
import shutil
import signal
import sqlite3
import sys
import tempfile
import tomllib
from contextlib import closing
from pathlib import Path

from harness.local_arena import LocalArena
from harness.programs import program, run
from harness.servers import Postgres
from harness.support import ROOT, wait_until
from harness.user import TWO_LINE_BOT, User
from tests.releases.recorded import (
    HERE,
    decisions,
    entries_code,
    json_keys,
    play_on,
    read,
    seal_of,
)

PRINT_SEATS = (
    "import cardarena, json;"
    "print(json.dumps({name: cardarena.load(name).seats for name in cardarena.game_names()}))"
)
SEASON = "/api/v1/ladders/cup/seasons/spring"
POKER = "/api/v1/ladders/holdem/bots/ada/poker"
UPLOAD = {
    "bot.py": (
        "from choice import choose\n\n"
        "def act(turn):\n    turn.note = 'the last, ♠'\n    return choose(turn.legal)\n"
    ),
    "choice.py": "print('loaded, ♥')\n\ndef choose(legal):\n    return legal[-1]\n",
}
ROSTER = (
    "name,email,team\nStudent C,c@example.org,Aces\nStudent D,d@example.org,Aces\n"
    "Student E,e@example.org,\n"
)
PLAYED = ("kadi", "cup", "holdem")
FORFEITS = "def act(turn):\n    return 'no such action'\n"
JSON_COMMANDS = (
    "match kadi house:random house:steady --tables 2 --jobs 1 --seed 1",
    "duel kadi house:steady house:random --max-tables 8 --jobs 1 --seed 1",
    "match holdem house:caller house:steady --tables 2 --jobs 1 --seed 1",
    "duel holdem house:steady house:caller --max-tables 8 --jobs 1 --seed 1",
    "tournament kadi house:random house:steady house:beginner --tables 6 --jobs 1 --seed 1",
    "explain oogaah house:tempo=2+combo=1 --seed 1 --moves 2",
    "solve deal.txt",
)
# The set stays small if matches are short and the house soon rests.
BRIEF = {"CARDARENA_MATCH_SECONDS": "0.02", "CARDARENA_HOUSE_SECONDS": "0.01"}


def write(path, data):
    if not isinstance(data, bytes):
        data = (json.dumps(data, indent=1, ensure_ascii=False) + "\n").encode()
    path.write_bytes(gzip.compress(data, mtime=0) if path.suffix == ".gz" else data)


def record_interfaces(checkout, out):
    programs = checkout / ".venv/bin"
    write(out / "surface.txt.gz", run(programs / "python", "-P", HERE / "surface.py").encode())
    image = out / "protos.binpb.gz"
    run(
        Path(sys.executable).with_name("buf"),
        "build",
        "--exclude-source-info",
        "-o",
        image,
        checkout,
    )


def record_laptop(checkout, user, out):
    """Starters, examples and replays."""
    python = checkout / ".venv/bin/python"
    (out / "bots").mkdir()
    for game, seats in json.loads(run(python, "-P", "-c", PRINT_SEATS)).items():
        user.ok("new", game, game)
        shutil.copy(user.folder / game / "bot.py", out / "bots" / f"{game}.starter.py")
        rivals = [user.write("forfeits.py", FORFEITS), *["house:steady"] * (seats - 2)]
        options = ("--tables", 1, "--seed", 1, "--replays", out / "replays")
        user.ok("match", game, game, *rivals, *options)
    for example in (checkout / "examples").glob("*_bot.py"):
        shutil.copy(example, out / "bots" / f"kadi.{example.name}")
    for folder in (out, user.folder):
        shutil.copy(checkout / "examples/deals/sorted.txt", folder / "deal.txt")
    return {
        "replays": decisions(user, *sorted((out / "replays").iterdir())),
        "json": {command: json_keys(user, *command.split()) for command in JSON_COMMANDS},
    }


def record_arena(user, out):
    """ada has an upload on two ladders, bob an upload and a connected bot, and a team a bot."""
    shutil.copy(HERE / "ladders.toml", out)
    user.environment |= BRIEF
    with LocalArena(user, "--ladders", out / "ladders.toml") as arena, arena.client() as http:
        user.environment["CARDARENA_SERVER"] = arena.server
        ladders = [row["name"] for row in _ladders(http)]
        for name in set(ladders) - set(PLAYED):
            user.ok("admin", "pause", name)
        tokens = {"bob": user.sign_up("bob").token}
        user.ok("submit", "cup", user.write("plain.py", TWO_LINE_BOT), "--name", "plain")
        user.ok("connect", "kadi", "plain.py", "--name", "visitor", "--version", "1", "--tables", 4)
        user.ok("admin", "pause", "kadi")
        tokens |= _team(user)
        user.ok("admin", "signup", "open")
        tokens["ada"] = user.sign_up("ada").token
        for name, text in UPLOAD.items():
            user.write(f"upload/{name}", text)
        user.ok("submit", "cup", "upload", "--name", "upload")
        user.ok("submit", "holdem", "upload", "--name", "poker")
        wait_until(lambda: http.get(POKER).json()["shown"]["tables"], "the poker bot's rating")
        user.ok("admin", "pause", "holdem")
        user.ok("admin", "season", "open", "cup", "spring", "--budget", 24)
        user.ok("admin", "season", "close", "cup")
        wait_until(lambda: http.get(SEASON).json()["status"] == "closed", "the season to close")
        _knockout(user)
        user.ok("admin", "pause", "cup")
        wait_until(lambda: _at_rest(http), "the last matches to end")
        facts = {"tokens": tokens, "server": arena.server, "table": _open_table(http)}
        facts["json"] = {c: json_keys(user, *c.split()) for c in ("status", "logs upload")}
        http.headers["Authorization"] = f"Bearer {tokens['ada']}"
        answers = {route: http.get(route).raise_for_status().json() for route in _routes(http)}
        answers[facts["table"]["route"]] = http.get(facts["table"]["route"]).json()
        write(out / "answers.json.gz", answers)
        facts["histories"] = {}
        for name in PLAYED:
            history = http.get(f"/api/v1/ladders/{name}/history.jsonl").text
            facts["histories"][name] = decisions(user, user.write("history.jsonl", history))
        arena.process.send_signal(signal.SIGINT)
        assert arena.finish() == 0, arena.output
    shutil.copy(user.folder / ".config/cardarena/credentials.json", out)
    user.ok("admin", "season", "export", "cup", "spring", "spring.zip")
    facts["marks"] = user.ok("admin", "season", "marks", "cup", "spring")
    return facts | {"code": entries_code(user.folder / "spring.zip")}


def _team(user):
    """Its two members' tokens. The roster's third person never signs up."""
    invited = csv.DictReader(user.ok("admin", "invite", user.write("r.csv", ROSTER)).splitlines())
    tokens = {}
    for member, row in zip(("c", "d"), invited, strict=False):
        made = user.ok("signup", member, "--invite", row["code"], "--json")
        tokens[member] = json.loads(made)["token"]
    user.ok("submit", "cup", "plain.py", "--name", "shared")
    return tokens


def _knockout(user):
    """Three entries make two rounds, and both are revealed."""
    user.ok("admin", "season", "knockout", "cup", "spring", "--top", 3, "--budget", 8)
    for _ in range(2):
        reveal = ("admin", "season", "reveal", "cup", "spring")
        wait_until(lambda reveal=reveal: not user.run(*reveal).returncode, "a round of ties")


def _ladders(http):
    return [row["ladder"] for row in http.get("/api/v1/ladders").json()["rows"]]


def _matches(http, **filters):
    return http.get("/api/v1/matches", params={"limit": 500, **filters}).json()["rows"]


def _at_rest(http):
    return all(match["status"] in ("finished", "void") for match in _matches(http))


def _routes(http):
    yield from ("/api/v1/me", "/api/v1/me/bots/cup/upload/logs", "/api/v1/matches?limit=500")
    yield from (SEASON, f"{SEASON}/knockout", "/api/v1/ladders/cup/seasons", POKER)
    yield from (f"/api/v1/ladders/{ladder['name']}" for ladder in _ladders(http))
    for bot in (
        "cup/bots/ada/upload",
        "cup/bots/bob/plain",
        "kadi/bots/bob/visitor",
        "cup/bots/Aces/shared",
    ):
        yield f"/api/v1/ladders/{bot}"
    for match in _matches(http, status="finished"):
        yield f"/api/v1/matches/{match['id']}/tables?limit=500"
        if any(entrant["owner"] == "ada" for entrant in match["entrants"]):
            yield f"/api/v1/matches/{match['id']}/tables/0/replay"


def _open_table(http):
    """A person has made one move, and is asked for the next."""
    order = {
        "game": "gostop",
        "options": {"rules": "standard", "hands": "1"},
        "you": {"name": "Zoë"},
        "opponents": [{"bot": "house:steady"}],
    }
    opened = http.post("/api/v1/play/tables", json=order)
    assert opened.is_success, opened.text
    route = f"/api/v1/play/tables/{opened.json()['id']}"
    play_on(http, route, moves=1)
    return {"route": route, "cookies": dict(opened.cookies)}


def record_databases(user, out):
    user.ok("admin", "backup", out / "backup.jsonl.gz")
    with closing(sqlite3.connect(user.folder / "cardarena-data/arena.db")) as database:
        database.execute("VACUUM INTO ?", [str(user.folder / "compact.db")])
    write(out / "sqlite.db.gz", (user.folder / "compact.db").read_bytes())
    with closing(Postgres()) as postgres:
        url = postgres.start().new_database()
        user.ok("admin", "move", url)
        dump = run(program("pg_dump"), "--inserts", "--no-owner", "--no-privileges", url)
    # Without psql's own commands, so that any client can load it.
    write(out / "postgres.sql.gz", re.sub(r"(?m)^\\(un)?restrict .*\n", "", dump).encode())


def check_portable(out, *folders):
    for path in filter(Path.is_file, out.rglob("*")):
        for folder in folders:
            if f"{folder}/".encode() in read(path):
                sys.exit(f"error: {path.name} names {folder}, a folder of this machine")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("checkout", type=Path)
    checkout = parser.parse_args().checkout.resolve()
    command = checkout / ".venv/bin/cardarena"
    if not command.exists():
        sys.exit(f"error: {command} is missing: run `make .venv/.dev` in the release's checkout")
    version = tomllib.loads((checkout / "pyproject.toml").read_text())["project"]["version"]
    home = HERE / version
    if home.exists():
        sys.exit(f"error: {version} is recorded already, and a release's set never changes")
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch, "set")
        out.mkdir()
        with closing(User("", Path(scratch, "user"), command=command)) as user:
            record_interfaces(checkout, out)
            write(out / "laptop.json", record_laptop(checkout, user, out))
            write(out / "arena.json", record_arena(user, out))
            record_databases(user, out)
        check_portable(out, checkout, ROOT, Path.home(), tempfile.gettempdir(), sys.base_prefix)
        (out / "SEAL").write_text(seal_of(out))
        shutil.copytree(out, home)
    print(f"Recorded {home.relative_to(ROOT)}.")


if __name__ == "__main__":
    main()
