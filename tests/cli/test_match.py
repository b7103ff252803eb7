"""`cardarena match`."""

import json
import os
import signal
import subprocess
import sys
from collections import Counter

import pytest

from cardarena.match.replay import Replay
from harness.programs import program
from harness.support import wait_until
from harness.user import TWO_LINE_BOT

CHANCY_BOT = """
    import random

    def act(turn):
        return random.choice(turn.legal) if turn.rng.random() < 0.2 else turn.legal[0]
"""


def test_files_folders_manifests_commands_and_house_bots_mix(laptop):
    lines = """
        import json, sys
        for turn in map(json.loads, sys.stdin):
            print(json.dumps({"table": turn["table"], "action": turn["legal"][0]}))
    """
    laptop.write("one.py", TWO_LINE_BOT)
    laptop.write("my bot/bot.py", "from helper import act")
    laptop.write("my bot/helper.py", TWO_LINE_BOT)
    laptop.write("lines/main.py", lines)
    laptop.write("lines/bot.toml", f"command = {json.dumps([sys.executable, 'main.py'])}")
    bots = ["one.py", "my bot", "lines", f"cmd:{sys.executable} lines/main.py", "house:steady"]

    report = laptop.match("kadi", *bots, "--replays", "kept", "--option", "hand_size=3", tables=2)

    assert [(bot["bot"], bot["faults"]) for bot in report["bots"]] == [(bot, 0) for bot in bots]
    assert report["turns"] == sum(bot["turns"] for bot in report["bots"])
    assert sum(bot["win_rate"] for bot in report["bots"]) == pytest.approx(1)
    replays = [Replay.load(path) for path in (laptop.folder / "kept").iterdir()]
    assert [replay.game.options["hand_size"] for replay in replays] == [3, 3]
    places = [replay.places[replay.players.index("one.py")] for replay in replays]
    assert report["bots"][0]["mean_place"] == sum(places) / 2


def test_the_same_seed_gives_the_same_tables_for_any_number_of_jobs(laptop):
    bots = (laptop.write("bot.py", CHANCY_BOT), "house:beginner", "house:steady")
    played = []
    for jobs in (1, 2):
        laptop.match("kadi", *bots, "--replays", jobs, tables=50, jobs=jobs)
        kept = (laptop.folder / str(jobs)).iterdir()
        played.append({path.name: path.read_text() for path in kept})
    assert len(played[0]) == 50
    assert played[0] == played[1]


def test_no_process_sees_a_deal_twice(laptop):
    code = """
        import os

        def act(turn):
            os.write(2, f"{os.getpid()} {turn.table.split('/')[1]}\\n".encode())
            return turn.legal[0]
    """
    bots = (laptop.write("bot.py", code), "house:steady", "house:steady")
    report = laptop.match("kadi", *bots, "--replays", "kept", tables=48, jobs=2)
    deals = [Replay.load(path).secret for path in sorted((laptop.folder / "kept").iterdir())]
    seen = {tuple(map(int, line.split())) for line in report["stderr"].splitlines()}
    assert set(Counter(deals).values()) == {3}
    assert len({(process, deals[table]) for process, table in seen}) == len(seen) > 40


def test_a_lone_bot_that_is_ranked_by_score_is_rated_at_its_mean(laptop):
    (bot,) = laptop.match("shenzhen", "house:random", "--rank-by", "score", tables=3)["bots"]
    assert bot["low"] < bot["rating"] == pytest.approx(bot["mean_score"])


