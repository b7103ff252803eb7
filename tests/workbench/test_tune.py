"""`cardarena tune`."""

import json
import os
import signal
import sys
from dataclasses import replace

import pytest

from cardarena import BadInput
from cardarena.sdk.bot.source import find_bot
from cardarena.workbench.tune.ranges import ranges_of
from cardarena.workbench.tune.report import run_tune

GUESS = '''
"""The guess nearest to a hidden number, which is about 70, wins."""

from cardarena import Amount, Rules


class Guess(Rules):
    seats = 2
    actions = ("guess:AMOUNT",)
    forfeit_score = -100

    def deal(self):
        self.number, self.guesses = self.luck.shuffled(range(50, 91))[0], []

    def legal(self):
        return [Amount("guess", 0, 100)] if len(self.guesses) < 2 else []

    def apply(self, action):
        self.guesses.append(int(action.partition(":")[2]))
        self.seat = len(self.guesses) % 2

    def view(self, seat):
        return {"seat": seat}

    def scores(self):
        return [-abs(guess - self.number) for guess in self.guesses]
'''
# On JSON lines, as each candidate starts a process. It stalls in its thirteenth, if it is asked to.
GUESSER = """
    import json, os, sys, time

    if os.path.exists(".stall"):
        with open(".stall", "a") as starts:
            starts.write(".")
    for turn in map(json.loads, sys.stdin):
        if os.path.exists(".stall") and os.path.getsize(".stall") > 12:
            print("stalled", flush=True)
            time.sleep(600)
        action = "guess:" + os.environ["CARDARENA_PARAM_AIM"]
        print(json.dumps({"table": turn["table"], "action": action}))
"""
# It has no aim of its own, so a tuning stalls at the fresh deals.
AIMLESS = """
    import json, os, sys

    aim = os.environ.get("CARDARENA_PARAM_AIM")
    answer = {"action": f"guess:{aim}"} if aim else {"error": "no aim", "abandon": True}
    for turn in map(json.loads, sys.stdin):
        print(json.dumps({"table": turn["table"], **answer}))
"""
FIRST_LEGAL = """
    import json, sys

    for turn in map(json.loads, sys.stdin):
        print(json.dumps({"table": turn["table"], "action": turn["legal"][0]}))
"""


@pytest.fixture
def guessing(laptop, own_game, monkeypatch):
    own_game(GUESS, "guess")
    laptop.write("bot/main.py", GUESSER)
    laptop.write("bot/bot.toml", f"command = {json.dumps([sys.executable, '-S', 'main.py'])}")
    monkeypatch.chdir(laptop.folder)


def test_it_finds_the_best_value_and_a_run_that_is_stopped_goes_on_to_the_same(laptop, guessing):
    whole = run_tune("guess.py", "bot@aim=20", ["aim=0:100"], tables=600, seed=1, jobs=1)
    assert 55 <= whole.best["aim"] <= 85 and whole.params == f"aim={whole.best['aim']}"
    assert 100 < whole.low < whole.gain < whole.high
    assert (whole.defaults, whole.fresh_deals) == ({"aim": 20}, 75)

    command = "tune", "guess.py", "bot@aim=20", "--param", "aim=0:100", "--tables", 600, "--seed", 1
    stall = laptop.folder / "bot" / ".stall"
    stall.touch()
    running = laptop.start(*command, "--jobs", 1)
    running.wait_for("stalled")
    os.killpg(running.process.pid, signal.SIGINT)
    assert running.finish() == 130
    assert "best so far" in running.output and "its gain is not known" in running.output

    stall.unlink()
    (journal,) = (laptop.folder / ".cardarena" / "tune").iterdir()
    journal.write_bytes(journal.read_bytes()[:-5])  # As a crash would leave it.
    resumed = json.loads(laptop.ok(*command, "--jobs", 2, "--json"))
    assert resumed | {"bots": None} == whole.to_json() | {"bots": None}
    assert 0 < resumed["bots"][0]["turns"] < whole.bots[0].turns
    assert not (laptop.folder / ".cardarena").exists()


@pytest.mark.parametrize("edited", ["guess.py", "bot/main.py"])
def test_an_edit_starts_a_stopped_run_afresh_until_it_is_undone(laptop, guessing, capsys, edited):
    def said():
        assert not run_tune("guess.py", "bot", ["aim=0:9"], tables=100, seed=1, jobs=1).finished
        return capsys.readouterr().err

    laptop.write("bot/main.py", AIMLESS)
    file = laptop.folder / edited
    before = file.read_text()
    assert said() == ""
    file.write_text(before + "# An edit.\n")
    assert said().startswith("Starting afresh")
    file.write_text(before)
    assert said().startswith("Going on")


def test_by_score_the_gain_is_in_points_and_a_parameter_that_does_nothing_gains_none(guessing):
    settings = {"tables": 100, "seed": 1, "jobs": 1, "rank_by": "score"}
    found = run_tune("guess.py", "bot@aim=0", ["aim=40:41"], **settings)
    assert found.low == found.gain == found.high == found.best["aim"]

    idle = run_tune("guess.py", "bot@aim=70", ["other=0:1.5"], **settings)
    assert idle.low == idle.high == 0 and "no clear gain" in repr(idle)
    assert idle.params == f"aim=70,other={idle.best['other']}"


def test_a_range_has_whole_numbers_only_if_its_ends_and_the_constant_are(tmp_path):
    (tmp_path / "bot.py").write_text("DEPTH = 2\nGREED = 0.5\n")
    bot = find_bot(str(tmp_path / "bot.py"))
    depth, greed = ranges_of(bot, ["depth=1:3", " Greed = -1 : 1"])

    assert [depth.value_at(share) for share in (0, 0.3, 0.4, 0.6, 0.7, 1)] == [1, 1, 2, 2, 3, 3]
    assert (depth.value_at(depth.start), greed.value_at(greed.start)) == (2, 0.5)
    assert ranges_of(bot, ["depth=1.0:3"]) == [replace(depth, whole=False)]
    for params, reason in (
        (["depth"], "NAME=LOW:HIGH"),
        (["depth=1:nan"], "NAME=LOW:HIGH"),
        (["depth=3:1"], "LOW must be below HIGH"),
        (["depth=1:2", "DEPTH=1:3"], "twice"),
        (["width=1:2"], "DEPTH, GREED"),
    ):
        with pytest.raises(BadInput, match=reason):
            ranges_of(bot, params)


def test_a_gain_by_score_is_in_the_unit_that_the_game_ranks_in(laptop, monkeypatch):
    monkeypatch.chdir(laptop.folder)
    laptop.write("bot/main.py", FIRST_LEGAL)
    laptop.write("bot/bot.toml", f"command = {json.dumps([sys.executable, '-S', 'main.py'])}")
    settings = {"tables": 100, "seed": 1, "jobs": 1, "options": {"hands": 1}}
    found = run_tune("holdem", "bot", ["idle=0:1"], against="house:caller", **settings)
    assert found.unit == "bb/100" and "gains +0 bb/100" in repr(found)


def test_a_value_that_stops_the_bot_loading_is_blamed_on_its_range(laptop, guessing):
    laptop.write("share.py", "PARTS = 2\nAIM = 100 // (PARTS - 1)\nact = lambda turn: 'guess:0'")
    with pytest.raises(BadInput, match=r"--param range holds a value .*ZeroDivisionError"):
        run_tune("guess.py", "share.py", ["parts=1:2"], tables=100, seed=1, jobs=1)
