"""However a worker fares, its match is stored once and no bot is blamed."""

import signal

import pytest

from cardarena_services.features.matches.models import MatchStatus
from cardarena_services.features.ratings.models import PairTotal
from cardarena_services.runtime.broker import PLAY_MATCH, celery_app
from cardarena_services.runtime.settings import Settings
from harness.raw_bot import RawBot
from harness.support import wait_until
from harness.user import PAUSING_BOT
from tests.arena.history import check_stored_whole, finished_parts, parts_played


@pytest.fixture(scope="module")
def arena(breakable_arena):
    return breakable_arena


def check_counted_once(arena, user, tables):
    ((match, entrant),) = finished_parts(arena, user.name)
    assert len(check_stored_whole(arena, match)) == tables
    assert entrant.forfeits == 0
    own = PairTotal.first_id == entrant.version_id, PairTotal.second_id == entrant.version_id
    assert [total.games for total in arena.all(PairTotal, *own)] == [tables]
    return match


def test_a_worker_killed_in_mid_match_leaves_it_to_be_played_again_on_fresh_deals(arena, user):
    with RawBot(arena.server, user.token, table_limit=6) as bot:
        first_attempt = next(bot.batches())
        arena.kill("network-worker")
        arena.start("network-worker")
        second_attempt = next(bot.batches())
        bot.answer(second_attempt)
        bot.play_on()

    assert [bool(end.void_reason) for end in bot.match_ends] == [True, False]
    assert {turn.view for turn in first_attempt.turns}.isdisjoint(
        t.view for t in second_attempt.turns
    )
    assert check_counted_once(arena, user, 6).attempt == 2


def test_a_task_delivered_again_changes_nothing(arena, user):
    celery = celery_app(Settings(broker_url=arena.redis.url()))

    def deliver_again():
        ((match, _),) = parts_played(arena, user.name)
        for _ in range(3):
            celery.send_task(PLAY_MATCH, args=[match.id], queue="network")

    with RawBot(arena.server, user.token, table_limit=6) as bot:
        batch = next(bot.batches())
        deliver_again()
        bot.answer(batch)
        bot.play_on()
    deliver_again()
    # Tasks are taken in order, so once this later match ends the repeats have been taken.
    with RawBot(arena.server, arena.user().token, table_limit=3) as later:
        later.play_on()

    assert check_counted_once(arena, user, 6).attempt == 1


def test_a_worker_frozen_past_its_lease_stores_nothing_when_it_wakes(arena, user):
    frozen = arena.processes["network-worker"]
    with RawBot(arena.server, user.token, table_limit=6) as bot:
        batch = next(bot.batches())
        frozen.send_signal(signal.SIGSTOP)
        wait_until(
            lambda: parts_played(arena, user.name)[0][0].status == MatchStatus.QUEUED,
            "the lease to lapse",
        )
        frozen.send_signal(signal.SIGCONT)
        bot.answer(batch)
        bot.play_on()

    assert bot.match_ends[0].void_reason
    check_counted_once(arena, user, 6)


@pytest.mark.parametrize("lost", ["gateway", "engine"])
def test_a_lost_service_voids_the_match_and_blames_no_bot(arena, user, lost):
    user.write("bot.py", PAUSING_BOT)
    bot = user.start("connect", "kadi", "bot.py", "--name", "mine", "--tables", 6)
    bot.wait_for("waiting")
    arena.kill(lost)
    user.write("go", "")
    arena.start(lost)

    assert bot.finish() == 0, bot.output
    assert "through no fault of the bot" in bot.output
    check_counted_once(arena, user, 6)
