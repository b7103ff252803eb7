"""Bots as people bring them: each plays, or is told what to change."""

import io
import re
import shutil
import subprocess
import sys
import tarfile
from zipfile import ZipFile

import pytest

from cardarena import BadInput
from cardarena.match.spec import clock_of
from cardarena.sdk.bot.packing import pack
from cardarena.sdk.bot.source import find_bot
from tests.sdk.playing import ACT, LINES, play, write

AS_A_SCRIPT = """
import argparse, codecs, pickle, sys
argparse.ArgumentParser().parse_args()
sys.stdout = codecs.getwriter("utf-8")(sys.stdout.detach())
class Policy:
    pick = 0
if __name__ == "__main__":
    open("policy.pkl", "wb").write(pickle.dumps(Policy()))
print("♥", pickle.load(open("policy.pkl", "rb")).pick)
"""


def test_what_works_as_a_script_from_a_windows_editor_plays(tmp_path):
    code = (AS_A_SCRIPT + ACT).replace("\n", "\r\n").encode("utf-8-sig")
    write(tmp_path, {"My Bot v1.2.py": code})
    subprocess.run([sys.executable, "My Bot v1.2.py"], cwd=tmp_path, check=True)
    assert play(tmp_path) == ("", "♥ 0\n")


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_bot_ends_in_its_own_time_and_so_keeps_what_it_wrote(laptop, jobs):
    code = """
        import atexit, time
        moves = open("moves.txt", "a")
        atexit.register(lambda: time.sleep(0.2) or open("saved.txt", "a").write("saved"))

        def act(turn):
            moves.write(turn.legal[0])
            return turn.legal[0]
    """
    laptop.match("kadi", laptop.write("bot.py", code), "house:steady", tables=2, jobs=jobs)
    assert (laptop.folder / "moves.txt").read_text()
    assert (laptop.folder / "saved.txt").read_text().count("saved") >= 2


def test_a_bot_that_will_not_end_is_killed(tmp_path, monkeypatch):
    monkeypatch.setattr("cardarena.sdk.process.bot_process.ENDING_SECONDS", 0.1)
    write(tmp_path, {"bot.py": "import atexit, time\natexit.register(time.sleep, 999)" + ACT})
    assert play(tmp_path) == (
        "",
        "A bot was killed, as it had not ended 0.1 s after its input did.\n",
    )


GUARD = 'if __name__ == "__main__":\n    '
MISTAKES = {
    "give the folder, mine,": ("bot.py", {"bot.py": "open('w.json')", "w.json": ""}),
    "write it 'data/W.json'": ("", {"bot.py": r"open('Data\\w.json')", "data/W.json": ""}),
    "keep that file in the bot's folder": ("", {"bot.py": r"open('C:\\Users\\me\\w.json')"}),
    "; save the file as UTF-8": ("", {"bot.py": ACT.encode("utf-16")}),
    "(bot.py, line 1); save the file as": ("", {"bot.py": "A = 'é'".encode("cp1252")}),
    'encoding="utf-8"': ("", {"bot.py": "open('w', encoding='utf-8').read()", "w": b"\xe9"}),
    "a bot has no keyboard": ("", {"bot.py": "input()"}),
    "must not exit as it loads": ("", {"bot.py": ACT + "\nraise SystemExit(0)"}),
    "move act out of `if": ("", {"bot.py": GUARD + "def act(turn): ..."}),
    "give the folder mine, which is inside it": ("", {"mine/bot.py": ACT}),
    "rename random.py": ("", {"bot.py": "from random import pick", "random.py": "pick = 0"}),
    "name it in a `command`": ("", {"bot.py": LINES}),
    "export it as a .py": ("bot.ipynb", {"bot.ipynb": "{}"}),
    "mine.ipynb is a notebook": ("", {"mine.ipynb": "{}"}),
    "rename it bot.py": ("", {"bot.py.txt": ACT}),
    "give its folder": ("bot.js", {"bot.js": "", "bot.toml": ""}),
    "neither a zip nor a tar": ("bot.7z", {"bot.7z": "7z"}),
    "not a readable archive": ("bot.tar.gz", {"bot.tar.gz": b"\x1f\x8b\x08cut"}),
    "control character; between double": ("", {"bot.toml": r'command = "python src\bot.py"'}),
    "write paths with /": ("", {"bot.toml": r'command = "python src\main.py"'}),
}


