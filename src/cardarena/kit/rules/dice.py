"""The only source of luck for a game that is written as `Rules`."""

from collections.abc import Iterable
from typing import TypeVar

from cardarena.kit.chance import Chance

T = TypeVar("T")


class Dice:
    """Follows from the table's secret, so a table can be replayed and no bot can foresee it."""

    def __init__(self, secret: bytes) -> None:
        self._secret = secret
        self._uses = 0

    def shuffled(self, items: Iterable[T]) -> list[T]:
        pool = self._listed(items)
        order = list(range(len(pool)))
        self._chance().shuffle(order)
        return [pool[at] for at in order]

    def choice(self, items: Iterable[T]) -> T:
        """One of up to 65,536, each as likely as the next: `choice(range(1, 7))` rolls a die."""
        pool = self._listed(items)
        if not 0 < len(pool) <= 65_536:
            raise ValueError(f"luck chooses from 1 to 65,536 items, not {len(pool):,}")
        return pool[self._chance().below(len(pool))]

    def _listed(self, items: Iterable[T]) -> list[T]:
        # A set's order differs from one process to the next.
        return sorted(items, key=repr) if isinstance(items, set | frozenset) else list(items)

    def _chance(self) -> Chance:
        self._uses += 1
        return Chance(self._secret, "luck", self._uses)
