"""What every environment gives its seats: arrays of what they know and may do, and rewards."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardarena.kit.arrays import fill
from cardarena.kit.features import Features
from cardarena.kit.game import Game
from cardarena.kit.network import Floats
from cardarena.kit.state import State
from cardarena.rl import encode
from cardarena.rl.stepping import Places, Rows

FORFEIT_REWARD = -1.0


class Observer:
    """Each observation equals `encode(view)`, though no view is made if the game can do without."""

    def __init__(self, game: Game[Any, Any]) -> None:
        self._game = game
        self.size = len(encode(game.new(0).view(0)))
        self.places = Places(game)
        # A variant may inherit an encoding, and yet hide more than the table's own code knows of.
        own = game.parts.encoding and type(game).__module__.startswith(f"{game.parts.package}.")
        self._observe = getattr(game.parts.module("encoding"), "observe", None) if own else None
        self.makes_views = self._observe is None

    def __reduce__(self) -> tuple[Any, ...]:
        return Observer, (self._game,)

    def __deepcopy__(self, _: object) -> "Observer":
        return self

    def observation(self, state: State, seat: int) -> Floats:
        if self._observe is None:
            return encode(state.view(seat))
        self._observe(state, seat, features := Features())
        return fill(np.zeros(self.size, np.float32), features)

    def mask(self, state: State, seat: int) -> NDArray[np.int8]:
        mask = np.zeros(self.places.size, np.int8)
        if seat == state.seat:
            mask.put(self.places.of(state.legal()), 1)
        return mask

    def rows(self) -> Rows:
        return Rows(self.places, self.size, self._observe)

    def write(
        self, rows: Rows, states: list[State], observations: Floats, masks: NDArray[np.int8]
    ) -> None:
        """Empty `rows`, to which each of `states` has been added, into the arrays."""
        masks.fill(0)
        fill(masks.reshape(-1), rows.legal)
        if self.makes_views:
            for row, state in enumerate(states):
                observations[row] = encode(state.view(state.seat))
        else:
            observations.view(np.uint8).fill(0)
            fill(observations.reshape(-1), rows.known)
        rows.clear()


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
