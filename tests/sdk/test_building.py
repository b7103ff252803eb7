"""bot.toml's `build`, for this machine and for an arena's."""

import io
import json
import os
import sys
from zipfile import ZipFile

import pytest

from cardarena import BadInput
from cardarena.sdk.bot.contents import version_of
from cardarena.sdk.bot.packing import pack
from cardarena.sdk.bot.source import find_bot
from cardarena.v1.runtime_pb2 import Runtime
from harness.programs import program
from tests.sdk.playing import write

COPYING = "build = 'mkdir -p build && cp *.c build'\ncommand = 'sh build/bot.c'"
# Stands in for a cross-compiler: what it "builds" is a record of how it was called.
RECORDER = """import json, os, sys
if "--print" in sys.argv:
    sys.exit(print(os.environ.get("LIBRARIES", "")))
out = "bot" if "-o" in sys.argv else f"target/{os.environ['CARGO_BUILD_TARGET']}/release/bot"
os.makedirs(os.path.dirname(out) or ".", exist_ok=True)
json.dump([*sys.argv[1:], *os.environ.get("RUSTFLAGS", "").split()], open(out, "w"))
"""
OTHER_ARENA = Runtime(system="Linux", processor="riscv64")


def packed_for_other_arena(folder):
    with ZipFile(io.BytesIO(pack(str(folder), lambda: OTHER_ARENA))) as packed:
        return {name: packed.read(name) for name in packed.namelist()}


def test_it_runs_when_a_source_or_what_it_made_has_changed(tmp_path, capfd):
    def builds():
        find_bot(str(tmp_path))
        return "Building" in capfd.readouterr().err

    write(tmp_path, {"bot.toml": COPYING, "bot.c": "one"})
    assert [builds(), builds()] == [True, False]
    write(tmp_path, {"bot.c": "other"})
    assert [builds(), builds()] == [True, False]
    (tmp_path / "build/bot.c").unlink()
    assert builds() and (tmp_path / "build/bot.c").read_text() == "other"


def test_a_source_that_is_saved_during_a_build_is_built_again(tmp_path):
    manifest = "build = ['sh', '-c', 'cp bot.c bot; echo newer > bot.c']\ncommand = './bot'"
    write(tmp_path, {"bot.toml": manifest, "bot.c": "old"})
    for _ in range(2):
        find_bot(str(tmp_path))
    assert (tmp_path / "bot").read_text() == "newer\n"


def test_what_a_build_makes_is_no_part_of_a_version(tmp_path):
    source = find_bot(str(write(tmp_path, {"bot.toml": COPYING, "bot.c": "one"})))
    before = version_of(source)
    write(tmp_path, {"build/bot.c": "stamped", "bot.o": ""})
    assert version_of(source) == before


def test_a_failure_shows_the_compilers_words_on_standard_error_and_is_tried_again(laptop):
    laptop.write("mine/bot.toml", "build = 'sh -c \"echo line 3; exit 1\"'\ncommand = './bot'")
    for _ in range(2):
        done = laptop.run("match", "kadi", "mine", "house:random", "--json")
        assert (done.returncode, done.stdout) == (2, "")
        assert "line 3\nerror: building mine failed" in done.stderr


@pytest.mark.parametrize(
    ("encoding", "told"),
    [("utf-8-sig", "save A.java as UTF-8 with no byte"), ("utf-8", "status 1")],
)
def test_java_with_a_byte_order_mark_is_told_to_drop_it(tmp_path, encoding, told):
    program("javac")
    manifest = "build = 'javac *.java'\ncommand = 'java A'"
    write(tmp_path, {"bot.toml": manifest, "A.java": "class A {".encode(encoding)})
    with pytest.raises(BadInput, match=told):
        find_bot(str(tmp_path))


def test_a_missing_tool_is_named(tmp_path):
    write(tmp_path, {"bot.toml": "build = 'no-such-tool'\ncommand = './bot'"})
    with pytest.raises(BadInput, match="needs no-such-tool, which was not found"):
        find_bot(str(tmp_path))


def test_another_processors_cpp_is_built_by_zig_and_leaves_this_machines_alone(
    tmp_path, monkeypatch
):
    files = {
        "bot.toml": "build = 'g++ *.cpp -o bot'\ncommand = './bot'",
        "a.cpp": "",
        "bot": "ours",
    }
    folder = write(tmp_path / "mine", files)
    monkeypatch.delenv("CXX", raising=False)
    with monkeypatch.context() as without:
        without.setitem(sys.modules, "ziglang", None)
        with pytest.raises(BadInput, match="Linux on riscv64: `pip install ziglang`"):
            packed_for_other_arena(folder)

    monkeypatch.syspath_prepend(write(tmp_path / "site", {"ziglang.py": RECORDER}))
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    packed = packed_for_other_arena(folder)

    assert packed.keys() == files.keys() and (folder / "bot").read_text() == "ours"
    assert " ".join(json.loads(packed["bot"])) == "c++ -target riscv64-linux-musl -s a.cpp -o bot"


def test_another_processors_rust_is_built_for_musl(tmp_path, monkeypatch):
    files = {"bot.toml": "build = 'cargo build'\ncommand = 'target/release/bot'", "target/old": ""}
    folder = write(tmp_path / "mine", files)
    tools = write(
        tmp_path / "bin", dict.fromkeys(("cargo", "rustc"), f"#!{sys.executable}\n{RECORDER}")
    )
    for tool in tools.iterdir():
        tool.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tools}{os.pathsep}{os.environ['PATH']}")
    with pytest.raises(BadInput, match="rustup target add riscv64-unknown-linux-musl"):
        packed_for_other_arena(folder)

    monkeypatch.setenv("LIBRARIES", str(tools))
    packed = packed_for_other_arena(folder)

    assert packed.keys() == {"bot.toml", "target/release/bot"}
    assert "-Clinker=rust-lld" in json.loads(packed["target/release/bot"])
