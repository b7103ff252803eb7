"""Small things that tests of every kind need."""

import socket
import sys
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CARDARENA = str(Path(sys.executable).with_name("cardarena"))
ALWAYS_ASKS = "gostop"
"""A ladder for counting forfeits. One Kadi table in 200 ends before a seat has had a choice."""

_ports_given = set()


def free_port():
    while True:
        with socket.create_server(("127.0.0.1", 0)) as listener:
            port = listener.getsockname()[1]
        if port not in _ports_given:
            _ports_given.add(port)
            return port


def wait_until(condition, what, seconds=90, pause=0.05):
    """The condition's first true value. The limit only stops a broken test from hanging."""
    give_up_at = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < give_up_at, f"waited {seconds} s for {what}"
        time.sleep(pause)
    return value
