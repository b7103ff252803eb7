"""Lets `copy` and `pickle` take a table apart, whether or not its class is compiled."""

from typing import Any


def taken_apart(whole: object) -> tuple[Any, ...]:
    """For `__reduce__`. A Python subclass of a compiled class keeps its fields in two places."""
    compiled = getattr(whole, "__mypyc_attrs__", ())
    fields = {name: getattr(whole, name) for name in compiled if hasattr(whole, name)}
    return _blank, (type(whole),), fields | getattr(whole, "__dict__", {})


def _blank(kind: Any) -> object:
    return kind.__new__(kind)
