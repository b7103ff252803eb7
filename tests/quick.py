"""A pytest plugin for `--quick`, which leaves out tests that start a service or need a program.

No test is marked for it. The few helpers that start or find such things call `not_quick`.
"""

from harness import quick


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="start no service and need no program")


def pytest_configure(config):
    quick.only_quick = config.getoption("quick")
