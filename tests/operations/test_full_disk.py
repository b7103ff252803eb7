import os
import shutil
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

import pytest

from harness.ladders import SHORT_TABLES
from harness.support import CARDARENA
from harness.user import Running, User
from tests.operations.machine import in_a_small_disk

pytestmark = pytest.mark.small_disk


def up_on(user, megabytes):
    (disk := user.folder / "disk").mkdir()
    ladders = user.write("ladders.toml", SHORT_TABLES)
    up = [CARDARENA, "up", "--port", "0", "--grpc-port", "0", "--data", disk, "--ladders", ladders]
    return Running([*in_a_small_disk(disk, megabytes), *up], user.folder, user.environment), disk


def test_up_will_not_start_on_a_full_disk(tmp_path):
    arena, disk = up_on(User("", tmp_path), 1)
    assert arena.finish() == 1
    (line,) = arena.output.splitlines()
    assert f"the disk that holds {disk} is full" in line


def test_up_stops_with_its_data_whole_when_the_disk_fills(tmp_path):
    arena, disk = up_on(User("", tmp_path), 64)
    try:
        arena.wait_for("Ctrl-C stops")
        # The mount is the arena's own. A handle on it keeps it after the arena has gone.
        handle = os.open(f"/proc/{arena.process.pid}/root{disk}", os.O_RDONLY)
        held = Path(f"/proc/self/fd/{handle}")
        with suppress(OSError):
            (held / "filler").write_bytes(bytes(64 * 1024 * 1024))
        assert arena.finish() == 1
    finally:
        arena.kill()

    assert f"the disk that holds {disk} is full" in arena.output.splitlines()[-1]
    assert "Traceback" not in arena.output
    for part in held.glob("arena.db*"):
        shutil.copy(part, tmp_path)
    os.close(handle)
    with closing(sqlite3.connect(tmp_path / "arena.db")) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert database.execute("SELECT count(*) FROM ladder").fetchone() == (1,)
