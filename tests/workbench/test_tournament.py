"""`cardarena tournament`."""

import json
from collections import Counter
from itertools import combinations

import pytest

import cardarena
from cardarena.match.replay import Replay

KINDS = ("random", "steady", "beginner", "steady", "random")


def test_every_lineup_plays_equally_often_from_every_seat_and_the_ratings_follow(tmp_path):
    bots = {f"{kind}-{at}": f"house:{kind}" for at, kind in enumerate(KINDS)}
    report = cardarena.run_tournament("kadi", bots, tables=240, seed=1, jobs=1, replays=tmp_path)
    tables = [Replay.load(path) for path in tmp_path.iterdir()]

    assert Counter(frozenset(table.players) for table in tables) == {
        frozenset(lineup): 24 for lineup in combinations(bots, 3)
    }
    assert set(Counter(seat for t in tables for seat in enumerate(t.players)).values()) == {48}
    assert [bot.bot for bot in report.bots] == list(bots)
    random, steady, *_ = report.bots
    assert random.low < random.rating < random.high < steady.low
    met = [dict(zip(table.players, table.places, strict=True)) for table in tables]
    gaps = [at["random-0"] - at["steady-1"] for at in met if {"random-0", "steady-1"} <= at.keys()]
    ahead = sum((gap > 0) + (gap == 0) / 2 for gap in gaps) / len(gaps)
    assert report.head_to_head[1][0] == pytest.approx(ahead) == 1 - report.head_to_head[0][1]


def test_the_house_fills_spare_seats_and_the_jobs_make_no_difference(laptop):
    command = "tournament", "kadi", "house:random", "house:beginner", "--tables", 60, "--seed", 1
    report = json.loads(laptop.ok(*command, "--jobs", 2, "--json"))
    alone = cardarena.run_tournament("kadi", command[2:4], tables=60, seed=1, jobs=1)

    assert [bot["rating"] for bot in report["bots"]] == [bot.rating for bot in alone.bots]
    assert [(bot["bot"], bot["rating"]) for bot in report["fillers"]] == [("house:steady", 1500)]
    assert report["tables"] == 60 and "head to head" in repr(alone)


def test_too_few_bots_or_tables_are_refused():
    with pytest.raises(cardarena.BadInput, match="number of bots"):
        cardarena.run_tournament("kadi", ["house:random"])
    with pytest.raises(cardarena.BadInput, match="5 bots need at least 15 tables"):
        cardarena.run_tournament("kadi", ["house:random"] * 5, tables=14)


def test_a_large_lead_in_score_is_written_out():
    bots = ["house:random", "house:caller"]
    report = cardarena.run_tournament("holdem", bots, tables=2, options={"hands": 2}, seed=1)
    lead = abs(report.head_to_head[0][1])
    assert lead > 500 and f"+{lead:.0f}" in repr(report)
