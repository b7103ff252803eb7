"""What the network or the arena does to a connected bot is not held against it."""

import signal
import time

import grpc
import pytest

from cardarena.match.spec import seconds
from cardarena.v1.arena_pb2 import Heartbeat
from cardarena_services.features.matches.models import Match, MatchStatus
from cardarena_services.runtime.periodic import Periodic
from harness.raw_bot import RawBot
from harness.support import wait_until
from tests.arena.history import finished_parts, parts_played

# A first batch on this ladder must be answered within 2.8 s.
BLITZ = {"ladder": "blitz", "instance": "same", "table_limit": 2}


def forfeits_and_tables(arena, user):
    parts = wait_until(lambda: finished_parts(arena, user.name), "the match to end")
    return [(entrant.fault_kind, match.tables) for match, entrant in parts]


def test_the_same_hello_goes_on_counting_until_the_bot_has_left(arena, user):
    hello = {"instance": "same", "table_limit": 3, "max_tables": 2}
    with RawBot(arena.server, user.token, **hello) as dropped:
        next(dropped.batches())
    for in_all in (3, 6):
        with RawBot(arena.server, user.token, **hello) as bot:
            bot.play_on()
        assert sum(tables for _, tables in forfeits_and_tables(arena, user)) == in_all


def test_silence_after_heartbeats_is_a_dropped_stream_and_not_a_timeout(arena, user):
    with RawBot(arena.server, user.token, **BLITZ) as bot:
        bot.send(heartbeat=Heartbeat())
        next(bot.batches())
        assert bot.refusal() == (
            grpc.StatusCode.UNAVAILABLE,
            "the arena stopped hearing the bot's heartbeats",
        )
    with RawBot(arena.server, user.token, **BLITZ) as back:
        back.play_on()
    assert forfeits_and_tables(arena, user) == [("", 2)]


@pytest.mark.parametrize(("away_seconds", "lapses"), [(0.5, False), (2.5, True)])
def test_time_away_buys_nothing_and_forfeits_nothing(arena, user, away_seconds, lapses):
    """After the first batch, this ladder's bank is all that there is: 1.5 s."""
    with RawBot(arena.server, user.token, **BLITZ) as bot:
        bot.answer(next(batches := bot.batches()))
        seen = next(batches)
    time.sleep(away_seconds)
    with RawBot(arena.server, user.token, **BLITZ) as back:
        asked = next(back.batches())
        if asked.turns == seen.turns:
            assert not lapses
            assert seconds(asked.time_left) < seconds(seen.time_left) - away_seconds
        else:
            back.answer(seen)  # What it thought of while it was away.
        back.answer(asked)
        back.play_on()
    assert forfeits_and_tables(arena, user) == [("", 2)]


def test_heartbeats_buy_no_time_and_a_timeout_is_told_on_return(arena, user):
    with (
        RawBot(arena.server, user.token, **BLITZ) as bot,
        Periodic("beating", 0.5, lambda: bot.send(heartbeat=Heartbeat())),
    ):
        assert forfeits_and_tables(arena, user) == [("timeout", 2)]
        assert any(response.HasField("heartbeat") for response in bot.responses)
    with RawBot(arena.server, user.token, **BLITZ | {"table_limit": 0}) as back:
        welcome = next(back.responses).welcome
    assert "the clock ran out" in welcome.missed_forfeit.reason
    assert welcome.finished_matches == [str(parts_played(arena, user.name)[0][0].id)]


def test_a_stalled_gateway_is_not_charged_to_the_bot(arena, user):
    gateway = arena.processes["gateway"]
    with RawBot(arena.server, user.token, **BLITZ) as bot:
        batch = next(bot.batches())
        gateway.send_signal(signal.SIGSTOP)
        try:
            bot.answer(batch)
            time.sleep(3.5)  # The stall itself.
        finally:
            gateway.send_signal(signal.SIGCONT)
        bot.play_on()
    assert forfeits_and_tables(arena, user) == [("", 2)]


def test_a_match_waits_for_a_bot_that_is_briefly_away(arena, user):
    worker = arena.processes["network-worker"]
    worker.send_signal(signal.SIGSTOP)
    try:
        with RawBot(arena.server, user.token, **BLITZ):
            ((match, _),) = wait_until(lambda: parts_played(arena, user.name), "a match")
    finally:
        worker.send_signal(signal.SIGCONT)
    missed = Match.id == match.id, Match.attempt > 0, Match.status == MatchStatus.QUEUED
    wait_until(lambda: arena.all(Match, *missed), "an attempt to miss the bot")
    with RawBot(arena.server, user.token, **BLITZ) as back:
        back.play_on()
    assert [stored.id for stored, _ in finished_parts(arena, user.name)] == [match.id]
