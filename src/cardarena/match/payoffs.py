"""What a game's scores can come to."""

import math
from functools import lru_cache
from random import Random
from typing import Any

from cardarena.errors import GameFault
from cardarena.kit.game import Game
from cardarena.kit.watchdog import guarding
from cardarena.ranking.scale import Bounds

_TABLES_TRIED, _ACTIONS_TRIED = 200, 3000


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
