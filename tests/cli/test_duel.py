"""`cardarena duel`."""

import json

import pytest

import cardarena
from cardarena.games import game_type
from cardarena.sdk.duel import Duel
from cardarena.sdk.source import find_bot


def duel(laptop, *arguments):
    return json.loads(laptop.ok("duel", *arguments, "--seed", 1, "--json"))


def test_a_stronger_bot_is_better_whatever_the_jobs_and_a_weaker_one_is_not(laptop):
    bots = ("house:steady", "house:beginner")
    found = duel(laptop, "kadi", *bots, "--jobs", 1)
    assert found == duel(laptop, "kadi", *bots, "--jobs", 2)
    assert found["verdict"] == "better"
    assert 0 < found["low"] < found["elo"] < found["high"]
    assert found["tables"] < 500
    said = laptop.ok("duel", "kadi", *reversed(bots), "--jobs", 1, "--seed", 1)
    assert "house:beginner is not better than house:steady" in said
    assert f"{-found['elo']:+.0f} Elo" in said


@pytest.mark.parametrize(
    ("name", "seats"),
    [(name, seats) for name in cardarena.game_names() for seats in game_type(name).seat_range],
)
def test_identical_bots_are_exactly_level_even_if_they_play_by_chance(name, seats):
    game = cardarena.load(name, seats, **({"rules": "standard"} if name == "gostop" else {}))
    bot = find_bot("house:random")
    result = Duel(game, bot, bot, 20, 6, bytes(16), None).play(jobs=1)
    assert (result.verdict, result.tables, result.estimate.elo) == ("undecided", 6, 0)


def test_an_unchanged_file_is_soon_found_no_better(laptop):
    bot = laptop.write("bot.py", "def act(turn): return turn.rng.choice(turn.legal[:2])")
    found = duel(laptop, "kadi", bot, bot, "--seats", 2, "--gain", 100, "--jobs", 1)
    assert (found["verdict"], found["elo"], found["tables"]) == ("not better", 0, 48)


def test_forfeits_lose_and_are_reported_in_a_game_of_one_seat(laptop):
    bot = laptop.write("bot.py", "def act(turn): return 'cheat'")
    done = laptop.run("duel", "shenzhen", "house:steady", bot, "--jobs", 1, "--seed", 1, "--json")
    found = json.loads(done.stdout)
    assert found["verdict"] == "better"
    assert found["faults"] == {"new": 0, "old": found["tables"] // 2}
    assert "bot.py forfeited" in done.stderr
