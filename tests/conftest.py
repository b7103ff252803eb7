import os
import signal
from pathlib import Path

import pytest
from hypothesis import settings

pytest_plugins = [
    "tests.quick",
    "tests.scheduling",
    "tests.own_games",
    "tests.arena.fixtures",
    "tests.laptop",
    "tests.operations.machine",
    "tests.web.browser",
]

# A run in the background ignores Ctrl-C or hang-ups, and the commands under test would too.
if hasattr(signal, "SIGHUP"):
    signal.signal(signal.SIGHUP, signal.SIG_DFL)
signal.signal(signal.SIGINT, signal.default_int_handler)

# Under `cardarena up`, house bots would otherwise take both cores from every other test.
os.environ |= {"CARDARENA_HOUSE_SECONDS": "0.5", "CARDARENA_MATCH_SECONDS": "1"}

# numpy's threads gain nothing on arrays this small, and spin on cores that other tests want.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def cases():
    """The folder of outside test data, which is not part of this repository."""
    folder = os.environ.get("CARDARENA_CASES")
    if folder:
        return Path(folder)
    message = "set CARDARENA_CASES to the folder that holds gostop.json, shenzhen.json and poker/"
    if os.environ.get("CI"):
        pytest.fail(message)
    pytest.skip(message)
