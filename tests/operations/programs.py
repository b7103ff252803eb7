"""The real programs that the deployment's files are written for."""

import os
import shutil
import subprocess

import pytest

from tests.support import ROOT

_SOURCES = {
    "caddy": "Caddy 2.11 or later, such as conda-forge's `caddy`",
    "docker-compose": "Compose 2 or later, such as conda-forge's `docker-compose`",
    "promtool": "Debian's `promtool`, which before Debian 13 is in `prometheus`",
}


def program(name):
    found = shutil.which(name, path=f"{ROOT / '.tools' / 'bin'}{os.pathsep}{os.environ['PATH']}")
    if not found:
        advice = f"run .ci/tools, or install {_SOURCES[name]}"
        pytest.fail(f"the tests need {name}: {advice}", pytrace=False)
    return found


def run(*command, **options):
    """The output of a command that must succeed."""
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def compose(folder, *arguments):
    """`docker compose`, with no variables but those of the folder's .env."""
    ours = ("CARDARENA_", "PROXY_", "PUBLISH_", "COMPOSE_")
    outside = {key: value for key, value in os.environ.items() if not key.startswith(ours)}
    plugin = shutil.which("docker") and not subprocess.call(
        ["docker", "compose", "version"], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    command = ["docker", "compose"] if plugin else [program("docker-compose")]
    return run(*command, *arguments, cwd=folder, env=outside)
