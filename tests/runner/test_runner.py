"""What runs in the Runner, and what it leaves behind."""

import asyncio
import os
import platform
import resource
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

import grpc
import pytest

import cardarena
from cardarena import CardarenaError
from cardarena.match.driver import MatchTerms
from cardarena.match.spec import clock_of
from cardarena.v1.play_pb2 import GameSpec, MatchStart
from cardarena_services.features.accounts.models import Owner
from cardarena_services.features.accounts.quotas import Quotas
from cardarena_services.features.bots.submissions import Submissions
from cardarena_services.remote import OurFault
from cardarena_services.runner.hosted_bot import Host
from cardarena_services.runner.runtime import Runtime
from cardarena_services.runner.self_test import why_no_sandbox
from cardarena_services.runtime.peers import hosting
from cardarena_services.runtime.settings import Settings
from harness.programs import program
from harness.support import CARDARENA, ROOT, wait_until, zip_of
from tests.runner.hosting import bot_that, is_running

START = MatchTerms("1", cardarena.load("kadi"), clock_of(), bytes(16)).start_for(0, 1)

PYTHON_BOT = """
import asyncio, sqlite3, tempfile
import numpy
from helpers.weights import load

async def act(turn):
    with tempfile.TemporaryDirectory() as folder:
        sqlite3.connect(folder + "/notes.db").execute("create table notes (note)")
    turn.game.sample(turn.view, 1)
    weights = await asyncio.to_thread(load)
    return turn.legal[int(numpy.linalg.norm(numpy.eye(99) @ numpy.zeros(99)) * weights)]
"""

NODE_BOT = """
require("fs").writeFileSync(require("os").tmpdir() + "/notes", require("crypto").randomUUID());
const table = new Float64Array(20e6).fill(1);
require("readline").createInterface({ input: process.stdin }).on("line", async (line) => {
  const turn = JSON.parse(line);
  await require("fs").promises.readFile("bot.toml");
  console.error(process.memoryUsage().rss > 0 && table[0]);
  console.log(JSON.stringify({ table: turn.table, action: turn.legal[0] }));
});
"""

C_BOT = r"""
#include <stdio.h>
#include <string.h>
int main(void) {
  static char line[1 << 20];
  char table[99], action[99];
  while (fgets(line, sizeof line, stdin)) {
    sscanf(line, "{\"table\":\"%98[^\"]", table);
    sscanf(strstr(line, "\"legal\":["), "\"legal\":[\"%98[^\"]", action);
    printf("{\"table\":\"%s\",\"action\":\"%s\"}\n", table, action);
    fflush(stdout);
  }
}
"""

JAVA_BOT = r"""
public class Bot {
  public static void main(String[] arguments) {
    var lines = new java.util.Scanner(System.in);
    while (lines.hasNextLine()) {
      System.out.println(lines.nextLine().replaceFirst(
          "(.\"table\":\"[^\"]*\").*\"legal\":.(\"[^\"]*\").*", "$1,\"action\":$2}"));
    }
  }
}
"""


def check_plays(runner, files):
    played = runner.play(files)
    assert played.reasons == [], played.log


def test_python_has_numpy_asyncio_threads_our_rules_and_its_own_files(runner):
    helper = "def load():\n    return float(open('weights.txt').read())\n"
    check_plays(runner, {"bot.py": PYTHON_BOT, "helpers/weights.py": helper, "weights.txt": "2"})


def test_node_plays(runner):
    check_plays(runner, {"bot.js": NODE_BOT, "bot.toml": 'command = "node bot.js"'})


def test_node_is_held_to_the_memory_limit(runner):
    hoard = "const kept = []; for (let n = 0; n < 10; n++) kept.push(Buffer.alloc(2 ** 26));"

    played = runner.play({"bot.js": hoard + NODE_BOT, "bot.toml": 'command = "node bot.js"'})

    assert played.reasons and "allocation failed" in played.log


def test_condas_newest_node_plays_and_is_held_to_the_memory_limit(new_runner):
    runner = new_runner(bot_programs=program(str(ROOT / ".tools/newer/bin/node")))
    hoard = "const kept = []; for (let n = 0; n < 10; n++) kept.push(Buffer.alloc(2 ** 26));"
    manifest = {"bot.toml": 'command = "node bot.js"'}

    check_plays(runner, {"bot.js": NODE_BOT, **manifest})
    assert "allocation failed" in runner.play({"bot.js": hoard + NODE_BOT, **manifest}).log


def test_a_runtime_that_does_not_start_is_found_at_once_and_is_not_the_bots_fault(new_runner):
    runner = new_runner(bot_programs=f"{program('false')}:absent")

    assert runner.hosting.broken_programs.keys() == {"false", "absent"}
    assert "exited with status 1" in runner.hosting.broken_programs["false"]
    for name in ("false", "absent"):
        with pytest.raises(OurFault, match=f"{name} does not start here"):
            runner.play({"bot.x": "", "bot.toml": f'command = "{name} bot.x"'})

    async def upload():
        yield zip_of({"bot.x": "", "bot.toml": 'command = "absent bot.x"'})

    submissions = Submissions(
        runner.settings, runner.database, Quotas(runner.settings, runner.database)
    )
    with pytest.raises(CardarenaError, match="bots that use absent: it is not installed"):
        asyncio.run(submissions.take(Owner(name_key="ada"), "kadi", "bot", upload()))


def test_rules_that_the_runner_lacks_are_not_the_bots_fault(runner):
    start = MatchStart(game=GameSpec(name="kadi", seats=3, rules_version=99), clock=clock_of())
    with closing(runner.player(bot_that("pass"))) as player, pytest.raises(OurFault, match="99"):
        player.start(start)


