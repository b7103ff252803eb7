"""What a game can work out from a finished table: each seat's luck, and how it played."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple


class Reckoning(NamedTuple):
    """Of one round, by seat."""

    luck: Sequence[float]
    """The part of its score that the cards gave it, which rankings by score take away.

    It must average 0 however anyone plays. So make it a sum, over the deals, of some value of
    the position after the deal less that value's average over all that could have been dealt.
    """
    counts: Sequence[Mapping[str, float]] = ()
    """Added up by name over a version's tables, for `Game.statistics`."""


@dataclass(frozen=True)
class Statistic:
    """A figure on a bot's page."""

    group: str
    """The heading that it goes under."""
    label: str
    value: float
    unit: str
    """Such as "%"."""
    about: str = ""
    margin: float | None = None
    """Half of its 95% interval."""
    raw: float | None = None
    """If `value` has luck taken out, the same figure without that."""
