"""A pytest plugin that leaves out the tests that this machine cannot run, and says so."""

import subprocess
import tempfile
from functools import cache

from harness.servers import docker_is_offered


def in_a_small_disk(folder, megabytes):
    """A command's prefix. The disk exists only for that command, and goes when it ends."""
    mount = f'mount -t tmpfs -o size={megabytes}m tmpfs "$0" && exec "$@"'
    return ["unshare", "--map-root-user", "--mount", "sh", "-c", mount, str(folder)]


@cache
def _can_mount():
    with tempfile.TemporaryDirectory() as folder:
        try:
            return not subprocess.call([*in_a_small_disk(folder, 1), "true"])
        except FileNotFoundError:
            return False


_NEEDS = {
    "containers": (docker_is_offered, "the container tests, as DOCKER_HOST is not set"),
    "small_disk": (_can_mount, "the full-disk test, as `unshare` cannot mount a tmpfs here"),
}


def pytest_configure(config):
    for mark, (_, what) in _NEEDS.items():
        config.addinivalue_line("markers", f"{mark}: may leave out {what}")


def pytest_collection_modifyitems(config, items):
    for mark, (can_run, _) in _NEEDS.items():
        marked = [item for item in items if item.get_closest_marker(mark)]
        if marked and not can_run():
            config.hook.pytest_deselected(items=marked)
            items[:] = [item for item in items if item not in marked]


def pytest_terminal_summary(terminalreporter):
    for can_run, what in _NEEDS.values():
        if not can_run():
            terminalreporter.write_line(f"NOT RUN: {what}", yellow=True, bold=True)
