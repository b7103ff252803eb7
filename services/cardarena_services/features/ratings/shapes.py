"""Ratings and records as the arena describes them."""

from collections.abc import Iterable, Mapping
from typing import Any

from cardarena.ranking.scale import ELO, Z_95
from cardarena_services.features.bots.shapes import Named
from cardarena_services.features.ratings.models import PairTotal
from cardarena_services.features.shapes import Shape


class Score(Shape):
    games: int
    share: float
    """How often it finished ahead, a tie counting a half."""
    lead: float | None = None
    """By how much it outscored the other at a table, on average. Null unless scores rank them."""


class HeadToHead(Shape):
    bots: list[Named]
    scores: list[list[Score | None]]
    """`scores[i][j]` is how `bots[i]` has done against `bots[j]`. Null if they have not met."""


def interval_fields(rating: float | None, deviation: float | None) -> dict[str, Any]:
    if rating is None or deviation is None:
        return dict.fromkeys(("rating", "low", "high"))
    return {"rating": rating, "low": rating - Z_95 * deviation, "high": rating + Z_95 * deviation}


def head_to_head_of(bots: Mapping[int, Named], pairs: Iterable[PairTotal], unit: str) -> HeadToHead:
    """`bots` goes by version id."""
    scores = {}
    for pair in pairs:
        if pair.first_id in bots and pair.second_id in bots:
            games, share = pair.games, pair.first_wins / pair.games
            lead = None if unit == ELO else pair.first_lead / games
            scores[pair.first_id, pair.second_id] = Score(games=games, share=share, lead=lead)
            reverse = Score(games=games, share=1 - share, lead=lead and -lead)
            scores[pair.second_id, pair.first_id] = reverse
    rows = [[scores.get((one, other)) for other in bots] for one in bots]
    return HeadToHead(bots=list(bots.values()), scores=rows)