def test_a_static_executable_plays_though_its_zip_lost_the_executable_bit(runner, tmp_path):
    build = [program("gcc"), "-static", "-xc", "-", "-o", tmp_path / "bot"]
    subprocess.run(build, input=C_BOT, text=True, check=True)

    check_plays(runner, {"bot": (tmp_path / "bot").read_bytes(), "bot.toml": 'command = "./bot"'})


def test_java_plays_from_its_source(runner):
    check_plays(runner, {"Bot.java": JAVA_BOT, "bot.toml": 'command = "java Bot.java"'})


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        ("ruby bot.rb", "cannot run ruby: this arena runs python, python3, node"),
        ("/bin/sh bot.rb", "cannot run /bin/sh: this arena runs"),
        ("./bot.rb", "cannot run ./bot.rb: it is not a Linux executable"),
    ],
)
def test_a_command_that_cannot_run_here_is_the_bots_fault(runner, command, reason):
    played = runner.play({"bot.rb": "puts 1", "bot.toml": f'command = "{command}"'})

    assert played.reasons[0].startswith(reason)


def test_a_repeated_deal_meets_a_fresh_process_and_an_empty_scratch_folder(runner):
    deed = "print(os.getpid(), os.listdir(scratch)); open(scratch + '/deal', 'w')"

    first, second = (
        line.split() for line in runner.play(bot_that(deed), tables=2).log.splitlines()
    )

    assert first[1] == second[1] == "[]"
    assert first[0] != second[0]
    assert not is_running(first[0]) and not is_running(second[0])


def test_the_log_keeps_its_end_within_the_limit_and_shows_none_of_our_paths(runner):
    deed = "os.write(2, b'\\xff\\0\\x1b[2J' * 30_000); print(); raise KeyError('last words')"

    log = runner.play(bot_that(deed), tables=2).log

    assert len(log.encode()) <= 64 * 1024
    assert log.startswith("[earlier output was dropped]")
    assert log.endswith("KeyError: 'last words'\n")
    assert 'File "bot.py"' in log
    assert not {"\0", "\x1b"} & set(log)


def start_a_spinning_bot(runner):
    """The player, and the id of its process."""
    spinning = """
import os, threading
def spin():
    while True: pass
threading.Thread(target=spin).start()
open(os.environ["TMPDIR"] + f"/{os.getpid()}.pid", "w")
def act(turn): pass
"""
    player = runner.player({"bot.py": spinning})
    assert not player.start(START).HasField("fault")
    (note,) = runner.temporary.glob("*/scratch-*/*.pid")
    return player, int(note.stem)


def test_a_bot_is_frozen_between_turns_and_ends_when_its_worker_goes(runner):
    player, pid = start_a_spinning_bot(runner)
    wait_until(lambda: "T (stopped)" in Path(f"/proc/{pid}/status").read_text(), "it to freeze", 20)

    player.close()

    wait_until(lambda: not is_running(pid) and not runner.folders("scratch"), "it to be gone", 20)


@pytest.mark.parametrize("options", [{}, {"landlock": False, "trust_bots": True}], ids=str)
def test_nothing_outlives_a_killed_runner(new_runner, options):
    runner = new_runner(**options)
    player, pid = start_a_spinning_bot(runner)

    runner.process.kill()

    wait_until(lambda: not is_running(pid), "the bot to end", 20)
    wait_until(lambda: not list(runner.temporary.iterdir()), "its files to go", 20)
    player.close()


def test_the_code_cache_is_bounded_and_evicted_code_is_sent_again(new_runner):
    runner = new_runner(code_cache_mb=3)
    bots = [bot_that("pass") | {"weights": os.urandom(1_200_000)} for _ in range(3)]

    for files in [*bots, bots[0], bots[0]]:
        check_plays(runner, files)

    assert len(runner.folders("code")) == 2


def test_a_sandbox_that_cannot_launch_is_our_fault(new_runner):
    runner = new_runner()
    check_plays(runner, bot_that("pass"))
    open_now = len(list(Path(f"/proc/{runner.process.pid}/fd").iterdir()))
    resource.prlimit(runner.process.pid, resource.RLIMIT_NOFILE, (open_now + 3,) * 2)

    with pytest.raises(OurFault, match="the Runner cannot play it"):
        runner.player(bot_that("pass")).start(START)


def test_without_landlock_the_runner_says_why_and_runs_nothing(new_runner):
    runner = new_runner(landlock=False)

    assert "does not offer Landlock" in runner.hosting.refusal
    with pytest.raises(OurFault):
        runner.play(bot_that("pass"))


def test_the_self_test_notices_a_sandbox_that_leaks_or_a_system_without_one(monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    leaky = Settings(bot_read_paths=str(tmp_path))
    with closing(Host(leaky, Runtime(leaky))) as host:
        assert why_no_sandbox(host) == (
            "the sandbox does not hold: a bot could read a file outside its own"
        )
        monkeypatch.setattr(platform, "system", lambda: "Darwin")
        assert "this is macOS" in why_no_sandbox(host)


def test_the_runner_answers_only_to_its_own_secret(runner):
    refusal = hosting(runner.settings.runner_address, "another secret").refusal

    assert grpc.StatusCode.UNAUTHENTICATED.name.lower() in refusal


def test_a_runner_that_others_can_reach_never_trusts_bots(runner):
    variables = {
        "CARDARENA_LISTEN": "0.0.0.0:0",
        "CARDARENA_TRUST_BOTS": "true",
        "CARDARENA_RUNNER_SECRET": runner.settings.runner_secret,
    }
    done = subprocess.run(
        [CARDARENA, "serve", "runner"], env=os.environ | variables, capture_output=True, timeout=60
    )

    assert done.returncode == 2
    assert b"loopback" in done.stderr
