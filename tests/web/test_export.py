import gzip
import json

import pytest

from cardarena.kit.views import as_json
from cardarena.match.replay import Replay
from harness.user import User


@pytest.fixture
def author(tmp_path):
    return User("127.0.0.1:1", tmp_path)


@pytest.fixture
def lines(web):
    return web.get("/api/v1/ladders/kadi/history.jsonl").text.splitlines()


def test_the_rows_play_the_table_again(author, lines):
    output = author.ok("export", author.write("h.jsonl", "\n".join(lines)))
    rows = [json.loads(line) for line in output.splitlines()]
    replay = Replay.from_json(json.loads(lines[0]))
    state = replay.game.new(replay.secret)
    for row in (row for row in rows if row["table"] == 0):
        assert row["view"] == as_json(state.view(state.seat))
        assert row["legal"] == [replay.game.actions[action] for action in state.legal()]
        assert row["place"] == replay.places[state.seat]
        state.apply(replay.game.action_ids[row["action"]])
    assert state.over
    assert {row["table"] for row in rows if row["player"] == "ada/first"} == {0, 1, 2, 4, 5}


def test_files_as_people_save_them_read_alike(author, lines):
    saved = {
        "clean": lines[0].encode(),
        "windows": f"\ufeff\r\n{lines[0]}\r\n\r\n".encode(),
        "powershell": lines[0].encode("utf-16"),
        "unmarked": lines[0].encode("utf-16-le"),
        "zipped": gzip.compress(lines[0].encode()),
        "indented": json.dumps(json.loads(lines[0]), indent=2).encode(),
    }
    for name, content in saved.items():
        (author.folder / name).write_bytes(content)
    tables = [[] for _ in saved]
    for row in map(json.loads, author.ok("export", *saved, "--bot", "ADA/first").splitlines()):
        tables[row.pop("table")].append(row)
    assert {row["player"] for row in tables[0]} == {"ada/first"}
    assert tables == [tables[0]] * len(saved)


def test_a_download_cut_short_is_reported_by_line(author, lines):
    cut = author.write("cut.jsonl", f"{lines[0]}\n{lines[1][:50]}")
    assert "cut.jsonl, line 2" in author.refused("export", cut, status=2)
    assert "no table" in author.refused("export", "-", status=2)
