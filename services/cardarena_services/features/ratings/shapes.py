"""Ratings and records as the arena describes them."""

from collections.abc import Iterable, Mapping

from cardarena.ranking.scale import ELO
from cardarena_services.features.bots.shapes import Named
from cardarena_services.features.ratings.models import PairTotal
from cardarena_services.features.shapes import Shape


class Score(Shape):
    games: int
    share: float
    """How often it finished ahead, a tie counting a half."""
    lead: float | None = None
    """By how much it outscored the other at a table, on average, or with `zero_sum` its own
    winnings against the other. Null unless scores rank them."""


class HeadToHead(Shape):
    bots: list[Named]
    scores: list[list[Score | None]]
    """`scores[i][j]` is how `bots[i]` has done against `bots[j]`. Null if they have not met."""
    unit: str
    zero_sum: bool
    """Whether each `lead` is the bot's own winnings."""


def mean_lead(total: float, tables: int, *, zero_sum: bool) -> float:
    """Of a stored lead, which is a difference, and so counts twice what one wins from the other."""
    return total / tables / (2 if zero_sum else 1)


def head_to_head_of(
    bots: Mapping[int, Named], pairs: Iterable[PairTotal], unit: str, *, zero_sum: bool
) -> HeadToHead:
    """`bots` goes by version id."""
    scores = {}
    for pair in pairs:
        if pair.first_id in bots and pair.second_id in bots:
            games, share = pair.games, pair.first_wins / pair.games
            lead = None if unit == ELO else mean_lead(pair.first_lead, games, zero_sum=zero_sum)
            scores[pair.first_id, pair.second_id] = Score(games=games, share=share, lead=lead)
            reverse = Score(games=games, share=1 - share, lead=lead and -lead)
            scores[pair.second_id, pair.first_id] = reverse
    rows = [[scores.get((one, other)) for other in bots] for one in bots]
    return HeadToHead(bots=list(bots.values()), scores=rows, unit=unit, zero_sum=zero_sum)
