"""`export` of a folder, and as arrays."""

import json

import numpy as np
import pytest

import cardarena
from cardarena.rl import action_mask, choices, encode


@pytest.mark.parametrize(
    ("name", "arguments"), [("kadi", ["house:random"]), ("holdem", ["--option", "hands=10"])]
)
def test_the_arrays_hold_the_rows_that_export_prints(laptop, name, arguments):
    laptop.match(name, "house:steady", "house:random", *arguments, "--replays", "saved")
    laptop.write("saved/notes.txt", "not a replay")
    rows = [*map(json.loads, laptop.ok("export", "saved", "--bot", "house:steady").splitlines())]
    laptop.ok("export", "saved", "--bot", "house:steady", "--npz", "rows.npz")
    saved, game = dict(np.load(laptop.folder / "rows.npz")), cardarena.load(name)
    assert np.array_equal(saved["observations"], [encode(row["view"]) for row in rows])
    assert np.array_equal(saved["masks"], [action_mask(game, row["legal"]) for row in rows])
    for key in ("table", "seat", "place"):
        assert saved[f"{key}s"].tolist() == [row[key] for row in rows]
    assert set(saved["tables"]) == set(range(6))
    for row, action in zip(rows, saved["actions"], strict=True):
        named = choices(game, row["legal"])[action]
        assert named == row["action"] if row["action"] in row["legal"] else "raise:" in named


def test_arrays_that_cannot_be_written_are_refused(laptop):
    laptop.match("shenzhen", "house:random", "--replays", "saved", tables=1)
    laptop.match("kadi", *["house:random"] * 3, "--replays", "saved", tables=3)
    for target, complaint in [
        ("rows.npz", "has kadi and shenzhen"),
        ("nowhere/rows.npz", "no folder nowhere"),
        ("history.jsonl", "ending in .npz"),
    ]:
        assert complaint in laptop.refused("export", "saved", "--npz", target, status=2)
    assert not (laptop.folder / "rows.npz").exists()
