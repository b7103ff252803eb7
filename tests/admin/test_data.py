"""Backing up, restoring, moving and pruning, through the operator's commands."""

import gzip
import re

import pytest
from sqlalchemy import select

from cardarena_services.admin.access import written
from cardarena_services.db.database import Database
from cardarena_services.db.schema import migrate
from cardarena_services.features import all_tables
from cardarena_services.features.bots.models import Upload
from cardarena_services.features.ladders.ladder_file import planned_ladders
from cardarena_services.features.ladders.preparation import prepare_ladders
from cardarena_services.features.ratings.refit import Refitter
from harness.played import add_bot, add_match, house_version
from harness.user import User


def contents(database):
    with database.engine.connect() as connection:
        return {
            table.name: connection.execute(select(table).order_by(*table.primary_key)).all()
            for table in all_tables().sorted_tables
        }


def play_some(database, owner):
    house = {house_version(database, name): name for name in ("steady", "beginner")}
    add_match(database, {add_bot(database, owner): "random", **house}, tables=6)


@pytest.fixture
def operator(tmp_path):
    return User("", tmp_path)


@pytest.fixture
def local(tmp_path):
    """As `cardarena up` leaves its data folder."""
    (tmp_path / "cardarena-data").mkdir()
    database = Database(f"sqlite:///{tmp_path / 'cardarena-data/arena.db'}")
    migrate(database)
    with database.writing() as session:
        prepare_ladders(session, planned_ladders(None))
        session.add(Upload(digest="d", archive=bytes(range(256))))
    play_some(database, "ada")
    Refitter(database).refit(1)
    return database


def test_a_roster_that_is_not_unicode_is_asked_about_before_it_is_stored(laptop, local):
    (laptop.folder / "class.csv").write_bytes("name\nIşıl Doğan\n".encode("cp1254"))
    with laptop.terminal("admin", "invite", "class.csv") as terminal:
        assert re.search("cp1254 +Turkish +Işıl Doğan", terminal.read_until("is right?"))
        assert not contents(local)["invite"]
        terminal.type("klingon", until="there is no encoding")
        terminal.type("cp1254", until="Işıl Doğan,inv-")
    assert [row.invitee for row in contents(local)["invite"]] == ["Işıl Doğan"]

    scripted = laptop.run("admin", "invite", "class.csv")
    assert scripted.returncode == 2 and "with --encoding" in scripted.stderr
    assert len(contents(local)["invite"]) == 1


def test_an_arena_goes_to_postgres_and_back_whole(operator, local, postgres):
    before, url = contents(local), postgres.new_database()
    assert len(before["played_table"]) == 6
    assert len(before["rating"]) == 3

    operator.ok("admin", "move", url)
    moved = Database(url)
    assert contents(moved) == before
    play_some(moved, "bob")
    assert "already has owners" in operator.refused("admin", "move", url, status=1)

    assert operator.run("admin", "backup", "all.gz", CARDARENA_DATABASE_URL=url).returncode == 0
    operator.ok("admin", "--data", "elsewhere", "restore", "all.gz")
    restored = Database(f"sqlite:///{operator.folder / 'elsewhere/arena.db'}")
    assert contents(restored) == contents(moved) != before
    moved.engine.dispose()


def test_a_bad_backup_changes_nothing(operator, local):
    operator.ok("admin", "backup", "all.gz")
    whole = (operator.folder / "all.gz").read_bytes()
    play_some(local, "bob")
    before = contents(local)
    newer = gzip.compress(gzip.decompress(whole).replace(b'"schema": "0', b'"schema": "9', 1))

    for data, status, words in (
        (whole[:-200], 2, "not a whole cardarena backup"),
        (newer, 1, "from a newer cardarena"),
    ):
        (operator.folder / "bad.gz").write_bytes(data)
        assert words in operator.refused("admin", "restore", "bad.gz", "--replace", status=status)
        assert contents(local) == before


def test_pruning_drops_replays_and_keeps_results(operator, local):
    before = contents(local)
    assert "0 tables" in operator.ok("admin", "prune", "--days", 1)
    said = operator.ok("admin", "prune", "--days", 0)
    assert "6 tables" in said and "1 upload" in said

    after = contents(local)
    pruned, whole = after.pop("played_table"), before.pop("played_table")
    assert after == before | {"upload": []}
    assert [(row.places, row.scores) for row in pruned] == [(r.places, r.scores) for r in whole]
    assert {(row.secret, row.actions) for row in pruned} == {(None, None)}


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("backup", "."), "is a folder"),
        (("move", "sqlite://"), "must name a file"),
        (("season", "open", "kadi", "far", "--closes", "9999-12-31T23:59-12:00"), "a century away"),
    ],
)
def test_an_odd_argument_gets_one_clear_line(operator, local, arguments, words):
    assert words in operator.refused("admin", *arguments, status=2)


def test_two_writers_of_one_file_do_not_mix(tmp_path):
    file = tmp_path / "arena.backup"
    with written(file) as first:
        first.write(b"first" * 9999)
        with written(file) as second:
            second.write(b"second")
        assert file.read_bytes() == b"second"
    assert file.read_bytes() == b"first" * 9999
    assert list(tmp_path.iterdir()) == [file]
