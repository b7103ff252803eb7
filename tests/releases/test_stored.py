"""The arena that a release stored opens whole and works, on SQLite and Postgres."""

import csv
import json
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

import httpx
import psycopg
import pytest

from harness.local_arena import LocalArena
from harness.stack import SERVICES, Stack
from harness.support import wait_until
from harness.user import TWO_LINE_BOT, User
from tests.releases.recorded import (
    RELEASES,
    decisions,
    entries_code,
    json_keys,
    losses,
    play_on,
    read,
    read_json,
)

DATABASES = ("sqlite", "postgres")
BACKUPS = ("backup-to-sqlite", "backup-to-postgres")
# The person's table has been idle since the release.
SETTINGS = {"table_idle_minutes": 100 * 365 * 24 * 60, "match_seconds": 0.2}
# A running ladder is fitted afresh, perhaps by a better method, and a house bot may have a new
# version. A closed season's figures never change.
REFITTED = (
    *("rating", "low", "high", "rank", "best_rank", "worst_rank", "beats_next", "provisional"),
    *("rated_at", "stale"),
)
WORDING = ("title", "summary", "text", "label", "prompt", "scene")


@dataclass
class Upgraded:
    release: Path
    facts: dict
    http: httpx.Client
    """With ada's token, and the cookie of the person's table."""
    ada: User
    """She has the credentials file that the release saved, and the operator's access."""
    answers: dict
    histories: dict
    """Both as they were before any test played on."""


@pytest.fixture(scope="module")
def upgraded(request, postgres, tmp_path_factory):
    """A database is upgraded in place and gets a whole arena. A backup gets only Web."""
    release, origin = request.param
    facts = read_json(release / "arena.json")
    ada = User("", tmp_path_factory.mktemp("upgraded"))
    ada.write("cardarena-data/ladders.toml", (release / "ladders.toml").read_text())
    data = ada.folder / "cardarena-data"
    url = postgres.new_database() if "postgres" in origin else f"sqlite:///{data}/arena.db"
    ada.environment["CARDARENA_DATABASE_URL"] = url
    if origin in BACKUPS:
        ada.ok("admin", "restore", release / "backup.jsonl.gz")
    elif origin == "sqlite":
        (data / "arena.db").write_bytes(read(release / "sqlite.db.gz"))
    else:
        with psycopg.connect(url) as connection:
            connection.execute(read(release / "postgres.sql.gz"))

    if origin == "sqlite":
        ada.environment |= {f"CARDARENA_{k.upper()}": str(v) for k, v in SETTINGS.items()}
        arena = LocalArena(ada)
    else:
        idle = set(SERVICES) - {"web"} if origin in BACKUPS else ["house-worker"]
        options = {"ladders": (release / "ladders.toml").read_text(), "settings": SETTINGS}
        arena = Stack(postgres, ada.folder, database_url=url, without=idle, **options)
    with ExitStack() as stack:
        stack.enter_context(arena)
        stack.enter_context(closing(ada))
        ada.environment["CARDARENA_SERVER"] = arena.server
        saved = (release / "credentials.json").read_text().replace(facts["server"], arena.server)
        ada.write(".config/cardarena/credentials.json", saved)
        http = httpx.Client(base_url=arena.url, trust_env=False, timeout=30)
        http.headers["Authorization"] = f"Bearer {facts['tokens']['ada']}"
        http.headers["Origin"] = arena.url
        http.cookies.update(facts["table"]["cookies"])
        stack.enter_context(closing(http))
        answers = {route: http.get(route) for route in read_json(release / "answers.json.gz")}
        histories = {
            name: http.get(f"/api/v1/ladders/{name}/history.jsonl") for name in facts["histories"]
        }
        yield Upgraded(release, facts, http, ada, answers, histories)


def from_each(*origins):
    """pytest shares a fixture between tests by the position of its parameter, so kinds go first."""
    cases = [(release, origin) for origin in origins for release in RELEASES]
    return pytest.mark.parametrize(
        "upgraded", cases, indirect=True, ids=lambda case: f"{case[0].name}-{case[1]}"
    )


@from_each(*DATABASES, *BACKUPS)
def test_the_api_tells_all_that_it_did(upgraded):
    """Ladders' settings, bots, logs, matches, tables, the season's standings and the open table."""
    for route, old in read_json(upgraded.release / "answers.json.gz").items():
        ignored = WORDING if "/seasons" in route else (*WORDING, *REFITTED)
        new = upgraded.answers[route].raise_for_status().json()
        if "rated_at" in old:
            old["rows"] = [row for row in old["rows"] if row["kind"] != "house"]
        assert losses(old, new, ignored) == [], route


