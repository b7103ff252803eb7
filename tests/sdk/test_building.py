"""bot.toml's `build`, for this machine and for an arena's."""

import io
import json
import os
import subprocess
import sys
from zipfile import ZipFile

import pytest

from cardarena import BadInput
from cardarena.sdk.bot.contents import bot_files, version_of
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
    write(tmp_path, {"build/bot.bin": "stamped", "bot.o": ""})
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


def output_of(*command, folder):
    return subprocess.check_output(command, cwd=folder, text=True)


@pytest.mark.parametrize("variable", ["CARGO_TARGET_DIR", "CARGO_BUILD_TARGET_DIR"])
def test_the_edited_bot_plays_wherever_cargo_is_told_to_build(tmp_path, monkeypatch, variable):
    program("cargo")
    manifest = "build = 'cargo build --offline --quiet'\ncommand = 'target/debug/bot'"
    package = "[package]\nname = 'bot'\nversion = '0.1.0'\nedition = '2021'"
    folder = write(tmp_path / "mine", {"bot.toml": manifest, "Cargo.toml": package})
    for word in ("old", "newer"):
        write(folder, {"src/main.rs": f'fn main() {{ print!("{word}") }}'})
        source = find_bot(str(folder))
        assert output_of("target/debug/bot", folder=folder) == word
        monkeypatch.setenv(variable, str(tmp_path / "shared"))
    assert bot_files(source).keys() == {"bot.toml", "Cargo.toml", "Cargo.lock", "src/main.rs"}


def test_a_build_that_makes_another_file_does_not_leave_the_old_one_to_play(tmp_path):
    write(
        tmp_path, {"bot.toml": "build = 'cp a.c other'\ncommand = './bot'", "a.c": "", "bot": "x"}
    )
    for _ in range(2):
        with pytest.raises(BadInput, match=r"did not make \./bot"):
            find_bot(str(tmp_path))
    assert (tmp_path / "bot").read_text() == "x"


def test_what_a_build_was_seen_to_make_is_no_source_whatever_its_name(tmp_path):
    script = (
        "mkdir -p out; for f in out/table engine made.h; do echo $$ > $f; done; ln -sf engine e"
    )
    sources = {"bot.toml": "build = 'sh build/all.sh'\ncommand = 'sh run.sh'", "run.sh": ""}
    sources |= {"build/all.sh": script, "weights.bin": "1"}
    write(tmp_path, sources)
    for edit in ("one", "other"):
        write(tmp_path, {"run.sh": edit})
        source = find_bot(str(tmp_path))
        assert bot_files(source).keys() == sources.keys()
    assert packed_for_other_arena(tmp_path)["engine"] != (tmp_path / "engine").read_bytes()

    write(tmp_path, {"made.h": "now the author's"})
    assert "made.h" in bot_files(source)


def test_what_make_built_by_hand_is_built_again_for_the_arena(tmp_path, monkeypatch):
    program("make")
    monkeypatch.setenv("CXX", "true")
    monkeypatch.setenv("CC", "true")
    rules = (
        "bot: z.a\n\tcat z.a vendor.a > bot\nz.a: a.c\n\techo $(CARDARENA_TARGET) | tee a.o > z.a\n"
    )
    files = {"bot.toml": "build = 'make'\ncommand = './bot'", "Makefile": rules, "a.c": ""}
    output_of("make", folder=write(tmp_path, files | {"vendor.a": "kept"}))

    packed = packed_for_other_arena(tmp_path)

    assert packed["bot"] == b"riscv64-linux-musl\nkept" and "a.o" not in packed


@pytest.mark.parametrize(
    ("target", "flags"), [("riscv64-linux-gnu", "-static"), ("arm64-apple-darwin", "c++")]
)
def test_cxx_is_used_before_zig_if_it_builds_for_the_arena(tmp_path, monkeypatch, target, flags):
    asked = f"import sys\nif '-dumpmachine' in sys.argv: sys.exit(print({target!r}))\n"
    site = write(tmp_path / "site", {"ziglang.py": RECORDER, "cxx.py": asked + RECORDER})
    monkeypatch.syspath_prepend(site)
    monkeypatch.setenv("PYTHONPATH", str(site))
    monkeypatch.setenv("CXX", f"'{sys.executable}' -m cxx")
    folder = write(tmp_path / "mine", {"bot.toml": "build = 'c++ -o bot'\ncommand = './bot'"})
    assert json.loads(packed_for_other_arena(folder)["bot"])[0] == flags


def test_a_compiler_without_gccs_catch_all_header_is_given_one(tmp_path, monkeypatch):
    program("g++")
    # With no library of its own, it lists the headers that it would look for.
    monkeypatch.setenv("CXX", "g++ -nostdinc -idirafter . -std=c++17")
    manifest = "build = 'c++ -M -MG a.cpp -o bot'\ncommand = './bot'"
    find_bot(str(write(tmp_path, {"bot.toml": manifest, "a.cpp": "#include <bits/stdc++.h>"})))
    assert {"vector", "optional", "random"} <= set((tmp_path / "bot").read_text().split())
