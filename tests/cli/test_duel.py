"""`cardarena duel`."""

import json

import pytest

import cardarena
from cardarena.games import game_type
from cardarena.sdk.bot.source import find_bot
from cardarena.workbench.duel import Duel
from cardarena.workbench.planner import Planner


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
    options = {"gostop": {"rules": "standard"}, "holdem": {"hands": 2}}.get(name, {})
    game = cardarena.load(name, seats, **options)
    bot = find_bot("house:random")
    result = Duel(Planner(game, bytes(16), None), bot, bot, 20, 6).play(jobs=1)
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


def test_by_score_no_lead_is_claimed_when_no_deal_was_finished(laptop):
    bot = laptop.write("bot.py", "import cardarena\ndef act(turn): raise cardarena.Abandon('down')")
    arguments = "duel", "gostop", bot, "house:steady", "--rank-by", "score", "--seed", 1
    found = json.loads(laptop.run(*arguments, "--json").stdout)
    assert (found["verdict"], found["tables"]) == ("undecided", 0)
    assert [found[key] for key in ("lead_low", "lead", "lead_high")] == [None] * 3
    assert "Nothing is known after 0 tables" in laptop.run(*arguments).stdout


def test_by_score_the_lead_is_in_chips_and_a_forfeit_scores_the_penalty(laptop):
    bot = laptop.write("bot.py", "def act(turn): return 'fold'")
    short = "--option", "hands=1", "--rank-by", "Score", "--jobs", 1
    found = duel(laptop, "gostop", bot, "house:steady", *short)
    assert (found["verdict"], found["unit"], found["tables"]) == ("not better", "chips", 240)
    # Its stand-in is `steady` itself, so without the penalty the two would be level.
    assert [found[key] for key in ("lead_low", "lead", "lead_high")] == [-30] * 3
    assert found["elo"] < -400
    refused = laptop.run("duel", "kaboom", bot, bot, "--rank-by", "score")
    assert (refused.returncode, "declares no forfeit_score" in refused.stderr) == (2, True)
