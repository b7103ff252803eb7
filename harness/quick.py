"""Lets a run of the quick tests leave out whatever starts a service or needs a program."""

import pytest

only_quick = False


def not_quick(reason):
    if only_quick:
        pytest.skip(f"left to `make test`, as it {reason}")
