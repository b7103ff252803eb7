"""Where things fall on the pages' SVG charts, in percent of the width and height."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from cardarena_services.features.bots.shapes import Version
from cardarena_services.features.seasons.shapes import SeasonStanding
from cardarena_services.web.shapes import Point

_FURTHEST_END = 120
"""How far an interval may stretch a scale, so that one new bot does not squash the rest."""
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


@dataclass(frozen=True)
class Series:
    version: int
    line: str
    band: str
    end: tuple[float, float]
    end_interval: tuple[float, float]


@dataclass(frozen=True)
class Chart:
    scale: Scale
    series: list[Series]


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
    low, high = (pick(value for line in series for value in line) for pick in (min, max))
    margin = (high - low) * 0.06 or 1
    scale = Scale(low - margin, high + margin)

    def line(values: Sequence[float]) -> str:
        drawn = [*range(0, len(values) - 1, len(values) // _MOST_SPOTS + 1), len(values) - 1]
        spots = ((100 * at / (len(values) - 1), 100 - scale.at(values[at])) for at in drawn)
        return " ".join(f"{x:.2f},{y:.2f}" for x, y in spots) if values else ""

    *lines, last = map(line, series)
    return Bankroll(scale, lines, last, corrected[-1] if corrected else 0)


def rating_scale(rows: Sequence[Version | SeasonStanding | Point]) -> Scale:
    ratings = [row.rating for row in rows if row.rating is not None] or [1500]
    reach = max(_FURTHEST_END, (max(ratings) - min(ratings)) / 4)
    ends = [
        min(max(end, row.rating - reach), row.rating + reach)
        for row in rows
        for end in (row.low, row.high)
        if row.rating is not None and end is not None
    ]
    low, high = min(ends or ratings), max(ends or ratings)
    margin = (high - low) * 0.05 if high - low > 1e-6 else 10
    return Scale(low - margin, high + margin)


def rating_chart(points: Sequence[Point]) -> Chart:
    """`points` is oldest first, and not empty."""
    scale, end = rating_scale(points), points[-1].at.timestamp()
    time = Scale(min(points[0].at.timestamp(), end - 1), end)

    def spot(point: Point, value: float) -> tuple[float, float]:
        return time.at(point.at.timestamp()), round(100 - scale.at(value), 2)

    def joined(spots: Sequence[tuple[float, float]]) -> str:
        return " ".join(f"{x},{y}" for x, y in spots)

    series = []
    for version, group in groupby(sorted(points, key=lambda p: p.version), lambda p: p.version):
        own = list(group)
        line = [spot(point, point.rating) for point in own]
        band = [spot(p, p.high) for p in own] + [spot(p, p.low) for p in reversed(own)]
        interval = band[len(own) - 1][1], band[len(own)][1]
        series.append(Series(version, joined(line), joined(band), line[-1], interval))
    return Chart(scale, series)
