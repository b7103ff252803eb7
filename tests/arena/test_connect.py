"""`cardarena connect`: versions, leaving, reconnecting and bad input."""

import json
import re
import signal

import pytest

from cardarena_services.features.matches.models import MatchStatus
from harness.support import ALWAYS_ASKS, free_port
from harness.user import PAUSING_BOT, TWO_LINE_BOT
from harness.wire import Wire
from tests.arena.history import check_stored_whole, finished_parts, parts_played
from tests.own_games import KUHN_BETS


def connect(*more, ladder="kadi", bot="bot.py", name="mine"):
    return "connect", ladder, bot, "--name", name, *more


def test_the_same_files_resume_their_rating_and_changed_ones_start_a_version(arena, user):
    user.write("bot.py", "from helper import act\n")

    def play(helper):
        user.write("helper.py", helper)
        user.ok(*connect("--tables", 3))
        row = arena.rows("kadi")[user.name, "mine"]
        return row["version"], row["tables"]

    assert play(TWO_LINE_BOT) == (1, 3)
    user.write("notes.py", "unrelated = True\n")
    assert play(TWO_LINE_BOT) == (1, 6)
    assert play(TWO_LINE_BOT.replace("0", "-1")) == (2, 3)
    assert play(TWO_LINE_BOT) == (1, 9)


def test_a_first_ctrl_c_finishes_the_open_tables_and_leaves(arena, user):
    user.write("bot.py", PAUSING_BOT)
    bot = user.start(*connect())
    bot.wait_for("waiting")
    bot.process.send_signal(signal.SIGINT)
    bot.wait_for("Finishing open tables")
    user.write("go", "")

    assert bot.finish() == 0
    ((match, entrant),) = finished_parts(arena, user.name)
    assert entrant.forfeits == 0
    assert f"{match.tables} tables played · rating" in bot.output


def test_a_second_ctrl_c_stops_at_once(user):
    user.write("bot.py", PAUSING_BOT)
    bot = user.start(*connect(ladder="blitz", name="hasty"))
    bot.wait_for("waiting")
    bot.process.send_signal(signal.SIGINT)
    bot.wait_for("Finishing open tables")
    bot.process.send_signal(signal.SIGINT)

    assert bot.finish() == 1
    assert "stopped at once" in bot.output
    assert "Traceback" not in bot.output


@pytest.mark.parametrize("returns_to", ["the same gateway", "another gateway"])
def test_after_a_dropped_stream_the_open_tables_go_on(arena, user, returns_to):
    user.write("bot.py", PAUSING_BOT)
    with Wire(arena.server) as wire:
        if returns_to == "another gateway":
            other = arena.start_gateway_replica("gateway#2")
        bot = user.start(
            *connect("--tables", 9, "--server", wire.address), CARDARENA_TOKEN=user.token
        )
        bot.wait_for("waiting")
        if returns_to == "another gateway":
            wire.target = other
        wire.cut()
        bot.wait_for("Connected again")
        user.write("go", "")
        assert bot.finish() == 0, bot.output
    if returns_to == "another gateway":
        arena.kill("gateway#2")

    ((match, entrant),) = parts_played(arena, user.name)
    assert (match.status, match.attempt, entrant.forfeits) == (MatchStatus.FINISHED, 1, 0)
    assert len(check_stored_whole(arena, match)) == 9


def test_a_bot_that_raises_sees_its_traceback_and_forfeits_only_those_tables(arena, user):
    user.write("bot.py", "def act(turn):\n    return turn.legal[1 // turn.seat - 1]\n")

    done = user.run(*connect("--tables", 9, ladder=ALWAYS_ASKS))

    assert done.returncode == 0
    assert done.stderr.count("Traceback") == 1
    assert 'bot.py", line 2, in act' in done.stderr
    assert "Forfeited a table (crash): ZeroDivisionError" in done.stdout
    ((match, entrant),) = finished_parts(arena, user.name)
    assert (entrant.forfeits, entrant.fault_kind) == (3, "crash")
    assert "ZeroDivisionError" in user.ok("status")
    for public in (f"/api/v1/matches/{match.id}", f"/api/v1/ladders/{ALWAYS_ASKS}/history.jsonl"):
        shown = arena.http.get(public).raise_for_status().text
        assert "it raised an error" in shown
        assert "ZeroDivisionError" not in shown
    check_stored_whole(arena, match)


@pytest.mark.parametrize(
    ("body", "kind", "told"),
    [
        ("return 'fold'", "illegal_action", "it answered 'fold', but the legal actions were"),
        ("import time; time.sleep(60)", "timeout", "the clock ran out"),
        ("import os; os._exit(3)", "crash", "its process exited with status 3"),
    ],
)
def test_a_faulty_bot_forfeits_and_is_told_why(arena, user, body, kind, told):
    user.write("bot.py", f"def act(turn):\n    {body}\n")

    said = user.ok(*connect("--tables", 4, ladder="blitz"))

    assert f"Forfeited a table ({kind}): {told}" in said
    ((match, entrant),) = finished_parts(arena, user.name)
    assert entrant.fault_kind == kind
    for table in check_stored_whole(arena, match):
        if table.forfeits:
            assert table.places[table.seating.index(entrant.number)] == 2


def test_bad_input_gets_one_clear_line(arena, user):
    user.write("bot.py", TWO_LINE_BOT)
    user.write("broken.py", "import no_such_module\n")
    down = f"127.0.0.1:{free_port()}"

    assert "does not know that token" in user.refused(*connect(), status=1, CARDARENA_TOKEN="ca_0")
    assert "'poker': choose from kadi" in user.refused(*connect(ladder="poker"), status=2)
    assert "no such bot: gone.py" in user.refused(*connect(bot="gone.py"), status=2)
    assert "choose from house:random" in user.refused(*connect(bot="house:wizard"), status=2)
    assert "No module named 'no_such_module' (broken.py, line 1)" in user.refused(
        *connect(bot="broken.py"), status=2
    )
    assert "cannot be a bot's name" in user.refused(*connect(name="<b>"), status=2)
    assert "takes only submitted bots" in user.refused(*connect(ladder="contest"), status=1)
    assert f"cannot reach an arena at {down}" in user.refused(*connect("--server", down), status=1)
    assert "is taken" in user.refused("signup", user.name.upper(), status=2)
    assert "is taken" in user.refused("signup", "House", status=2)
    stranger = arena.user(signed_up=False)
    stranger.write("bot.py", TWO_LINE_BOT)
    assert "run `cardarena signup NAME`" in stranger.refused(*connect(), status=2)


def test_a_bot_that_keeps_faulting_is_paused_and_its_owner_told(arena, user):
    user.write("bot.py", "MAX_TABLES = 2\ndef act(turn):\n    return 'fold'\n")
    said = user.refused(*connect(ladder="blitz"), status=1)
    assert "now paused: it forfeited most of its tables in 3 matches running" in said


def test_on_a_ladder_for_chips_each_command_gives_winnings_and_their_unit(arena, user):
    bot = user.write("bot.py", KUHN_BETS)
    said = user.ok("connect", "cup", bot, "--name", "bets", "--tables", 12)
    assert re.search(r"12 tables played · rating .* chips, provisional", said)
    row = arena.rows("cup")[user.name, "bets"]
    (version,) = json.loads(user.ok("status", "--json"))["bots"][0]["versions"]
    standing = version["standing"]
    assert (standing["unit"], standing["winnings"]) == ("chips", pytest.approx(row["winnings"]))
    assert -2 <= standing["low"] < standing["high"] <= 2
    assert re.search(r"chips +-?[\d.]+ chips +12 ", user.ok("status"))
