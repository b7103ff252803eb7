"""Ctrl-C prints the result so far."""

import json
import os
import signal
import subprocess
import sys

import pytest

STALLING_BOT = """
    import time

    tables = set()

    def act(turn):
        tables.add(turn.table)
        if len(tables) > 25:
            print("stalled", flush=True)
            time.sleep(600)
        return turn.legal[0]
"""


@pytest.mark.parametrize(
    "command",
    [
        "match kadi bot.py house:steady --tables 120",
        "duel kadi bot.py house:steady --seats 2 --gain 1",
        "tournament kadi bot.py house:steady --seats 2 --tables 2000",
    ],
    ids=lambda command: command.split()[0],
)
def test_the_result_so_far_is_printed(laptop, command):
    laptop.write("bot.py", STALLING_BOT)
    running = laptop.start(*command.split(), "--jobs", 1, "--bank", 600, "--seed", 1, "--json")
    running.wait_for("stalled")
    os.killpg(running.process.pid, signal.SIGINT)

    assert running.finish() == 130
    report, end = json.JSONDecoder().raw_decode(running.output, running.output.index("{"))
    assert report["interrupted"] and 40 <= report["tables"] <= 50
    assert running.output[end:].strip() == "Stopped by Ctrl-C: this is the result so far."


MARKS_AND_STALLS = """
    import os, time

    def act(turn):
        os.mkdir({mark!r})
        time.sleep(600)
"""
SIGNALLED_ON_ANOTHER_THREAD = """
    import os, signal, threading, time
    import cardarena

    def press():
        while not os.path.exists("stalled"):
            time.sleep(0.05)
        signal.raise_signal(signal.SIGINT)

    threading.Thread(target=press, daemon=True).start()
    try:
        cardarena.run_match("holdem", ["bot.py", "house:caller"], tables=2, jobs=1, bank=600)
    except KeyboardInterrupt:
        print("heard")
"""


def test_it_is_heard_though_it_breaks_no_wait(laptop):
    """As when it comes between two waits for a bot, where compiled code runs no handler."""
    laptop.write("bot.py", MARKS_AND_STALLS.format(mark=str(laptop.folder / "stalled")))
    script = [sys.executable, laptop.write("script.py", SIGNALLED_ON_ANOTHER_THREAD)]
    done = subprocess.run(script, cwd=laptop.folder, capture_output=True, text=True, timeout=30)
    assert done.stdout == "heard\n", done.stderr
