"""An author on Windows, with an arena on Linux. Only `make try-windows` runs these."""

import json
import os
import re
import shutil
import subprocess

import pytest

from harness.local_arena import processes
from harness.support import ROOT, free_port, wait_until
from tests.laptop import Laptop
from tests.llm.stand_in import stand_in
from tests.own_games import KUHN
from tests.runner.test_runner import C_BOT
from tests.sdk.playing import ACT, LINES, write

HOME = ROOT / ".tools" / "windows"
WINE = {
    "WINEPREFIX": str(HOME / "prefix"),
    "WINEPATH": f"Z:{HOME / 'python'}",
    "WINEDEBUG": "-all",
    "WINEDLLOVERRIDES": "ucrtbase=n,b",  # For numpy.
}
# Ctrl-C reaches only a process that has the terminal as its own.
SCRIPT = f"""#!/bin/sh
[ -t 0 ] && stty rows 40 cols 120 && own="setsid --ctty"
exec $own wine "{HOME}/python/python.exe" -m cardarena "$@"
"""
TUNABLE = "PICK = 0\nprint('♥ loaded')\ndef act(turn):\n    return turn.legal[-PICK]\n"


class WindowsLaptop(Laptop):
    def __init__(self, server, folder):
        command = write(folder, {"under-wine": SCRIPT}) / "under-wine"
        command.chmod(0o755)
        super().__init__(server, folder / "Ada's bots é", command)
        self.environment |= WINE | {"XDG_CONFIG_HOME": f"Z:{folder}"}
        write(self.folder, {"my bot/bot.py": TUNABLE.replace("\n", "\r\n").encode("utf-8-sig")})

    def run(self, *arguments, typed="", **variables):
        """Through pipes, which Windows's Python writes in the legacy code page."""
        return subprocess.run(
            [self.command, *map(str, arguments)],
            cwd=self.folder,
            env=self.environment | variables,
            input=typed,
            capture_output=True,
            encoding="cp1252",
            timeout=180,
        )


