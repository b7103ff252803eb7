"""A leg within a budget, on a clock that the bots themselves move."""

import pytest

import cardarena
from cardarena.house import house_bot
from cardarena.match.batches import Reply
from cardarena.match.driver import MatchTerms, play_leg
from cardarena.match.house_player import HousePlayer
from cardarena.match.plan import plan_match
from cardarena.match.spec import fault
from cardarena.match.waves import Waves
from cardarena.v1.play_pb2 import FaultKind

TERMS = MatchTerms("m", cardarena.load("kadi", seats=2), None, bytes(16))
(LEG,) = plan_match(TERMS.game, 2, 120, TERMS.secret, rotate=False)
TURNS_A_TABLE = 40


class Timed(HousePlayer):
    """`pace` gives a turn's seconds, from how many tables it has been dealt so far."""

    def __init__(self, pace=lambda dealt: 0.0):
        super().__init__(house_bot("kadi", "steady"))
        self.house = False
        self.pace, self.seconds, self.seen, self.widest = pace, 0.0, set(), 0

    def send(self, batch):
        self.seen |= {turn.table for turn in batch.turns}
        self.widest = max(self.widest, len(batch.turns))
        self.seconds += self.pace(len(self.seen)) * len(batch.turns)
        super().send(batch)

    def finish(self, end):
        self.end = end


def play(bot, seconds=60, turns_a_table=TURNS_A_TABLE, **more):
    rival = HousePlayer(house_bot("kadi", "steady"))
    waves = Waves(seconds, turns_a_table, 16, clock=lambda: bot.seconds, **more)
    return play_leg(TERMS, LEG, [bot, rival], waves=waves).tables


@pytest.mark.parametrize("turns_a_table", [0, TURNS_A_TABLE])
def test_a_quick_bot_plays_every_table_in_full_waves(turns_a_table):
    bot = Timed(lambda dealt: 0.001)
    assert len(play(bot, turns_a_table=turns_a_table)) == 120
    assert (bot.widest, bot.end.undealt_tables) == (16, 0)


@pytest.mark.parametrize("turns_a_table", [0, TURNS_A_TABLE])
def test_a_slow_bot_ends_about_when_the_budget_does(turns_a_table):
    bot = Timed(lambda dealt: 0.5)
    tables = play(bot, turns_a_table=turns_a_table)
    assert 60 <= bot.seconds < 120
    assert bot.end.undealt_tables == 120 - len(tables) > 100


def test_every_deal_that_a_bot_has_seen_counts_however_it_times_its_stalling():
    bot = Timed(lambda dealt: 5.0 * (dealt >= 40))
    numbers = sorted(table.plan.table for table in play(bot))
    assert numbers == list(range(len(numbers)))
    assert bot.seen <= set(numbers)
    assert len(numbers) <= 40 + 16


def test_being_told_to_stop_finishes_the_open_tables():
    bot = Timed()
    tables = play(bot, stopping=lambda: len(bot.seen) >= 20)
    assert bot.seen <= {table.plan.table for table in tables}
    assert len(tables) <= 20 + 16
    assert not any(table.forfeits for table in tables)


def test_a_crash_forfeits_the_tables_that_open_later_too():
    bot = Timed()
    bot.receive = lambda: Reply([], fault(FaultKind.FAULT_KIND_CRASH, "it died"))
    tables = play(bot)
    assert [table.places[table.plan.seating[:].index(0)] for table in tables] == [2] * 120


@pytest.mark.parametrize(("quick_seconds", "asked_at_once"), [(0.0, 2), (60.0, 1)])
def test_quick_bots_are_asked_one_at_a_time_and_play_the_same(quick_seconds, asked_at_once):
    steps, waves = [], Waves(600, TURNS_A_TABLE, 16, quick_seconds=quick_seconds)
    tables = play_leg(TERMS, LEG, [Timed(), Timed()], steps.append, waves).tables
    assert max(len(step.asks) for step in steps) == asked_at_once
    in_order = sorted(tables, key=lambda table: table.plan.table)
    assert in_order == sorted(play(Timed()), key=lambda table: table.plan.table)


def test_every_batch_is_sent_before_any_is_awaited_and_a_failure_is_told_to_all():
    events = []

    class Failing(Timed):
        def send(self, batch):
            events.append("sent")

        def receive(self):
            raise cardarena.CardarenaError("the Runner was lost")

        def finish(self, end):
            events.append(end.void_reason)

    with pytest.raises(cardarena.CardarenaError):
        play_leg(TERMS, LEG, [Failing(), Failing()])
    assert events == ["sent", "sent", "the Runner was lost", "the Runner was lost"]
