"""Matches that are refereed beside their bots: what the bots inherit, and who is blamed."""

import json
import os
import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from cardarena_services.remote import OurFault
from cardarena_services.runtime.peers import hosting
from harness.support import wait_until
from tests.runner.hosting import bot_that, is_running

WAITS = "open(f'{scratch}/{os.getpid()}.pid', 'w'); time.sleep(999)"


def parent_of(pid):
    return int(Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[1])


def waiting_bots(runner):
    return [int(note.stem) for note in runner.temporary.glob("*/scratch-*/*.pid")]


def test_a_forked_bot_inherits_no_descriptor_secret_house_code_or_random_numbers(runner):
    deed = """
        import json, random
        def is_open(number):
            try: return bool(os.fstat(number))
            except OSError: return False
        loaded = [name for name in sys.modules if "house" in name or name == "numpy"]
        import numpy
        print(json.dumps({
            "open": sum(map(is_open, range(256))), "loaded": loaded, "variables": dict(os.environ),
            "drawn": [numpy.random.default_rng().random(), numpy.random.random()],
        }))
    """
    lines = runner.play(bot_that(deed), tables=2, withhold=True).log.splitlines()
    first, second = map(json.loads, lines)

    # The standard three, its two pipes, and the file that its input was made of.
    assert (first["open"], first["loaded"]) == (6, [])
    assert runner.settings.runner_secret not in str(first)
    assert not set(first["drawn"]) & set(second["drawn"])


def test_a_bot_is_not_charged_for_the_time_that_its_rival_takes(runner):
    slow, quick = (
        runner.entrant(bot_that("time.sleep(1)", turn=100)),
        runner.entrant(bot_that("pass")),
    )

    outcome, _ = runner.begin(slow, quick, tables=40).result(lambda: None)

    assert len(outcome.tables) == 40 and not any(table.forfeits for table in outcome.tables)
    assert outcome.spent_seconds[0] > 2 and outcome.spent_seconds[1] < outcome.spent_seconds[0] / 2


@pytest.mark.parametrize("generations", [1, 2], ids=["its parent", "its referee"])
def test_when_a_process_of_ours_is_killed_no_bot_is_blamed_and_play_goes_on(runner, generations):
    match = runner.begin(runner.entrant(bot_that(WAITS)), bank=600)
    with ThreadPoolExecutor() as threads:
        result = threads.submit(match.result, lambda: None)
        (bot,) = (ours,) = wait_until(lambda: waiting_bots(runner), "the bot to think")
        for _ in range(generations):
            ours = parent_of(ours)
        environment = Path(f"/proc/{ours}/environ").read_bytes()
        os.kill(ours, signal.SIGKILL)
        with pytest.raises(OurFault, match=r"launcher was lost|referee's process ended"):
            result.result()

    assert runner.settings.runner_secret.encode() not in environment
    wait_until(lambda: not is_running(bot) and not runner.folders("scratch"), "it to be gone")
    assert runner.play(bot_that("pass")).reasons == []


def test_a_full_runner_makes_matches_wait_their_turn_but_not_a_trial(new_runner):
    runner = new_runner(runner_memory_mb=2600)  # Room for two bots, of which one is kept.
    waits = runner.entrant(bot_that(WAITS))

    def matches():
        return hosting(runner.settings.runner_address, runner.settings.runner_secret).matches

    with ThreadPoolExecutor() as threads:
        first = runner.begin(waits, bank=600)
        threads.submit(first.result, lambda: None)
        wait_until(lambda: waiting_bots(runner), "the first to play")
        second = threads.submit(runner.play, bot_that("pass"))
        wait_until(lambda: matches() == 2, "the second to come")
        assert runner.play(bot_that("pass"), urgent=True).reasons == []
        assert not second.done() and runner.hosting.capacity == 1
        first.interrupt()
        assert second.result().reasons == []
    wait_until(lambda: matches() == 0 and not runner.folders("scratch"), "all to be gone")


def test_a_game_that_was_edited_while_the_arena_ran_is_not_played(runner):
    with pytest.raises(OurFault, match="the code of kadi has changed: restart the arena"):
        runner.play(bot_that("pass"), game_digest="another")
