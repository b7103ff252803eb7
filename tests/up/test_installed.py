"""cardarena as pip installs it from git, far from the checkout."""

import os
import shutil
import sys
import sysconfig

import pytest

from tests.arena.user import TWO_LINE_BOT, User
from tests.programs import program, run
from tests.support import ROOT
from tests.up.local_arena import LocalArena


@pytest.mark.long
def test_an_installed_copy_runs_an_arena_from_an_empty_folder(tmp_path):
    git = program("git")
    source, home = tmp_path / "source", tmp_path / "environment"
    for name in run(
        git, "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT
    ).splitlines():
        if (ROOT / name).is_file():
            (source / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, source / name)
    author = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for step in (["init"], ["add", "."], ["commit", "-m", "All"]):
        run(git, *author, *step, cwd=source)
    # Borrowing our dependencies saves a minute. A plain path does not bring the editable install.
    run(sys.executable, "-m", "venv", "--without-pip", home)
    (packages,) = home.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    pip = [home / "bin/python", "-m", "pip", "install", "--no-deps", "--no-build-isolation"]
    run(
        *pip,
        "--ignore-installed",
        f"git+file://{source}",
        env=os.environ | {"CARDARENA_COMPILE": "0"},
    )
    shutil.rmtree(source)
    where = "import cardarena, cardarena_services as s; print(cardarena.__file__, s.__file__)"
    assert run(home / "bin/python", "-c", where, cwd=tmp_path).count(str(packages)) == 2

    user = User("", tmp_path / "empty", command=home / "bin/cardarena")
    user.environment["CARDARENA_BOT_READ_PATHS"] = sysconfig.get_path("purelib")
    with LocalArena(user) as arena:
        user.environment["CARDARENA_SERVER"] = arena.server
        user.sign_up().ok("submit", "kadi", user.write("bot.py", TWO_LINE_BOT), "--name", "first")
        for page in ("/", "/ladders/kadi", "/healthz"):
            assert arena.get(page).status_code == 200, page
