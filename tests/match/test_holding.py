"""A forced answer is held for as long as its bot takes over a chosen one."""

from random import Random

import pytest

from cardarena.match.batches import Ask, Choice, Question, Reply
from cardarena.match.holding import Holder

OVERHEAD = 0.0001


def held(holder, legal, seconds=0.0, action="pass", turns=1):
    ask = Ask(0, "m", [Question(table, 1, 0, b"", legal) for table in range(turns)], [])
    reply = Reply([Choice(table, 1, action) for table in range(turns)])
    return holder.seconds_to_hold(ask, reply, OVERHEAD + seconds)


def test_a_forced_pass_takes_as_long_as_a_chosen_pass_did():
    holder = Holder()
    assert held(holder, ["pass", "3"], 0.1) == held(holder, ["pass", "3"], 0.9, "3") == 0
    assert [held(holder, ["pass"]) for _ in range(5)] == pytest.approx([0.1] * 5)
    assert held(holder, ["pass"], turns=3) == pytest.approx(0.3)


def test_a_quick_bot_is_not_held_for_a_rare_stall():
    holder = Holder()
    for seconds in (0.00002, 0.5, 0.00003, 0.00002, 0.00004):
        held(holder, ["pass", "3"], seconds)
    assert {held(holder, ["pass"]) for _ in range(50)} == {0}


def test_one_long_thought_cannot_stall_the_match():
    holder = Holder()
    held(holder, ["pass", "3"], 9.0)
    assert sum(held(holder, ["pass"]) for _ in range(100)) == pytest.approx(36, abs=0.01)


@pytest.mark.parametrize(("thought", "is_held"), [(0.0, False), (0.005, True)])
def test_an_uneven_network_is_not_taken_for_thought(thought, is_held):
    holder, delays = Holder(), Random(1)
    for _ in range(100):
        held(holder, ["pass", "3"], thought + delays.uniform(0, 0.002))
        held(holder, ["pass"], delays.uniform(0, 0.002))
    assert any(held(holder, ["pass"], delays.uniform(0, 0.002)) for _ in range(5)) == is_held
