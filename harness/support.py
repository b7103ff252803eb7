"""Small things that tests and benchmarks of every kind need."""

import io
import os
import random
import socket
import sys
import time
from contextlib import suppress
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

ROOT = Path(__file__).resolve().parent.parent
CARDARENA = str(Path(sys.executable).with_name("cardarena"))
ALWAYS_ASKS = "gostop"
"""A ladder for counting forfeits. One Kadi table in 200 ends before a seat has had a choice."""

_WORKER = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw"))
_WORKERS = int(os.environ.get("PYTEST_XDIST_WORKER_COUNT", "1"))
# This worker's own, and below those that the kernel hands out, so that each stays free until used.
_ports = list(range(20_000 + _WORKER, 32_768, _WORKERS))
random.Random().shuffle(_ports)


def free_port():
    while True:
        port = _ports.pop()
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port


def wait_until(condition, what, seconds=90, pause=0.05):
    """The condition's first true value. The limit only stops a broken test from hanging."""
    give_up_at = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < give_up_at, f"waited {seconds} s for {what}"
        time.sleep(pause)
    return value


def zip_of(files):
    """From {name or ZipInfo: text or bytes}."""
    with ZipFile(packed := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()
