"""A closed season's marks outlast the upgrade that stopped reading them from the ladder."""

import csv
import sqlite3
from contextlib import closing
from pathlib import Path

from sqlmodel import select

from cardarena_services.db.database import Database
from cardarena_services.db.schema import migrate
from cardarena_services.features.seasons.export import marks_csv
from cardarena_services.features.seasons.models import Season
from tests.releases.recorded import read


def test_the_house_bots_that_an_entry_had_surely_beaten_stay_in_its_marks(tmp_path):
    file = tmp_path / "arena.db"
    file.write_bytes(read(Path(__file__).with_name("0.2.0") / "sqlite.db.gz"))
    with closing(sqlite3.connect(file)) as old, old:
        old.execute("UPDATE rating SET rating = 1500, deviation = 10, provisional = 0")
        for name, rating in (("plain", 1600), ("upload", 1500), ("house:random", 1400)):
            versions = "SELECT v.id FROM bot_version v JOIN bot b ON b.id = bot_id WHERE name = ?"
            old.execute(
                f"UPDATE rating SET rating = ? WHERE version_id IN ({versions})", (rating, name)
            )
    migrate(database := Database(f"sqlite:///{file}"))
    with database.reading() as session:
        season = session.exec(select(Season).where(Season.name == "spring")).one()
        rows = csv.DictReader(marks_csv(session, season).splitlines())
    database.engine.dispose()
    beaten = {row["entry"]: row["surely_beat"].split() for row in rows}
    assert beaten["upload"] == ["random"]
    assert (beaten["plain"][-1], "steady" in beaten["plain"]) == ("random", True)