def test_the_report_gives_intervals_time_and_faults_and_a_terminal_shows_progress(laptop):
    bots = ("house:steady", "house:random", "house:beginner")
    with laptop.terminal("match", "shenzhen", *bots, "--tables", 8, "--jobs", 1) as terminal:
        terminal.read_until("0/8")
        terminal.read_until("shenzhen seats=1: 8 tables")
        heading, *rows = terminal.read_until("± or brackets").strip().splitlines()[2:]
    assert all(word in heading for word in ("rating", "mean place", "score", "per turn", "faults"))
    intervals = [(row.split()[0], row.count("±") + row.count(" to ")) for row in rows]
    # The anchor's rating is fixed.
    assert intervals == list(zip(bots, (2, 3, 3), strict=True))


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ("kadi nope.py house:steady", "no such bot: nope.py"),
        ("kadi cmd:./nope house:steady", "cannot run ./nope"),
        ("kadi house:nope house:steady", "unknown kadi bot 'house:nope'"),
        ("kadi house:steady", "kadi seats 2 to 5, not 1"),
        ("kadi house:steady house:steady --option nope=1", "'nope'"),
    ],
)
def test_bad_input_is_one_line_and_status_2(laptop, arguments, reason):
    assert reason in laptop.refused("match", *arguments.split(), status=2)


@pytest.mark.parametrize(("jobs", "number"), [(1, "SIGINT"), (2, "SIGINT"), (2, "SIGTERM")])
def test_ctrl_c_ends_a_match_at_once_and_leaves_no_process(laptop, jobs, number):
    code = """
        import os, subprocess

        def act(turn):
            child = subprocess.Popen(["sleep", "600"])
            os.write(2, f"thinking {os.getppid()} {os.getpid()} {child.pid}\\n".encode())
            child.wait()
    """
    bot, ps = laptop.write("bot.py", code), program("ps")
    running = laptop.start("match", "kadi", bot, bot, "--bank", 600, "--jobs", jobs)
    running.wait_for("thinking")
    os.killpg(running.process.pid, getattr(signal, number))

    assert running.process.wait(30) == 128 + getattr(signal, number)
    assert "Traceback" not in running.output
    started = ",".join(word for word in running.output.split() if word.isdigit())

    def all_gone():
        states = subprocess.run([ps, "-o", "stat=", "-p", started], capture_output=True).stdout
        return all(state.startswith(b"Z") for state in states.split())

    wait_until(all_gone, "the bots to end", seconds=10)


def test_help_loads_nothing_heavy(laptop):
    done = laptop.run("--help", PYTHONPROFILEIMPORTTIME="1")
    loaded = {line.split("|")[-1].strip().partition(".")[0] for line in done.stderr.splitlines()}
    assert "typer" in loaded
    assert not loaded & {"numpy", "google", "grpc", "sqlalchemy", "celery", "fastapi", "textual"}


def test_each_bot_is_rated_by_place_or_by_score(laptop):
    quitter = laptop.write("bot.py", "def act(turn): return 'fold'")
    match = "gostop", "house:random", "house:steady", quitter, "--option", "hands=1"
    by_place = laptop.match(*match, tables=30)
    by_score = laptop.match(*match, "--rank-by", "score", tables=30)

    assert (by_place["unit"], by_score["unit"]) == ("elo", "chips")
    _, steady, last = by_place["bots"]
    assert (steady["low"], steady["rating"], steady["high"]) == (1500, 1500, 1500)
    assert last["low"] < last["rating"] < last["high"] < 1500
    *honest, last = by_score["bots"]
    for bot in honest:
        assert bot["low"] < bot["rating"] == pytest.approx(bot["mean_score"]) and bot["high"] < 35
    assert last["mean_score"] > 25 > 0.01 > last["rating"]


def test_a_clock_for_each_table_is_told_to_the_bot_and_charged_to_that_table_alone(laptop):
    code = """
        import time

        def act(turn):
            assert 0 <= turn.time_left <= 2
            if turn.table == "local/0" and turn.view.hand_number == 2:
                time.sleep(2.2)
            return "check" if "check" in turn.legal else "call"

        MAX_TABLES = 1
    """
    bots = laptop.write("bot.py", code), "house:caller"
    terms = "--tables", 4, "--option", "hands=2", "--jobs", 1, "--table-clock", 2
    report = json.loads(laptop.run("match", "holdem", *bots, *terms, "--json").stdout)
    assert report["bots"][0]["fault_reasons"] == {"timeout: its clock for this table ran out": 1}
    said = laptop.refused("match", "holdem", *bots, *terms, "--bank", 5, status=2)
    assert "--table-clock takes the place of --bank" in said
