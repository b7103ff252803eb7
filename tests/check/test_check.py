"""`cardarena check`, and what an arena publishes for it."""

import json
import platform

import pytest

from cardarena.sdk.bot.hosting import how_to_bring
from cardarena.v1.runtime_pb2 import Runtime
from cardarena_services.check.trial import check_bot, standard_arena
from harness.quick import not_quick
from tests.sdk.playing import ACT, LINES, write

IMPORTING = """
import numpy, helper
try:
    import yaml
except ImportError:
    print("without yaml")
if __name__ == "__main__":
    import torch
"""


@pytest.fixture(scope="module")
def standard():
    return standard_arena("kadi")


def test_with_no_arena_it_says_why_a_standard_one_would_refuse(laptop):
    not_quick("needs the sandbox")
    laptop.write("helper.py", "import pytest")
    done = laptop.run("check", "kadi", laptop.write("mine.py", IMPORTING + ACT))

    assert done.returncode == 1
    lines = done.stdout.splitlines()
    assert lines[:2] == [
        "It imports pytest (helper.py, line 1), which a standard arena lacks.",
        "It imports yaml (mine.py, line 4), which a standard arena lacks.",
    ]
    assert lines[3].startswith("  pip install --target") and lines[3].endswith(" PyYAML pytest")
    assert "BOT_PACKAGES" in lines[4]
    assert "would not accept mine.py: mine.py failed to import: ModuleNotFound" in done.stderr
    assert "no such bot" in laptop.refused("check", "kadi", "gone.py", status=2)


def test_a_package_that_a_bot_brings_is_faulted_only_for_what_it_needs(laptop):
    not_quick("needs the sandbox")
    files = {"bot.py": "import net" + ACT, "net/__init__.py": "", "net/tools/yaml.py": "import jax"}
    write(laptop.folder / "mine", files | {"net-1.dist-info/RECORD": "net/__init__.py,,\n"})
    assert "lacks" not in laptop.ok("check", "kadi", "mine")

    laptop.write("mine/net/__init__.py", "import yaml")
    done = laptop.run("check", "kadi", "mine")
    assert done.returncode == 1 and "jax" not in done.stdout
    assert "It imports yaml (a package that it brings)" in done.stdout


def test_one_who_imports_torch_is_pointed_to_onnx(standard):
    (advice,) = how_to_bring(["torch"], standard[1])
    assert "export the network to ONNX" in advice


def test_a_bot_meets_the_sandbox_with_the_arenas_own_limits(tmp_path, standard):
    not_quick("needs the sandbox")
    ladder, runtime = standard
    write(tmp_path, {"bot.py": "kept = bytes(300 * 2**20)" + ACT})
    smaller = Runtime(limits={"bot_memory_mb": 256})
    smaller.MergeFrom(runtime)

    assert "may use 256 MB of memory" in check_bot(str(tmp_path), ladder, smaller).reason


def test_without_a_sandbox_it_still_plays_as_if_packages_were_absent(
    tmp_path, standard, monkeypatch
):
    monkeypatch.setattr(platform, "system", lambda: "Darwin")
    write(tmp_path, {"bot.py": IMPORTING + ACT, "helper.py": "", "train.py": "import jax"})

    verdict = check_bot(str(tmp_path), *standard)

    assert (verdict.reason, verdict.tables, verdict.unconfined) == (
        "",
        6,
        "the sandbox needs Linux",
    )
    assert (list(verdict.missing_imports), verdict.log) == (["yaml"], "without yaml\n" * 3)


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"bot.toml": 'command = "ruby bot.rb"'}, "this arena runs python, python3, node, java"),
        ({"bot.toml": 'command = "./a"', "a": "MZ"}, "it was built for Windows"),
        ({"bot.toml": 'command = "python a.py"', "a.py": "import yaml\n" + LINES}, "lacks yaml"),
        ({"bot.ipynb": "{}"}, "export it as a .py"),
    ],
)
def test_what_the_files_show_is_refused_without_playing(tmp_path, standard, files, reason):
    verdict = check_bot(str(write(tmp_path, files)), *standard)
    assert reason in verdict.reason and not verdict.tables


def test_an_arena_publishes_its_runtime_and_check_follows_it(arena, user):
    runtime = json.loads(user.ok("runtime", "--json"))
    assert arena.http.get("/api/v1/runtime").json() == runtime
    assert runtime["programs"]["python"] == platform.python_version()
    assert {"numpy", "PyYAML"} <= runtime["packages"].keys()
    assert (runtime["limits"]["bot_memory_mb"], runtime["limits"]["upload_mb"]) == (512, 50)

    passed = json.loads(user.ok("check", "kadi", user.write("a.py", "import yaml" + ACT), "--json"))
    assert (passed["tables"], passed["missing_imports"], passed["unconfined"]) == (6, {}, "")
    withheld = user.run("check", "contest", user.write("b.py", "import cardarena.house" + ACT))
    assert withheld.returncode == 1 and "(b.py, line 1), and the house bots" in withheld.stderr
