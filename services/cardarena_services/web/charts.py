"""The charts of ratings."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from cardarena.viewer.charts import Scale, scale_over
from cardarena_services.features.bots.shapes import Version
from cardarena_services.features.seasons.shapes import SeasonStanding
from cardarena_services.web.shapes import Point

_FURTHEST_END = 120
"""How far an interval may stretch a scale, so that one new bot does not squash the rest."""


class Series(NamedTuple):
    version: int
    line: str
    band: str
    end: tuple[float, float]
    end_interval: tuple[float, float]


class Chart(NamedTuple):
    scale: Scale
    series: list[Series]


def rating_scale(rows: Sequence[Version | SeasonStanding | Point]) -> Scale:
    ratings = [row.rating for row in rows if row.rating is not None] or [1500]
    reach = max(_FURTHEST_END, (max(ratings) - min(ratings)) / 4)
    ends = [
        min(max(end, row.rating - reach), row.rating + reach)
        for row in rows
        for end in (row.low, row.high)
        if row.rating is not None and end is not None
    ]
    return scale_over(ends or ratings, 10)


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
