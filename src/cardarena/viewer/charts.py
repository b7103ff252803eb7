"""Where things fall on an SVG chart, in percent of its width and height."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

_MOST_SPOTS = 400


@dataclass(frozen=True)
class Scale:
    low: float
    high: float

    def at(self, value: float) -> float:
        return round(min(max((value - self.low) / (self.high - self.low), 0), 1) * 100, 2)

    def ticks(self, most: int = 5) -> list[float]:
        """Round numbers, clear of both ends."""
        rough = (self.high - self.low) / most
        power = 10 ** math.floor(math.log10(rough))
        step = next(power * each for each in (1, 2, 5, 10) if power * each >= rough)
        every = [step * at for at in range(math.ceil(self.low / step), math.ceil(self.high / step))]
        return [tick for tick in every if 4 < self.at(tick) < 96]


def scale_over(values: Sequence[float], least_margin: float = 1) -> Scale:
    """With a little room at each end."""
    low, high = min(values), max(values)
    margin = (high - low) * 0.06 if high - low > 1e-9 else least_margin
    return Scale(low - margin, high + margin)


@dataclass(frozen=True)
class Bankroll:
    scale: Scale
    lines: list[str]
    """By seat."""
    corrected: str
    """One seat's with luck taken out, or empty."""
    corrected_end: float


def bankroll_chart(scores: Sequence[Sequence[float]], corrected: Sequence[float]) -> Bankroll:
    """`scores` has each seat's at first and after each round; `corrected`, one seat's or none."""
    series = [*zip(*scores, strict=True), corrected]
    scale = scale_over([value for line in series for value in line])

    def line(values: Sequence[float]) -> str:
        drawn = [*range(0, len(values) - 1, len(values) // _MOST_SPOTS + 1), len(values) - 1]
        spots = ((100 * at / (len(values) - 1), 100 - scale.at(values[at])) for at in drawn)
        return " ".join(f"{x:.2f},{y:.2f}" for x, y in spots) if values else ""

    *lines, last = map(line, series)
    return Bankroll(scale, lines, last, corrected[-1] if corrected else 0)
