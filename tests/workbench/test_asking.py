"""`cardarena ask` and `cardarena exploit`."""

import json

import pytest

import cardarena
from cardarena.match.replay import Replay
from cardarena.match.seat_replay import SeatReplay
from cardarena.workbench.exploit import run_exploit

UNFINISHED = """
variant = 'NT'
antes = [0, 0]
blinds_or_straddles = [1, 2]
min_bet = 2
starting_stacks = [400, 400]
actions = ['d dh p1 AsAh', 'd dh p2 ????', 'p2 cbr 20']
"""
TELLING = """
    EVENTS = True

    def act(turn):
        dealt = next(each.cards for each in turn.events if each.cards and each.seat == turn.seat)
        assert list(dealt) == list(turn.view.hand)
        turn.note = f"{turn.view.to_call} to call with {' '.join(dealt)}"
        return "fold" if turn.view.to_call else "check"
"""


def test_a_bot_is_asked_at_the_end_of_a_hand_that_stops_early(laptop):
    file, bot = laptop.write("hand.phh", UNFINISHED), laptop.write("bot.py", TELLING)
    found = json.loads(laptop.ok("ask", "holdem", bot, file, "--times", 3, "--json"))
    assert (found["counts"], found["note"]) == ({"fold": 3}, "18 to call with AS AH")
    assert (found["at"], found["seat"], found["played"]) == (1, 0, None)
    assert "does not give the cards" in laptop.refused(
        "ask", "holdem", bot, file, "--at", 0, status=2
    )
    assert "not of kadi" in laptop.refused("ask", "kadi", bot, file, status=2)
    cheat = laptop.write("cheat.py", "act = lambda turn: 'raise:9999'")
    assert "'raise:9999' is not legal" in laptop.refused("ask", "holdem", cheat, file, status=1)


@pytest.mark.parametrize("name", ["richman", "shenzhen"])
def test_a_bot_repeats_its_move_from_a_replay_or_from_one_seats_part_of_it(name, laptop, tmp_path):
    bot = laptop.write("bot.py", "act = lambda turn: turn.legal[-1]")
    bots = [lambda turn: turn.legal[-1]] * cardarena.load(name).seats
    cardarena.run_match(name, bots, tables=1, seed=1, jobs=1, replays=tmp_path / "kept")
    whole = next((tmp_path / "kept").iterdir())
    SeatReplay.cut_from(Replay.load(whole), 0).save(tmp_path / "own.json")
    for file in (whole, tmp_path / "own.json"):
        found = json.loads(laptop.ok("ask", name, bot, file, "--at", 0, "--json"))
        assert found["action"] == found["played"]
    assert "give --at, from 0 to" in laptop.refused("ask", name, bot, whole, status=2)


def test_a_bot_that_always_folds_is_beaten_for_the_blinds(laptop):
    command = "exploit", "holdem", laptop.write("bot.py", TELLING), "--hands", 4, "--seed", 1
    found = json.loads(laptop.ok(*command, "--bets-from", "preflop", "--jobs", 2, "--json"))
    assert found["wins"] == pytest.approx(75, abs=1) and found["tables"] == 4
    wins = {each["attack"].split()[0]: each["wins"] for each in found["attacks"]}
    assert wins == {"preflop:": pytest.approx(50, abs=1), "none:": pytest.approx(25, abs=1)}
    assert "only holdem" in laptop.refused("exploit", "kadi", "house:steady", status=2)


def test_the_attacker_shoves_its_good_hands_at_a_bot_that_always_calls():
    found = run_exploit(cardarena.load("holdem", hands=1), "house:caller", 6, "turn", 1, 1)
    assert found.wins > 500 and found.attacks[0].attack.endswith("bets over twice the pot")
