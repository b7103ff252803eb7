"""What a finished table counts for, with any forfeits, and what its scores can come to."""

import math
from collections.abc import Collection, Sequence
from functools import lru_cache
from random import Random
from typing import Any, Protocol

from cardarena.errors import GameFault
from cardarena.kit.game import Game
from cardarena.kit.watchdog import guarding
from cardarena.ranking.scale import Bounds

_TABLES_TRIED, _ACTIONS_TRIED = 200, 3000


def final_places(
    game: Game[Any, Any], scores: Sequence[int], forfeited: Collection[int]
) -> list[int]:
    """Those who forfeited share last place, and the rest are ranked among themselves."""
    if not forfeited:
        return game.places(scores)
    honest = [score for position, score in enumerate(scores) if position not in forfeited]
    places, last = iter(game.places(honest)), len(scores)
    return [last if position in forfeited else next(places) for position in range(last)]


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


@lru_cache(maxsize=64)
def is_zero_sum(game: Game[Any, Any]) -> bool:
    """Whether it has two seats, and each wins just what the other loses.

    A game need not say so: seeded random tables show it, the same on every machine.
    """
    rng, actions, scored = Random(0), 0, False
    for seed in range(_TABLES_TRIED if game.seats == 2 else 0):
        try:
            with guarding() as watch:
                state = game.new(seed)
                while not state.over and watch.progress <= game.max_actions:
                    state.apply(rng.choice(state.legal()))
                    watch.progress += 1
                scores = state.scores() if state.over else ()
        except GameFault:
            # The referee voids such a table, and says why.
            return scored
        if sum(scores):
            return False
        scored, actions = scored or any(scores), actions + watch.progress
        if actions > _ACTIONS_TRIED:
            break
    return scored


def possible_scores(game: Game[Any, Any]) -> Bounds:
    """As a ranking by score counts them: in its unit, and higher for better."""
    sign = (-1 if game.low_score_wins else 1) / game.ranked_scale
    if game.score_range:
        return Bounds(*sorted(sign * score for score in game.score_range))
    if game.forfeit_score is None or game.forfeits_lapse:
        return Bounds()
    worst = sign * game.forfeit_score
    return Bounds(worst, -worst if is_zero_sum(game) else math.inf)
