"""What a finished table counts for, with any forfeits."""

from collections.abc import Collection, Sequence
from typing import Any, Protocol

from cardarena.kit.game import Game


def final_places(
    game: Game[Any, Any], scores: Sequence[int], forfeited: Collection[int]
) -> list[int]:
    """Those who forfeited share last place, and the rest are ranked among themselves."""
    if not forfeited:
        return game.places(scores)
    honest = [score for position, score in enumerate(scores) if position not in forfeited]
    places = iter(game.places(honest))
    return [
        len(scores) if position in forfeited else next(places) for position in range(len(scores))
    ]


class Scoring(Protocol):
    """A game, or whatever has kept these of its facts."""

    @property
    def forfeit_score(self) -> int | None: ...

    @property
    def low_score_wins(self) -> bool: ...

    @property
    def ranked_scale(self) -> float: ...


def ranked_scores(
    game: Scoring,
    scores: Sequence[float],
    forfeited: Collection[int],
    luck: Sequence[float] = (),
    *,
    zero_sum: bool = False,
) -> list[float]:
    """What a ranking by score counts: in its unit, less any luck, and higher for better.

    A forfeit gets the worse of the game's penalty and what its stand-in went on to score. With
    `zero_sum` its rival wins just that, and two forfeits are a tie, as they are by place.
    """
    assert game.forfeit_score is not None
    sign = (-1 if game.low_score_wins else 1) / game.ranked_scale
    if luck:
        scores = [score - given for score, given in zip(scores, luck, strict=True)]
    counted = [
        min(sign * score, sign * game.forfeit_score) if position in forfeited else sign * score
        for position, score in enumerate(scores)
    ]
    if not (zero_sum and forfeited):
        return counted
    if len(forfeited) == len(scores):
        return [0.0, 0.0]
    (left,) = forfeited
    return [counted[left] if position == left else -counted[left] for position in (0, 1)]
