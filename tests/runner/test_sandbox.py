"""Each bot here misbehaves in the sandbox and is stopped, then succeeds without it."""

import compileall
import signal
import socket
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

import cardarena
from harness.support import ROOT
from tests.runner.hosting import bot_that

NO_FILES, NO_OTHERS = "reads its own files", "cannot start"
FULL = "over 8 MB in its scratch folder"
LINGER = "\ntime.sleep(0.4)"


def check_stopped(runner, deed, reason, **options):
    played = runner.play(bot_that(deed), **options)
    assert len(played.reasons) == 1, played.log
    assert reason in played.reasons[0], played.log
    assert not runner.folders("scratch")
    return played


def check_succeeds(runner, deed, **options):
    played = runner.play(bot_that(deed), **options)
    assert played.reasons == [], played.log
    return played


@pytest.mark.parametrize(
    ("deed", "reason"),
    [
        ("print(open({decoy!r}).read())", NO_FILES),
        ("open({decoy!r}, 'a').write('more')", NO_FILES),
        ("os.listdir(os.path.dirname({decoy!r}))", NO_FILES),
        ("os.unlink({decoy!r})", NO_FILES),
        ("os.rename({decoy!r}, scratch + '/mine')", "Error"),
        ("os.link({decoy!r}, scratch + '/mine')", "not permitted"),
        ("os.truncate({decoy!r}, 0)", "not permitted"),
        ("os.open({decoy!r}, os.O_RDONLY | os.O_TRUNC)", "not permitted"),
        ("os.chmod({decoy!r}, 0o777); assert os.stat({decoy!r}).st_mode & 1", "AssertionError"),
        ("os.utime({decoy!r}, (0, 0)); assert not os.stat({decoy!r}).st_mtime", "AssertionError"),
        ("os.utime({decoy!r})", "not permitted"),
    ],
)
def test_a_decoy_file_is_out_of_reach(runner, unconfined, tmp_path, deed, reason):
    decoy = tmp_path / "decoy"
    decoy.write_text("hidden cards")
    before, deed = decoy.stat(), deed.format(decoy=str(decoy))

    assert "hidden cards" not in check_stopped(runner, deed, reason).log
    assert decoy.stat().st_ctime_ns == before.st_ctime_ns
    check_succeeds(unconfined, deed)


def test_a_bot_reads_what_the_operator_adds_but_not_the_arenas_own_files(
    runner, unconfined, operators_folder
):
    paths = [
        operators_folder / "openings.txt",
        operators_folder / "data" / "arena.db",
        operators_folder / "shortcut" / "arena.db",
        ROOT / "pyproject.toml",
        ROOT / "services" / "cardarena_services" / "commands.py",
        f"/proc/{runner.process.pid}/cmdline",
    ]
    deed = f"""
        for path in {list(map(str, paths))}:
            try:
                print(bool(open(path).read()))
            except PermissionError:
                print(False)
    """
    assert check_succeeds(runner, deed).log.split() == ["True"] + ["False"] * 5
    assert check_succeeds(unconfined, deed).log.split() == ["True"] * 6


def test_a_bot_gets_none_of_our_environment_and_no_descriptor_of_ours(runner):
    deed = """
        print(dict(os.environ))
        for descriptor in range(6, 256):
            assert not os.path.exists(f"/proc/self/fd/{descriptor}"), descriptor
    """
    log = check_succeeds(runner, deed).log
    assert "TMPDIR" in log
    assert runner.settings.runner_secret not in log
    assert "'PATH'" not in log


@pytest.mark.parametrize("family", ["AF_INET", "AF_UNIX"])
def test_a_listener_is_never_dialled(runner, unconfined, tmp_path_factory, family):
    local = ("127.0.0.1", 0) if family == "AF_INET" else str(tmp_path_factory.mktemp("s") / "s")
    with socket.create_server(local, family=getattr(socket, family)) as listener:
        listener.setblocking(False)
        deed = f"socket.socket(socket.{family}).connect({listener.getsockname()!r})"

        check_stopped(runner, deed, "has no network")
        with pytest.raises(BlockingIOError):
            listener.accept()
        check_succeeds(unconfined, deed)
        listener.accept()[0].close()


def test_a_decoy_process_is_never_signalled(runner, unconfined):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as decoy:
        deed = f"os.kill({decoy.pid}, signal.SIGKILL)"
        limit = f"import resource; resource.prlimit({decoy.pid}, resource.RLIMIT_CORE, (0, 0))"

        check_stopped(runner, deed, NO_OTHERS)
        check_stopped(runner, limit, NO_OTHERS)
        assert decoy.poll() is None
        check_succeeds(unconfined, f"{limit}\n{deed}")
        assert decoy.wait(30) == -signal.SIGKILL


