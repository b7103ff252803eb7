"""What runs on its author's machine runs in the sandbox, or is told what to change."""

import io
import platform
import subprocess
from zipfile import ZipFile

import pytest

from cardarena.sdk.bot.packing import pack
from harness.programs import program
from tests.runner.hosting import bot_that
from tests.sdk.playing import ACT, write

ORDINARY = """
import getpass, mimetypes, pathlib, platform, shutil
shutil.copy("bot.py", scratch)
shutil.copytree(".", scratch + "/tree")
pathlib.Path(scratch, "touched").touch()
print(sorted(os.listdir(scratch)), getpass.getuser(), mimetypes.guess_type("a.json")[0])
platform.platform()
go_on = threading.Event()
for _ in range(64):
    threading.Thread(target=go_on.wait).start()
time.sleep(0.3)
go_on.set()
"""
THREADS = """
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>
static void *rest(void *nothing) { pause(); }
int main(void) {
  pthread_t thread;
  int started = 0;
  while (started < 64 && !pthread_create(&thread, 0, rest, 0)) started++;
  fprintf(stderr, "%d", started);
}
"""
OWN = {"bot.toml": 'command = "./bot"'}


def compiled(folder, code, name, *flags):
    build = [program("gcc"), "-xc", "-", "-xnone", "-o", name, *flags]
    subprocess.run(build, input=code, text=True, cwd=folder, check=True)
    return (folder / name).read_bytes()


def test_ordinary_library_calls_work_and_every_promised_thread_starts(runner, tmp_path):
    played = runner.play(bot_that(ORDINARY))
    assert (played.reasons, played.log) == (
        [],
        "['bot.py', 'touched', 'tree'] bot application/json\n",
    )
    assert runner.play({"bot": compiled(tmp_path, THREADS, "bot", "-pthread"), **OWN}).log == "64"


@pytest.mark.parametrize(
    ("code", "advice"),
    [
        ("import multiprocessing; multiprocessing.Pool(1)", "a hosted bot cannot start processes"),
        ("import multiprocessing; multiprocessing.Value('i')", "cannot start processes"),
        ("open('weights.json')", "for data files, submit the folder"),
        ("import no_such_package", "`cardarena runtime` lists"),
    ],
)
def test_an_exception_comes_with_the_rule_behind_it_and_the_files_own_name(runner, code, advice):
    (reason,) = runner.play({"mine.py": code + ACT}).reasons
    assert advice in reason and "(mine.py, line 1" in reason


def test_parameters_go_with_an_upload(runner, tmp_path):
    write(tmp_path, {"mine.py": "DEPTH = 1\nprint(DEPTH)" + ACT})
    with ZipFile(io.BytesIO(pack(f"{tmp_path}/mine.py@depth=3"))) as packed:
        assert runner.play({name: packed.read(name) for name in packed.namelist()}).log == "3\n"


@pytest.mark.parametrize(
    ("head", "system"),
    [
        (b"MZ", "Windows"),
        (b"\xcf\xfa\xed\xfe", "macOS"),
        (b"\x7fELF" + bytes(14) + b"\xf3", "riscv64"),
    ],
)
def test_an_executable_for_another_machine_is_refused_with_what_to_do(runner, head, system):
    (reason,) = runner.play({"bot.exe": head + bytes(99), **OWN}).reasons
    assert f"{system}, and this arena is Linux on {platform.machine()}; give bot.toml a" in reason


def test_an_executable_that_needs_what_the_arena_lacks_is_refused_with_what_to_do(runner, tmp_path):
    compiled(tmp_path, "int pick(void) { return 0; }", "libpick.so", "-shared")
    linked = compiled(
        tmp_path, "int pick(void); int main() { return pick(); }", "a", "-L.", "-lpick"
    )
    foreign = compiled(tmp_path, "int main() {}", "b", "-Wl,--dynamic-linker=/lib/ld-other.so")
    for executable, lacking in ((linked, "libpick.so, which"), (foreign, "a loader that")):
        (reason,) = runner.play({"bot": executable, **OWN}).reasons
        assert f"it needs {lacking} this arena lacks: link it statically" in reason


def test_sources_without_their_build_are_told_to_use_submit(runner):
    (reason,) = runner.play(
        {"a.c": "", "bot.toml": 'build = "cc a.c"\ncommand = "./a.out"'}
    ).reasons
    assert "runs no compiler, so send the bot with `cardarena submit`" in reason


def test_classes_for_a_later_java_are_told_which_to_ask_for(runner):
    later = b"\xca\xfe\xba\xbe\0\0\0\x7f" + bytes(99)
    (reason,) = runner.play({"Bot.class": later, "bot.toml": 'command = "java Bot"'}).reasons
    assert "give javac --release" in reason
