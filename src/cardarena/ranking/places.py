"""What a place is worth. Each function takes numbers, or numpy arrays with a table to a row."""

from collections.abc import Sequence
from typing import Any


def ahead(own: Any, other: Any) -> Any:
    """1 for a better place than the other, a half for the same one, and 0 for a worse."""
    return (own < other) + (own == other) / 2


def share_beaten(own: Any, rivals: Sequence[Any]) -> Any:
    """The share of these rivals' places that `own` is ahead of."""
    return sum((ahead(own, other) for other in rivals), 0.0 * own) / max(len(rivals), 1)


def shares_beaten(places: Sequence[Any]) -> list[Any]:
    """Each one's, against all the others."""
    return [share_beaten(own, [*places[:at], *places[at + 1 :]]) for at, own in enumerate(places)]
