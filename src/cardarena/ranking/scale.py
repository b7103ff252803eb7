"""The scales that ratings and intervals are stated in."""

import math
from typing import NamedTuple

Z_95 = 1.959964
"""Standard errors on either side of a 95% interval."""

ELO_PER_LOGIT = 400 / math.log(10)

ANCHOR_RATING = 1500.0

ELO = "elo"
"""The unit of a ranking by place. One by score has its game's."""


NO_WIDTH = 5e-5
"""An interval that reaches less far is not shown: results that never varied say nothing of how
far they might."""


class Bounds(NamedTuple):
    """The least and the most that a figure can be."""

    lowest: float = -math.inf
    highest: float = math.inf

    def interval(self, value: float, low: float, high: float) -> tuple[float, float]:
        """Less what is impossible. A bound that `value` itself passes was wrong, and is ignored."""
        if value > self.lowest - NO_WIDTH:
            low = min(max(low, self.lowest), value)
        if value < self.highest + NO_WIDTH:
            high = max(min(high, self.highest), value)
        return low, high

    def around(self, value: float, margin: float) -> tuple[float, float]:
        return self.interval(value, value - margin, value + margin)


def decimals(value: float, margin: float = 0.0) -> int:
    """How many a figure needs: none in Elo, more in a small unit."""
    size = max(margin, abs(value) / 100)
    if size < NO_WIDTH and abs(value) < NO_WIDTH:
        return 0
    return min(max(math.ceil(math.log10(3 / size)), 0), 4)


def figures(value: float, low: float, high: float, style: str = "") -> tuple[str, str]:
    """A figure, and its interval as "± 8", or "(40 to 75)" if that is lopsided, or not at all."""
    style = style or f"z.{decimals(value, (high - low) / 2)}f"
    below, above = (f"{reach:{style}}" for reach in (value - low, high - value))
    if high - low < 2 * NO_WIDTH:
        interval = ""
    elif below == above or math.isclose(value - low, high - value):
        interval = f"± {above}"
    else:
        interval = f"({low:{style}} to {high:{style}})"
    return f"{value:{style}}", interval


def with_interval(value: float, low: float, high: float, style: str = "", unit: str = "") -> str:
    return " ".join(filter(None, [*figures(value, low, high, style), unit]))


def with_unit(value: float, unit: str = "") -> str:
    """A mean that is a plain record, and has no interval."""
    return f"{value:z.{decimals(value, abs(value) / 30)}f} {unit}".rstrip()


def gain_in_words(gain: float, low: float, high: float, unit: str) -> str:
    style = f"+z.{0 if unit == 'Elo' else decimals(gain, (high - low) / 2)}f"
    if high - low < 2 * NO_WIDTH:
        return f"{gain:{style}} {unit} (the same at every deal, so there is no interval)"
    return f"{gain:{style}} {unit} (95% interval {low:{style}} to {high:{style}})"


def unit_name(unit: str) -> str:
    """To follow a figure."""
    return "Elo" if unit == ELO else unit


def at_a_table(unit: str, words: str = "at a table") -> str:
    """What a rating by score counts, in words. A unit with a slash is a rate already."""
    return unit if "/" in unit else f"{unit} {words}"
