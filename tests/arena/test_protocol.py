"""What arena.proto promises a bot that speaks it directly."""

from contextlib import ExitStack

import grpc
import pytest

from cardarena.v1.arena_pb2 import Answers, Leave
from cardarena.v1.play_pb2 import Answer, FaultKind
from harness.raw_bot import RawBot
from harness.support import ALWAYS_ASKS, wait_until
from tests.arena.history import check_stored_whole, finished_parts

Code = grpc.StatusCode


@pytest.mark.parametrize(
    ("hello", "code", "words"),
    [
        ({"protocol_version": 9}, Code.FAILED_PRECONDITION, "protocol mismatch"),
        ({"rules_version": 9}, Code.FAILED_PRECONDITION, "rules mismatch"),
        ({"ladder": "po\0ker"}, Code.NOT_FOUND, "unknown game or ladder"),
        ({"bot": ""}, Code.INVALID_ARGUMENT, "cannot be a bot's name"),
        ({"fingerprint": "v\0"}, Code.INVALID_ARGUMENT, "printable"),
        ({"max_matches": 99}, Code.RESOURCE_EXHAUSTED, "at most 8 matches"),
    ],
)
def test_a_bad_hello_is_refused_by_name(arena, user, hello, code, words):
    with RawBot(arena.server, user.token, **hello) as bot:
        refused_with, details = bot.refusal()
    assert refused_with == code
    assert words in details


def test_hello_must_come_first(arena, user):
    with RawBot(arena.server, user.token, hello=False) as bot:
        bot.send(leave=Leave())
        assert bot.refusal() == (Code.INVALID_ARGUMENT, "the first message must be Hello")


@pytest.mark.parametrize("together", [True, False], ids=["in one message", "in two"])
def test_answering_twice_forfeits_that_table_alone(arena, user, together):
    with RawBot(arena.server, user.token, ladder="kaboom", table_limit=4) as bot:
        batch = next(bot.batches())
        repeated = batch.turns[0]
        if together:
            bot.answer(batch, [repeated, *batch.turns])
        else:
            bot.answer(batch)
            bot.answer(batch, [repeated])
        bot.play_on()

    faults = {end.table: end.fault.kind for end in bot.ended if end.HasField("fault")}
    assert faults == {repeated.table: FaultKind.FAULT_KIND_ANSWERED_TWICE}
    assert len(bot.ended) == 4


def test_a_bot_that_vanishes_forfeits_after_the_grace_period(arena, user):
    with RawBot(arena.server, user.token, ladder=ALWAYS_ASKS, table_limit=6) as bot:
        batch = next(bot.batches())
        bot.send(answers=Answers(match=batch.match, answers=[Answer(table=batch.turns[0].table)]))
        code, details = bot.refusal()
    assert code == Code.INVALID_ARGUMENT
    assert "has had no turn 0" in details

    ((match, entrant),) = wait_until(lambda: finished_parts(arena, user.name), "the match to end")

    assert (entrant.forfeits, entrant.fault_kind) == (6, "gone")
    assert "away for over 8 s" in entrant.fault_reason
    check_stored_whole(arena, match)
    with RawBot(arena.server, user.token, ladder=ALWAYS_ASKS, table_limit=0) as back:
        assert next(back.responses).welcome.missed_forfeit.reason == entrant.fault_reason


def test_one_process_at_a_time_plays_as_a_bot(arena, user):
    with RawBot(arena.server, user.token, instance="first", table_limit=3) as first:
        batch = next(first.batches())
        with RawBot(arena.server, user.token, instance="second") as second:
            assert second.refusal()[0] == Code.ALREADY_EXISTS
        # The same process may replace its own stream, and gets the unanswered turns again.
        with RawBot(arena.server, user.token, instance="first", table_limit=0) as again:
            assert next(again.responses).welcome.open_matches == [batch.match]
            resent = next(again.batches())
            assert resent.turns == batch.turns
            again.answer(resent)
            again.play_on()
    assert [end.HasField("fault") for end in again.ended] == [False] * 3


def test_a_bot_gets_no_more_tables_at_once_than_it_asked_for(arena, user):
    with RawBot(arena.server, user.token, max_tables=2, table_limit=5) as bot:
        bot.play_on()
    assert [match.tables for match, _ in finished_parts(arena, user.name)] == [2, 2, 1]


def test_reconnecting_again_and_again_buys_no_time(arena, user):
    hello = {"ladder": ALWAYS_ASKS, "instance": "same", "table_limit": 3}
    with ExitStack() as streams:
        # Each drop costs a second of this arena's eight.
        for _ in range(8):
            next(streams.enter_context(RawBot(arena.server, user.token, **hello)).batches())
            hello["table_limit"] = 0
        streams.enter_context(RawBot(arena.server, user.token, **hello))
        ((_, entrant),) = wait_until(lambda: finished_parts(arena, user.name), "the match to end")
    assert (entrant.forfeits, entrant.fault_kind) == (3, "gone")
