"""The scales that ratings and intervals are stated in."""

import math

Z_95 = 1.959964
"""Standard errors on either side of a 95% interval."""

ELO_PER_LOGIT = 400 / math.log(10)

ANCHOR_RATING = 1500.0

ELO = "elo"
"""The unit of a ranking by place. One by score has its game's."""


def decimals(rating: float, high: float) -> int:
    """How many a rating needs, given the top of its interval: none in Elo, more in a small unit."""
    size = max(high - rating, abs(rating) / 100)
    return min(max(math.ceil(math.log10(3 / size)), 0), 4) if size > 0 else 0


def figures(rating: float, high: float) -> tuple[str, str]:
    """A rating and its margin."""
    style = f"z.{decimals(rating, high)}f"
    return f"{rating:{style}}", f"{high - rating:{style}}"


def with_margin(rating: float, high: float) -> str:
    return " ± ".join(figures(rating, high))


def at_a_table(unit: str, words: str = "at a table") -> str:
    """What a rating by score counts, in words. A unit with a slash is a rate already."""
    return unit if "/" in unit else f"{unit} {words}"
