"""Actions with an amount, such as "raise:40".

A game lists "raise:AMOUNT" among its actions. Each amount then has an id of its own, above the
fixed ones, so that whatever carries or stores action ids carries amounts too.
"""

from collections.abc import Iterable
from typing import Any, Final

SUFFIX: Final = ":AMOUNT"
MOST_ACTIONS: Final = 65_534
FIRST_AMOUNT_ID: Final = 65_536
MOST_KINDS: Final = 8
LARGEST_AMOUNT: Final = 250_000_000
"""So that every id fits in 31 bits."""


def amount_id(kind: int, amount: int) -> int:
    """`kind` counts a game's actions with an amount, from 0. Stored replays depend on this."""
    return FIRST_AMOUNT_ID + amount * MOST_KINDS + kind


def kind_and_amount(action: int) -> tuple[int, int]:
    amount, kind = divmod(action - FIRST_AMOUNT_ID, MOST_KINDS)
    return kind, amount


def amount_kinds(actions: Iterable[str]) -> tuple[str, ...]:
    """The names of those that take an amount: "raise" for "raise:AMOUNT"."""
    return tuple(name.removesuffix(SUFFIX) for name in actions if name.endswith(SUFFIX))


class NamesWithAmounts(tuple[str, ...]):
    """A game's `actions`, which also knows the name of each amount's id."""

    def __init__(self, names: Iterable[str]) -> None:
        self._kinds = amount_kinds(self)

    def __getitem__(self, action: Any) -> Any:
        if isinstance(action, slice) or action < FIRST_AMOUNT_ID:
            return super().__getitem__(action)
        kind, amount = kind_and_amount(action)
        return f"{self._kinds[kind]}:{amount}"


class IdsWithAmounts(dict[str, int]):
    """A game's `action_ids`, which also knows the id of each name such as "raise:40"."""

    def __init__(self, names: tuple[str, ...]) -> None:
        super().__init__({name: action for action, name in enumerate(names)})
        self._kinds = amount_kinds(names)

    def __missing__(self, name: str) -> int:
        kind, _, digits = name.rpartition(":")
        whole = digits.isascii() and digits.isdecimal() and len(digits) < 10
        if kind not in self._kinds or not whole or int(digits) > LARGEST_AMOUNT:
            raise KeyError(name)
        return amount_id(self._kinds.index(kind), int(digits))

    def get(self, name: str, default: Any = None) -> Any:
        try:
            return self[name]
        except KeyError:
            return default