@pytest.fixture(scope="module", autouse=True)
def _wine_stays_up():
    """Or each command would start it afresh, and leave its services holding our pipes."""
    quietly = {"env": os.environ | WINE, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    subprocess.run(["wineserver", "--persistent"], **quietly)
    subprocess.run(["wine", "cmd", "/c", "exit"], **quietly)
    yield
    subprocess.run(["wineserver", "--kill"], **quietly)


@pytest.fixture
def windows(tmp_path):
    return WindowsLaptop(f"127.0.0.1:{free_port()}", tmp_path)


def no_bot_is_left():
    return not [each for _, _, each in processes() if "python.exe" in each and "sdk.child" in each]


def test_an_author_starts_a_bot_plays_it_and_reads_a_replay(windows):
    assert 'match kadi "new bots/mine"' in windows.ok("new", "kadi", r"new bots\mine")
    bots = r"new bots\mine", r".\my bot\bot.py@pick=1"
    report = windows.match("kadi", *bots, "--replays", r"my replays\a", tables=40, jobs=2)
    assert [bot["faults"] for bot in report["bots"]] == [0, 0]

    assert "is dealt 2 of diamonds" in windows.ok("replay", r"my replays\a\kadi-1-00.json")
    assert "kadi: " in windows.ok("games")
    assert "better" in windows.ok("duel", "kadi", bots[0], "house:random", "--seed", 1)
    assert "--seed 1" in windows.run("play", "kadi", bots[1], "--seed", 1, typed="1\n" * 999).stdout
    assert "would accept it" in windows.ok("check", "kadi", bots[1])


def test_the_other_commands_that_need_no_arena_run(windows):
    bots = "my bot", "my bot@pick=1", "house:random"
    rated = windows.ok("tournament", "kadi", *bots, "--tables", 12, "--jobs", 2, "--json")
    assert [each["bot"] for each in json.loads(rated)["bots"]] == list(bots)
    windows.match("kadi", *bots, "--replays", "my replays", tables=3)
    assert json.loads(windows.ok("export", r"my replays\*.json").splitlines()[0])["legal"]
    assert windows.ok("explain", "kadi", "house:steady", "--seed", 1)
    assert "solv" in windows.ok("solve", f"Z:{ROOT}/examples/deals/sorted.txt", "--json")
    tuned = windows.ok("tune", "kadi", "my bot", "--param", "pick=0:1", "--tables", 100, "--json")
    assert "pick" in tuned.lower()
    assert json.loads(windows.ok("review", "kadi", "my bot", "--tables", 1, "--json"))
    windows.ok("new-game", r".\my game.py")
    windows.ok("check-game", r".\my game.py", "--tables", 5)


def test_other_languages_archives_builds_and_an_authors_own_game_play(windows):
    windows.ok("new", "kadi", "in js", "--language", "javascript")
    manifest = "build = 'python make.py'\r\ncommand = 'python build\\lines.py'\r\n"
    maker = f"import os; os.mkdir('build'); open('build/lines.py', 'w').write({LINES!r})"
    write(windows.folder / "made", {"bot.toml": manifest.encode("utf-16"), "make.py": maker})
    shutil.make_archive(windows.folder / "made", "zip", windows.folder, "made")
    write(windows.folder, {"my games/kuhn.py": KUHN, "my lines.py": LINES})

    report = windows.match("kadi", "made.zip", r'cmd:python ".\my lines.py"')
    assert [bot["faults"] for bot in report["bots"]] == [0, 0]
    # On a console, as Node cannot use a pipe from outside Wine for its standard error.
    with windows.terminal("match", "kadi", "in js", "house:random", "--tables", 4) as console:
        assert re.search(r"in js .*s +0\b", console.read_until("interval"))
    assert windows.match(r"my games\kuhn.py", "my bot", "house:random", jobs=2)["tables"] == 6


def test_a_language_model_plays(windows):
    write(windows.folder, {"kuhn.py": KUHN})
    with stand_in() as server:
        windows.environment |= server.variables
        model, _ = windows.match("kuhn.py", "llm:tiny", "house:random")["bots"]
    assert model["tokens"] and not model["faults"]


@pytest.mark.parametrize("name", ["bot.exe", "bot"])
def test_an_executable_plays_here_and_check_says_that_an_arena_needs_another(windows, name):
    folder = write(windows.folder / "in c", {"bot.toml": 'command = "./bot"'})
    build = ["x86_64-w64-mingw32-gcc", "-xc", "-", "-o", folder / "made.exe"]
    subprocess.run(build, input=C_BOT, text=True, check=True)
    (folder / "made.exe").rename(folder / name)

    assert windows.match("kadi", "in c", "house:random")["bots"][0]["faults"] == 0
    assert "it was built for Windows" in windows.run("check", "kadi", "in c").stderr


def test_a_bot_saves_its_work_at_the_end_and_one_that_hangs_is_ended(windows):
    saving = "import atexit\natexit.register(lambda: open('saved', 'w').write('all'))" + ACT
    write(windows.folder, {"saving.py": saving, "hung.py": "def act(turn):\n    while True: pass"})
    report = windows.match("kadi", "saving.py", "hung.py", "--bank", 1, tables=2, jobs=2)
    assert [bot["faults"] for bot in report["bots"]] == [0, 2]
    assert (windows.folder / "saved").read_text() == "all"
    wait_until(no_bot_is_left, "the bots to end", 20)


def test_ctrl_c_ends_a_match_with_its_bots(windows):
    with windows.terminal("match", "kadi", "my bot", "house:random", "--tables", 10**6) as console:
        for _ in range(2):
            console.read_until("loaded")
        assert "Traceback" not in console.type("\x03", until="so far")
        assert console.process.wait(30) == 130
    wait_until(no_bot_is_left, "the bots to end", 20)


def test_a_breakpoint_and_the_full_screen_table_use_the_console(windows):
    windows.write("stops.py", "def act(turn):\n    breakpoint()\n")
    with windows.terminal("match", "kadi", "stops.py", "house:random", "--tables", 1) as console:
        console.read_until("(Pdb)")
        console.type("p 6 * 7000 + 1\r", until="42001")
        console.type("quit\r", until="interval")
    with windows.terminal("play", "kadi", "--seed", 1) as console:
        console.read_until("Hint")
        console.type("\x03", until="\x1b[?1049l")  # The screen is given back.
        assert console.process.wait(30) == 0


def test_an_author_signs_up_submits_and_connects_until_ctrl_c(arena, tmp_path):
    server = arena.user(signed_up=False).environment["CARDARENA_SERVER"]
    windows = WindowsLaptop(server, tmp_path)
    assert "Saved in" in windows.ok("signup", "ada-on-windows")

    assert "passed its trial" in windows.ok("submit", "kadi", "my bot@pick=1", "--name", "first")
    assert "loaded" in windows.ok("logs", "first")
    assert "unrated" in windows.ok("challenge", "kadi", "first", "house:random", "--tables", 6)
    assert "python" in windows.ok("runtime")
    windows.ok("submit-token")
    windows.ok("retire", "first")
    windows.ok("rotate-token")
    with windows.terminal("connect", "kadi", "my bot", "--name", "second") as console:
        console.read_until("played")
        console.type("\x03", until="Finishing")
        assert console.process.wait(60) == 0
    assert len(json.loads(windows.ok("status", "--json"))["bots"]) == 2


@pytest.mark.parametrize("command", ["up", "serve web"])
def test_an_arena_says_where_to_run_it(windows, command):
    assert "use WSL, or docker compose" in windows.refused(*command.split(), status=1)
