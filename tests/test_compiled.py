import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from cardarena.compiled import BUILDS
from harness.programs import program

ROOT = Path(__file__).parent.parent

IS_COMPILED = "from cardarena.compiled import is_compiled; print(is_compiled())"
# The recorded tables pin the rules; a table of steady bots adds views, samples and heuristics.
PLAY = """
import hashlib, json, random
from cardarena import Turn, game_names, load
from harness.playthroughs import record
from cardarena.house import house_bot

def steady_table(game):
    state, rng, digest = game.new(1), random.Random(1), hashlib.sha256()
    for _ in range(300):
        if not state.over:
            turn = Turn.at(state, rng)
            action = house_bot(game.name, "steady").act(turn)
            digest.update(f"{turn.view} {action} {game.sample(turn.view, 1).scene(None)}".encode())
            state.apply(game.action_ids[action])
    return digest.hexdigest()

games = map(load, game_names())
print(json.dumps({game.name: [record(type(game)), steady_table(game)] for game in games}))
"""


@pytest.fixture
def checkout(tmp_path):
    for folder in ("src/cardarena", "tools", "harness"):
        shutil.copytree(
            ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("__pycache__")
        )
    shutil.copy(ROOT / "setup.py", tmp_path)
    return tmp_path


def python(checkout, *arguments, **variables):
    env = {**os.environ, "PYTHONPATH": str(checkout / "src"), "CARDARENA_COMPILE": "1", **variables}
    command = [sys.executable, *arguments]
    return subprocess.run(command, cwd=checkout, env=env, capture_output=True, text=True)


def output(checkout, *arguments, **variables):
    done = python(checkout, *arguments, **variables)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.strip()


@pytest.mark.long
def test_a_build_plays_like_the_source_and_is_dropped_when_that_changes(checkout):
    program("gcc")
    assert output(checkout, "-c", IS_COMPILED) == "False"
    if BUILDS.exists():  # `make test` has built this very source.
        shutil.copytree(BUILDS, checkout / "build" / "compiled")
    output(checkout, "tools/compile.py", MYPYC_OPT_LEVEL="0")
    assert not list((checkout / "src").rglob("*.so"))
    assert output(checkout, "-c", IS_COMPILED) == "True"
    # A ladder that withholds house code hides each game's house folder, and the house's library.
    libraries = (checkout / "build" / "compiled").rglob("*.so")
    with_house_code = [path for path in libraries if b"house___playout" in path.read_bytes()]
    assert with_house_code
    assert all(
        p.match("games/*/house/*") or p.match("house/bots__mypyc.*") for p in with_house_code
    )
    assert output(checkout, "-c", IS_COMPILED, CARDARENA_COMPILE="0") == "False"
    plain = json.loads(output(checkout, "-c", PLAY, CARDARENA_COMPILE="0"))
    assert json.loads(output(checkout, "-c", PLAY)) == plain

    # Only here do an author's State subclass, and pickles, meet compiled classes.
    output(checkout, ROOT / "tests/docs/documented_names.py")
    in_place = ("-m", "pytest", "-q", "-p", "no:cacheprovider", ROOT / "tests/kit/test_copying.py")
    assert " passed" in output(checkout, *in_place)

    for name, added, still_compiled in (
        ("kit/chance.py", "# An edit.\n", False),
        ("games/richman/scene.py", "# Never compiled.\n", True),
        ("errors.py", "# Imported by compiled code.\n", False),
        ("games/new.py", "# Compiled with mypyc.\n", False),
    ):
        path = checkout / "src" / "cardarena" / name
        before = path.read_bytes() if path.exists() else b""
        path.write_bytes(before + added.encode())
        assert output(checkout, "-c", IS_COMPILED) == str(still_compiled), name
        path.write_bytes(before)
    assert output(checkout, "-c", IS_COMPILED) == "True"


def test_without_a_compiler_a_build_says_so_and_stays_plain(checkout):
    no_compiler = {"CC": str(checkout / "no-such-compiler")}
    output(checkout, "setup.py", "build_ext", **no_compiler)
    done = python(checkout, "tools/compile.py", **no_compiler)
    assert done.returncode == 1
    assert "No C compiler" in done.stderr
    assert not list(checkout.rglob("*.so"))
