"""A pytest plugin that shares the tests among xdist's workers, so that all finish together."""

import os

import pytest

SHARED_ARENAS = ("shared_arena", "breakable_arena")
_MOST_WORKERS = 6


def pytest_configure(config):
    config.addinivalue_line("markers", "long: takes half a minute or more, and so starts first")


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more than the cores, as tests of an arena spend much of their time waiting."""
    return min((os.cpu_count() or 1) + 1, _MOST_WORKERS)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_teardown(item, nextitem):
    """A shared arena stops after its last test, as even an idle one takes a tenth of a core."""
    later = nextitem.fixturenames if nextitem else ()
    done = [item.funcargs.get(name) for name in SHARED_ARENAS if name not in later]
    try:
        return (yield)
    finally:
        for arena in filter(None, done):
            arena.__exit__()


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """One worker runs all the tests of a shared arena, or else of a file. Long groups go first."""
    groups = {}
    for item in items:
        arenas = [name for name in SHARED_ARENAS if name in item.fixturenames]
        name = arenas[0] if arenas else item.nodeid.partition("::")[0]
        item.add_marker(pytest.mark.xdist_group(name))
        groups.setdefault(name, []).append(item)

    def urgency(name):
        long = any(item.get_closest_marker("long") for item in groups[name])
        served = any({"postgres", "chromium"} & set(item.fixturenames) for item in groups[name])
        return name in SHARED_ARENAS, long, served

    items[:] = [item for name in sorted(groups, key=urgency, reverse=True) for item in groups[name]]
