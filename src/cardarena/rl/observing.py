"""Writes what seats know, and may do, into arrays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardarena.kit.arrays import fill
from cardarena.kit.features import Features
from cardarena.kit.game import Game
from cardarena.kit.state import State
from cardarena.rl import encode
from cardarena.rl.stepping import Places, Rows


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

    def observation(self, state: State, seat: int) -> NDArray[np.float32]:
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
        self,
        rows: Rows,
        states: list[State],
        observations: NDArray[np.float32],
        masks: NDArray[np.int8],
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