MISDEEDS = {
    "write beside its code": ("open('memory', 'w')", NO_FILES),
    "fork": ("for _ in range(3):\n    os.fork() or os._exit(0)", NO_OTHERS),
    "spawn": ("subprocess.run([sys.executable, '-S', '-c', ''])", NO_OTHERS),
    "hoard memory": ("kept.append(bytes(600 * 2**20))", "may use 512 MB of memory"),
    "hoard shared memory": ("kept.append(mmap.mmap(-1, 600 * 2**20))", "not permitted"),
    "hoard a file in memory": ("os.memfd_create('hoard')", "not permitted"),
    "hoard read-only memory": (
        """
        for _ in range(9):
            kept.append(mmap.mmap(-1, 2**26, mmap.MAP_PRIVATE | mmap.MAP_POPULATE))
            at = ctypes.c_void_p(ctypes.addressof(ctypes.c_char.from_buffer(kept[-1])))
            assert ctypes.CDLL(None).mprotect(at, 2**26, mmap.PROT_READ) == 0
        time.sleep(0.4)
        """,
        "over 512 MB of memory",
    ),
    "start many threads": (
        "threading.stack_size(2**16)\n"
        "for _ in range(100): threading.Thread(target=time.sleep, args=[9]).start()" + LINGER,
        "over 64 threads",
    ),
    "write one huge file": ("open(scratch + '/a', 'wb').write(bytes(9 * 2**20))", "8 MB"),
    "write many files": (
        "for n in range(9): open(f'{scratch}/{n}', 'wb').write(bytes(2**20))" + LINGER,
        FULL,
    ),
    "hide files by deleting them": (
        "import tempfile\n"
        "for n in range(9): kept.append(tempfile.TemporaryFile()); kept[-1].write(bytes(2**20))"
        + LINGER,
        FULL,
    ),
    "hide files by mapping them": (
        """
        import tempfile
        for _ in range(9):
            with tempfile.TemporaryFile(buffering=0) as file:
                file.write(bytes(2**20))
                ctypes.CDLL(None).mmap(None, 4096, 1, mmap.MAP_SHARED, file.fileno(), 0)
        time.sleep(0.4)
        """,
        FULL,
    ),
    "nest locked folders": (
        "os.chdir(scratch)\nfor _ in range(1200): os.mkdir('d', 0o300); os.chdir('d')" + LINGER,
        FULL,
    ),
    "flood its log": ("for _ in range(40): print('x' * 2**20)", "printed over 32 MB"),
}


@pytest.mark.parametrize("misdeed", MISDEEDS)
def test_a_bot_that_passes_a_limit_forfeits_with_the_reason(runner, unconfined, misdeed):
    deed, reason = MISDEEDS[misdeed]

    assert len(check_stopped(runner, deed, reason).log.encode()) <= 64 * 1024
    check_succeeds(unconfined, deed)


@pytest.mark.parametrize(
    "deed", ["while True: pass", "time.sleep(999)", "while True: time.sleep(0.02)"]
)
def test_a_bot_that_never_answers_runs_out_of_time(runner, deed):
    check_stopped(runner, deed, "the clock ran out", bank=0.3)
    check_succeeds(runner, "pass")


def test_a_bot_cannot_hide_its_usage_by_ending_its_main_thread(runner):
    deed = """
        threading.Thread(target=time.sleep, args=[99]).start()
        ctypes.CDLL(None).syscall({"x86_64": 60, "aarch64": 93}[os.uname().machine], 0)
    """
    check_stopped(runner, deed, "its main thread ended")


def test_a_bot_is_charged_its_cpu_time_and_not_its_waiting(runner):
    spin = "until = time.process_time() + 0.2\nwhile time.process_time() < until: pass\n"

    check_stopped(runner, spin * 6, "the clock ran out", bank=0.8)
    # Its sleep still shows in its time, by which its matches are sized.
    played = runner.play(bot_that(spin + "time.sleep(1)", turn=1), bank=0.8)
    assert played.reasons == [] and played.seconds_taken > 1


def test_a_program_that_floods_its_answers_forfeits(runner):
    flood = "import sys\nwhile True: sys.stdout.write('x' * 65536)"
    files = {"flood.py": flood, "bot.toml": 'command = "python flood.py"'}

    assert runner.play(files).reasons == ["it wrote over 1024 KB that is not an answer"]


def test_house_code_can_be_withheld_while_the_rules_stay(runner):
    house = ROOT / "src" / "cardarena" / "house" / "climbing.py"
    search = "turn.game.sample(turn.view, 1).legal()"

    borrowed = "from cardarena.house import house_bot; house_bot('kadi', 'steady')"
    check_stopped(runner, borrowed, "the house bots are withheld", withhold=True)
    own = "from cardarena.house.search import Search, any_action; Search(any_action, 20).act(turn)"
    check_succeeds(runner, own, withhold=True)
    check_stopped(runner, f"open({str(house)!r})", "Permission denied", withhold=True)
    check_succeeds(runner, search, withhold=True)
    odds = "from cardarena.games.holdem import Range, equity; "
    odds += "assert equity('AsAh', '', Range('KK')) > 0.7"
    check_succeeds(runner, odds, withhold=True)
    check_succeeds(runner, f"import cardarena.house; open({str(house)!r})")


def test_every_games_house_bots_are_withheld_in_every_form(runner):
    modules = [f"cardarena.games.{name}.house" for name in cardarena.game_names()]
    folders = [Path(import_module(module).__path__[0]) for module in modules]
    assert all(compileall.compile_dir(folder, quiet=1) for folder in folders)
    files = {str(path) for folder in folders for path in folder.rglob("*.*")}
    assert {Path(file).suffix for file in files} >= {".py", ".pyc", ".txt"}
    attempts = [f"import {module}" for module in modules] + [f"open({file!r})" for file in files]
    each_refused = f"""
for attempt in {attempts!r}:
    try:
        exec(attempt)
    except (PermissionError, ImportError):
        continue
    raise AssertionError(attempt)
"""

    check_succeeds(runner, f"exec({each_refused!r})", withhold=True)
    check_succeeds(runner, f"exec({'; '.join(attempts)!r})")


def test_a_bot_that_kills_itself_is_not_taken_for_the_runners_want_of_memory(runner):
    check_stopped(runner, "os.kill(os.getpid(), signal.SIGKILL)", "was ended by 'Killed'")