@from_each(*DATABASES)
def test_it_has_the_ladder_of_a_game_that_the_first_release_lacked(upgraded):
    ladder = upgraded.http.get("/api/v1/ladders/holdem").raise_for_status().json()["ladder"]
    assert (ladder["seats"], ladder["unit"], ladder["widest_mean"]) == (2, "bb/100", 75)
    if (route := "/api/v1/ladders/holdem/bots/ada/poker") in upgraded.answers:
        wait_until(lambda: upgraded.http.get(route).json()["shown"]["winnings"], "its winnings")
        chart = upgraded.answers[route].json()["history"]
        assert chart and all(-75 <= point["low"] <= point["high"] <= 75 for point in chart)


@from_each(*DATABASES, *BACKUPS)
def test_stored_tables_replay_to_the_same_decisions(upgraded):
    # A match that was running when the release stopped is played again, and may have ended by now.
    listed = read_json(upgraded.release / "answers.json.gz")["/api/v1/matches?limit=500"]["rows"]
    finished = {match["id"] for match in listed if match["status"] == "finished"}
    for ladder, digest in upgraded.facts["histories"].items():
        lines = upgraded.histories[ladder].iter_lines()
        stored = [line for line in lines if json.loads(line)["match"] in finished]
        file = upgraded.ada.write("history.jsonl", "\n".join(stored))
        assert decisions(upgraded.ada, file) == digest


@from_each(*DATABASES, *BACKUPS)
def test_the_season_exports_the_code_that_was_entered(upgraded):
    upgraded.ada.ok("admin", "season", "export", "cup", "spring", "spring.zip")
    assert entries_code(upgraded.ada.folder / "spring.zip") == upgraded.facts["code"]


@from_each(*DATABASES, *BACKUPS)
def test_the_marks_and_every_members_token_are_as_they_were(upgraded):
    old = list(csv.DictReader(upgraded.facts.get("marks", "").splitlines()))
    marks = upgraded.ada.ok("admin", "season", "marks", "cup", "spring")
    assert losses(old, list(csv.DictReader(marks.splitlines()))) == []
    for token in upgraded.facts["tokens"].values():
        me = upgraded.http.get("/api/v1/me", headers={"Authorization": f"Bearer {token}"})
        assert me.raise_for_status().json()["bots"]


@from_each(*DATABASES, *BACKUPS)
def test_the_persons_table_plays_to_its_end(upgraded):
    table = upgraded.facts["table"]["route"]
    assert play_on(upgraded.http, table, moves=1000)["result"]
    replay = upgraded.http.get(f"{table}/replay").raise_for_status().text
    assert "Zoë" in upgraded.ada.ok("replay", upgraded.ada.write("table.json", replay))


@from_each(*DATABASES)
def test_the_saved_token_works_and_commands_print_every_key_that_they_did(upgraded):
    for command, keys in upgraded.facts["json"].items():
        assert set(keys) <= set(json_keys(upgraded.ada, *command.split())), command


@from_each(*DATABASES)
def test_the_upload_plays_on(upgraded):
    def shown():
        return upgraded.http.get("/api/v1/ladders/cup/bots/ada/upload").json()["shown"]

    before = shown()
    upgraded.ada.ok("admin", "resume", "cup")
    wait_until(lambda: shown()["tables"] > before["tables"], "the upload to be rated on new tables")
    upgraded.ada.ok("admin", "pause", "cup")
    assert (shown()["version"], shown()["fault_rate"]) == (before["version"], 0)


@from_each(*DATABASES)
def test_the_connected_bot_comes_back_as_the_same_version(upgraded):
    def shown():
        return upgraded.http.get("/api/v1/ladders/kadi/bots/bob/visitor").json()["shown"]

    before, ada = shown(), upgraded.ada
    ada.ok("admin", "resume", "kadi")
    bot = ada.write("bot.py", TWO_LINE_BOT)
    arguments = ("connect", "kadi", bot, "--name", "visitor", "--version", 1, "--tables", 2)
    done = ada.run(*arguments, CARDARENA_TOKEN=upgraded.facts["tokens"]["bob"])
    assert done.returncode == 0, done.stderr
    ada.ok("admin", "pause", "kadi")
    wait_until(lambda: shown()["tables"] == before["tables"] + 2, "its new tables to be rated")
    assert shown()["version"] == before["version"]
