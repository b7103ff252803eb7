"""What a table's result is worth to each seat, in every environment."""

from typing import Any

from cardarena.kit.game import Game
from cardarena.kit.state import State

FORFEIT_REWARD = -1.0


def sign_of(game: Game[Any, Any]) -> int:
    return -1 if game.low_score_wins else 1


def final_rewards(state: State) -> list[float]:
    """The share of the others that each seat beat, less the share that beat it.

    A game that ranks by score gives the score instead.
    """
    game = state.game
    if game.rank_by == "score":
        return [sign_of(game) * score / game.score_scale for score in state.scores()]
    places = state.places()
    leads = (sum((place < other) - (place > other) for other in places) for place in places)
    return [lead / (len(places) - 1) for lead in leads]


def forfeit_reward(game: Game[Any, Any]) -> float:
    worst = game.forfeit_score if game.rank_by == "score" else None
    return min(FORFEIT_REWARD, sign_of(game) * (worst or 0) / game.score_scale)
