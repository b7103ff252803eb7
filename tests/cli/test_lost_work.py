"""What a command writes is whole or is the old file, and no run replaces another's work."""

import signal
import subprocess
import sys

import pytest

from cardarena.kit.network import Network
from cardarena.workbench.tune.journal import Journal
from tests.own_games import AUCTION

TRAIN = ("--width", "32", "--seed", "1")
# A game that says when it is well under way, and so when training has learnt something.
TELLING = """
import itertools
_count, _apply = itertools.count(), Auction.apply
def _telling(*arguments):
    if next(_count) == 60_000:
        print("under way", flush=True)
    return _apply(*arguments)
Auction.apply = _telling
"""


# Not `preexec_fn`: after a fork, this process's gRPC may write to the command's standard error.
LIMITED = """import os, resource, sys
resource.setrlimit(resource.RLIMIT_FSIZE, (int(sys.argv[1]),) * 2)
os.execv(sys.argv[2], sys.argv[2:])"""


def without_room(laptop, *arguments, stdout=subprocess.PIPE):
    """The one line with which it fails when no file can grow past that size."""
    room_bytes = 600 if "new" in arguments else 100  # So that a starter is begun.
    done = subprocess.run(
        [sys.executable, "-c", LIMITED, str(room_bytes), laptop.command, *arguments],
        cwd=laptop.folder,
        env=laptop.environment | {"TMPDIR": str(laptop.folder), "PYTHONDONTWRITEBYTECODE": "1"},
        stdout=stdout,
        stderr=subprocess.PIPE,
        text=True,
    )
    assert done.returncode in (1, 2) and done.stderr.count("\n") == 1, done.stderr
    return done.stderr


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_second_match_with_the_same_seed_keeps_the_firsts_replays(laptop):
    def play(rival):
        said = laptop.match("kadi", "house:random", rival, "--replays", "r", tables=2)["stderr"]
        return files_in(laptop.folder / "r"), said

    first, _ = play("house:steady")
    assert play("house:steady") == (first, "")
    both, said = play("house:random")
    assert first.items() < both.items() and len(both) == 4 and "kadi-1-run2-" in said


def test_with_no_room_each_command_says_so_and_leaves_every_file_as_it_was(laptop):
    laptop.match("kadi", "house:random", "house:steady", "--replays", "r", tables=2)
    laptop.write("old.npz", "an earlier export")
    before = files_in(laptop.folder)
    for command in (
        "export r --npz old.npz",
        "train oogaah trained --millions 0 --width 32",
        "match kadi house:random house:random --tables 2 --jobs 1 --replays r",
        "new kadi started --language rust",
        "new-game mine.py",
    ):
        assert "file too large" in without_room(laptop, *command.split())
        assert files_in(laptop.folder) == before, command
    with (laptop.folder / "rows.jsonl").open("w") as rows:
        assert "cannot write the output" in without_room(laptop, "export", "r", stdout=rows)
    laptop.ok("new", "kadi", "started", "--language", "rust")


@pytest.mark.parametrize(
    ("ending", "copying"), [(signal.SIGTERM, False), (signal.SIGHUP, False), (signal.SIGTERM, True)]
)
def test_training_that_is_told_to_end_keeps_its_network(laptop, ending, copying):
    game = laptop.write("auction.py", AUCTION + TELLING)
    teacher = ("--imitate", "house:random", "--imitate-millions", 1000) * copying
    running = laptop.start("train", game, "bot", "--millions", 1000, *teacher, *TRAIN)
    running.wait_for("under way")
    running.process.send_signal(ending)

    assert running.finish() == 128 + ending, running.output
    assert Network.load(laptop.folder / "bot/network.npz").weights[0].any()
    assert (laptop.folder / "bot/bot.py").exists()


def test_training_whose_folder_is_taken_meanwhile_keeps_both_bots(laptop):
    game = laptop.write("auction.py", AUCTION + TELLING)
    running = laptop.start("train", game, "bot", *TRAIN, TMPDIR=str(laptop.folder))
    running.wait_for("under way")
    laptop.write("bot/network.npz", "another's")
    running.process.terminate()

    assert running.finish() == 1
    (spare,) = laptop.folder.glob("cardarena-trained-*")
    assert str(spare) in running.output and Network.load(spare / "network.npz").weights
    assert (laptop.folder / "bot/network.npz").read_text() == "another's"


@pytest.mark.parametrize("seeds", [(1, 1), (1, 2)])
def test_two_tunings_at_once_leave_the_progress_of_one(tmp_path, monkeypatch, seeds):
    monkeypatch.chdir(tmp_path)
    first, second, idle = (Journal("command", "code", seed) for seed in (*seeds, 3))
    for leg in range(3):
        second.add([leg, 2])
        first.add([leg, 1])
    idle.discard()

    resumed = Journal("command", "code", 4)
    assert (resumed.seed, resumed.legs) == (1, [[0, 1], [1, 1], [2, 1]])
