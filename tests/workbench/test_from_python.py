"""`run_match`, `run_duel` and `run_tournament`."""

import json
import sys
import threading
from functools import partial
from subprocess import run

import pytest

import cardarena
from cardarena import BadInput


def choose(turn, at=0):
    return turn.legal[at]


def test_a_script_plays_its_own_functions_on_several_cores_as_the_command_plays_a_file(laptop):
    code = "def act(turn):\n    return turn.rng.choice(turn.legal[:2])\n"
    script = """
import json, cardarena
print("started")
bots = [act, "house:steady"]
print(json.dumps(cardarena.run_match("kadi", bots, tables=20, seed=1, jobs=2).to_json()))
"""
    laptop.write("script.py", code + script)
    done = run([sys.executable, "script.py"], cwd=laptop.folder, capture_output=True, text=True)
    started, report = done.stdout.splitlines()
    ours = json.loads(report)["bots"][0]
    theirs = laptop.match("kadi", laptop.write("bot.py", code), "house:steady", tables=20)

    assert (started, ours["bot"], done.stderr) == ("started", "act", "")
    for field in ("turns", "mean_place", "mean_score", "rating", "low", "high"):
        assert ours[field] == theirs["bots"][0][field]


def test_a_class_an_object_and_a_partial_are_bots_and_a_name_stays_text_in_a_notebook():
    class Counting:
        asked = 0

        def act(self, turn):
            self.asked += 1
            return turn.legal[self.asked % 2]

    bots = {"<b>class</b>": Counting, "object": Counting(), "last": partial(choose, at=-1)}
    report = cardarena.run_match("kadi", bots, tables=1, seed=1, jobs=1)

    assert [(bot.bot, bot.faults, bot.tables) for bot in report.bots] == [(n, 0, 1) for n in bots]
    assert "<b>class</b>" in repr(report) and "<b>" not in report._repr_html_()
    assert report._repr_html_().count("<tr>") == 4


def test_an_object_hears_endings(capfd):
    class Listening:
        def act(self, turn):
            self.table = turn.table
            return turn.legal[0]

        def table_ended(self, ending):
            print("heard", self.table == ending.table)

    cardarena.run_match("kadi", [Listening(), "house:steady"], tables=1, seed=1, jobs=1)
    assert capfd.readouterr().err == "heard True\n"


def test_a_duel_takes_a_function():
    report = cardarena.run_duel("kadi", "house:steady", choose, seats=2, gain=100, seed=1, jobs=1)
    assert report.verdict == "better" and "house:steady is better than choose" in repr(report)


def holding(lock):
    return lambda turn: lock and turn.legal[0]


@pytest.mark.parametrize(
    ("bots", "settings", "reason"),
    [
        ("house:steady", {}, "in a list"),
        ([3, "house:steady"], {}, "3 is not a bot"),
        ([holding(threading.Lock()), choose], {}, "put it in a file"),
        ([choose, choose], {"tables": 0}, "tables must be a whole number"),
        ([choose, choose], {"seed": "one"}, "the seed must be"),
        ([choose, choose], {"rank_by": "luck"}, "place or score"),
    ],
)
def test_bad_arguments_are_named(bots, settings, reason):
    with pytest.raises(BadInput, match=reason):
        cardarena.run_match("kadi", bots, **settings)
