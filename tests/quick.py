"""A pytest plugin for `--quick`, which leaves out tests that start a service or need a program.

No test is marked for it. The few helpers that start or find such things call `not_quick`.
"""

import pytest

_quick = False


def not_quick(reason):
    if _quick:
        pytest.skip(f"left to `make test`, as it {reason}")


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="start no service and need no program")


def pytest_configure(config):
    global _quick
    _quick = config.getoption("quick")
