import os
import pty
import select
import signal
import subprocess
import sys
import termios
import time

import pytest

from harness.support import CARDARENA

CRASHING = """
from cardarena.cli import main
from cardarena.terminal.table import Table
Table.press = lambda self, key: 1 / 0
main()
"""


def piped(*arguments, typed=""):
    command = [CARDARENA, *arguments]
    return subprocess.run(command, input=typed, capture_output=True, text=True, timeout=120)


def test_without_a_terminal_a_table_is_played_by_numbers():
    done = piped("play", "kadi", "--seats", "2", "--seed", "1", typed="1\n" * 2000)
    assert (done.returncode, done.stderr) == (0, "")
    assert "   1. " in done.stdout and "kadi seats=2, --seed 1" in done.stdout
    assert "\x1b" not in done.stdout


def test_an_amount_may_be_typed_in_the_words_of_its_button():
    table = "play", "holdem", "house:caller", "--seed", "1", "--option", "hands=1"
    told = piped(*table, typed="Raise to 9\nbet 5\nraise 7\ncheck\n").stdout
    assert all(f"Player {did}." in told for did in ("raises to 9", "bets 5", "bets 7"))


def test_a_forfeit_does_not_tell_the_bots_legal_actions(tmp_path):
    bot = tmp_path / "cheat.py"
    bot.write_text("def act(turn):\n    return 'nonsense'\n")
    done = piped(
        "play", "kadi", str(bot), "--seats", "2", "--seed", "1", typed="draw\n" + "1\n" * 2000
    )
    assert "cheat-1 forfeits (illegal action). The house plays on.\n" in done.stdout
    assert "legal actions" not in done.stdout + done.stderr and "You win!" in done.stdout
    assert done.stderr == "cheat-1 forfeited: it answered 'nonsense'\n"


def test_a_bot_that_wants_events_and_endings_gets_each_once_at_one_table(tmp_path):
    bot = tmp_path / "listens.py"
    bot.write_text(
        "EVENTS = True\ndef act(turn):\n"
        "    print(turn.table, sum(event.kind == 'deal' for event in turn.events))\n"
        "    return turn.legal[0]\n"
        "def table_ended(ending):\n    print('ended', ending.round)\n"
    )
    done = piped("play", "kadi", str(bot), "--seats", "2", "--seed", "1", typed="1\n" * 2000)
    first, *later, last = done.stderr.splitlines()
    assert (first, last) == ("play-1/0 2", "ended 1") and set(later) == {"play-1/0 0"}


def test_in_a_game_of_one_seat_the_bots_play_the_same_deal(tmp_path):
    bot = tmp_path / "cheat.py"
    bot.write_text("def act(turn):\n    return 'nonsense'\n")
    done = piped("play", "shenzhen", str(bot), "house:steady", "--seed", "1", typed="resign\n")
    rows = [line.split() for line in done.stdout.splitlines()[-6:-3]]
    assert [row[:2] for row in rows] == [["1", "steady-2"], ["2", "Player"], ["3", "cheat-1"]]
    assert "forfeited" in rows[2]


def test_the_plain_prompt_explains_bad_answers_and_asks_again():
    done = piped("play", "kadi", "--seed", "1", typed="\ufeff99\r\n\nAnnounce\nHINT\nquit\n")
    assert done.returncode == 0
    assert "'99' is not one of the choices" in done.stdout
    assert "This table is played without announcing." in done.stdout and "Hint: " in done.stdout
    assert done.stdout.count("   1. ") == 1


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["play", "kadi", "--seed", "1"], 1, "the input ended"),
        (["play", "kadi", "house:random", "house:random", "--seats", "2"], 2, "2 seats"),
        (["play", "kadi", "missing.py"], 2, "no such bot"),
        (["shenzhen", "missing.txt"], 2, "missing.txt"),
        (["shenzhen"], 2, "needs a terminal"),
    ],
)
def test_what_cannot_be_played_is_refused_in_a_line(arguments, status, cause):
    done = piped(*arguments)
    assert done.returncode == status
    assert cause in done.stderr and done.stderr.count("\n") == 1


def on_a_pty(command, ending, ready=b"Quit"):
    """What the command wrote and its status, once it has left the terminal's modes as they were."""
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    modes, output = termios.tcgetattr(theirs), b""
    environment = {**os.environ, "TERM": "xterm-256color", "COLUMNS": "80", "LINES": "24"}
    process = subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, env=environment)
    try:
        give_up_at = time.monotonic() + 90
        while (waiting := select.select([ours], [], [], 0.05)[0]) or process.poll() is None:
            assert time.monotonic() < give_up_at, output[-2000:]
            output += os.read(ours, 65536) if waiting else b""
            if ending and ready in output:
                assert termios.tcgetattr(theirs) != modes
                os.write(ours, ending) if isinstance(ending, bytes) else process.send_signal(ending)
                ending = None
        assert termios.tcgetattr(theirs) == modes
    finally:
        process.kill()
        os.close(ours)
        os.close(theirs)
    # The other screen, mouse reports and the hidden cursor.
    for undone, done in [(b"1049l", b"1049h"), (b"1003l", b"1003h"), (b"25h", b"25l")]:
        assert output.rindex(b"\x1b[?" + undone) > output.rindex(b"\x1b[?" + done)
    return output.rpartition(b"\x1b[?1049l")[2].decode(), process.returncode


@pytest.mark.parametrize(
    ("arguments", "ending"),
    [(["shenzhen"], b"q"), (["shenzhen"], b"\x03"), (["play", "kadi"], signal.SIGTERM)],
)
def test_the_terminal_is_restored_on_leaving(arguments, ending):
    after, status = on_a_pty([CARDARENA, *arguments], ending)
    assert status == 0 and "Traceback" not in after


def test_ctrl_c_leaves_while_a_bot_hangs_and_keeps_what_it_printed(tmp_path):
    bot = tmp_path / "hangs.py"
    bot.write_text("import time\nprint('loaded')\ndef act(turn):\n    time.sleep(600)\n")
    command = [CARDARENA, "play", "richman", str(bot), "--seed", "3", "--pace", "0"]
    after, status = on_a_pty(command, b"\x03", ready="▶ hangs-1".encode())
    assert status == 0 and "loaded" in after


def test_a_crash_restores_the_terminal_and_then_prints_its_traceback():
    after, status = on_a_pty([sys.executable, "-c", CRASHING, "play", "kadi"], b"x")
    assert status == 1
    assert "Traceback (most recent call last)" in after
    assert after.rstrip().endswith("ZeroDivisionError: division by zero")