@pytest.mark.parametrize("advice", MISTAKES)
def test_a_mistake_is_told_with_what_to_change(tmp_path, advice):
    given, files = MISTAKES[advice]
    with pytest.raises(BadInput, match=re.escape(advice)):
        play(write(tmp_path / "mine", files) / given)


@pytest.mark.parametrize(
    ("guarded", "is_cause"), [("model = 0", True), ("import model", True), ("print(model)", False)]
)
def test_a_name_that_only_the_script_would_set_is_told_so(tmp_path, guarded, is_cause):
    reason, _ = play(write(tmp_path, {"bot.py": f"def act(turn): model\n{GUARD}{guarded}"}))
    assert "NameError" in reason and ("move model out of" in reason) == is_cause


@pytest.mark.parametrize(
    ("script", "mode", "advice"),
    [
        (b"python3 lines.py\n", 0o755, "a script needs a #! line"),
        (b"\xef\xbb\xbf#!/bin/sh\n", 0o755, "with no byte order mark"),
        (b"#!/bin/sh\r\n", 0o755, "ends in CRLF"),
        (b"#!/bin/sh\n", 0o644, "chmod +x run.sh"),
        (b"#!/no/such/shell\n", 0o755, "its #! line names a program that does not start"),
        (b"\xcf\xfa\xed\xfe" + bytes(99), 0o755, "built for macOS"),
    ],
)
def test_a_program_that_cannot_start_says_why(tmp_path, script, mode, advice):
    write(tmp_path, {"run.sh": script, "bot.toml": 'command = "./run.sh"'})
    (tmp_path / "run.sh").chmod(mode)
    with pytest.raises(BadInput, match=re.escape(advice)):
        play(tmp_path)


@pytest.mark.parametrize(
    ("written", "advice"),
    [("", "it wrote nothing: flush"), ("{", "a line unfinished"), (r"9H\n", "none of its lines")],
)
def test_a_silent_program_is_told_what_it_left_undone(tmp_path, written, advice):
    write(tmp_path, {"run": f"printf '{written}'; exec sleep 99", "bot.toml": 'command = "sh run"'})
    reason, _ = play(tmp_path, clock_of(0.5, 0, 0))
    assert reason.startswith("the clock ran out") and advice in reason


def test_a_windows_command_keeps_its_backslashes_and_finds_its_files_here(tmp_path):
    command = find_bot(r'cmd:C:\Tools\run.exe "My Bots\a.py" .\b\ c').command
    assert command == (r"C:\Tools\run.exe", r"My Bots\a.py", r".\b c")
    write(tmp_path, {"src/lines.py": LINES, "bot.toml": r"command = 'python src\lines.py'"})
    assert play(tmp_path) == ("", "")


@pytest.mark.parametrize("form", ["zip", "gztar", "xztar"])
def test_an_archive_plays_and_is_submitted_like_its_folder(tmp_path, form):
    files = {"bot.py": "PICK = 0\nprint(open('data/w').read(), PICK)" + ACT, "data/w": "weights"}
    write(tmp_path / "my bot", files | {"._bot.py": "Finder's"})
    archive = shutil.make_archive(tmp_path / "bot", form, tmp_path, "my bot")
    assert play(f"{archive}@pick=2") == ("", "weights 2\n")
    with ZipFile(io.BytesIO(pack(f"{archive}@pick=2"))) as packed:
        assert set(packed.namelist()) == {*files, "bot.toml"}


@pytest.mark.parametrize(("name", "kind"), [("../out.py", tarfile.REGTYPE), ("a", tarfile.SYMTYPE)])
def test_an_archive_writes_nothing_outside_its_folder(tmp_path, name, kind):
    with tarfile.open(tmp_path / "bot.tgz", "w:gz") as archive:
        member = tarfile.TarInfo(name)
        member.type, member.linkname = kind, str(tmp_path)
        archive.addfile(member)
    with pytest.raises(BadInput, match=r"in bot\.tgz is a (path that leads out|link)"):
        find_bot(str(tmp_path / "bot.tgz"))
