"""The programs beyond Python that tests run."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from harness.quick import not_quick
from harness.support import ROOT

_FOLDERS = [
    ROOT / ".tools" / "bin",
    *sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True),
    *Path("/opt/homebrew/opt").glob("postgresql*/bin"),
    os.environ["PATH"],
]


def program(name):
    """Its path. Every test that needs a program asks here, and so is left out of `make check`."""
    not_quick(f"needs {name}")
    found = shutil.which(name, path=os.pathsep.join(map(str, _FOLDERS)))
    if not found:
        pytest.fail(f"the tests need {name}: run `make programs`", pytrace=False)
    return found


def run(*command, **options):
    """The output of a command that must succeed."""
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def compose(folder, *arguments):
    """`docker compose`, with no variables but those of the folder's .env."""
    not_quick("needs docker compose")
    ours = ("CARDARENA_", "PROXY_", "PUBLISH_", "COMPOSE_")
    outside = {key: value for key, value in os.environ.items() if not key.startswith(ours)}
    plugin = shutil.which("docker") and not subprocess.call(
        ["docker", "compose", "version"], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    command = ["docker", "compose"] if plugin else [program("docker-compose")]
    return run(*command, *arguments, cwd=folder, env=outside)
