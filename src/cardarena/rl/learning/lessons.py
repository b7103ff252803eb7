"""Endless positions, each with what a teacher would play there."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardarena.kit.chance import SECRET_BYTES
from cardarena.kit.game import Game
from cardarena.kit.network import Floats, Network
from cardarena.rl.observing import Observer
from cardarena.rl.rivals import Rivals, found
from cardarena.rl.stepping import EVERY_SEAT, Tables

TABLES = 512
_PUPILS_SHARE = 0.3
"""Of the moves played, so that it also learns the positions that its own mistakes lead to."""


class Lessons:
    def __init__(self, game: Game[Any, Any], teacher: str, rng: np.random.Generator) -> None:
        self._rng, self._observer = rng, Observer(game)
        self._teacher = Rivals(game, found(teacher), TABLES)
        self._teacher.start(secret := rng.bytes(SECRET_BYTES))
        self._seen = self._observer.rows()
        self._tables = Tables(
            game,
            secret,
            0,
            [EVERY_SEAT] * TABLES,
            self._seen,
            skip_forced=True,
            keep_logs=self._teacher.needs_logs,
            count_scores=False,
        )
        self._observations = np.zeros((TABLES, self._observer.size), np.float32)
        self._masks = np.zeros((TABLES, self._observer.places.size), np.int8)

    def next(self, pupil: Network) -> tuple[Floats, NDArray[np.int8], NDArray[np.int64]]:
        """Observations, masks and the teacher's actions. The next call writes over them."""
        tables, places = self._tables, self._observer.places
        self._observer.write(self._seen, tables.states, self._observations, self._masks)
        asked = [(at, tables.deals[at] * TABLES + at, tables.states[at]) for at in range(TABLES)]
        taught = np.array([*map(places.nearest, self._teacher.answer(asked), tables.states)])
        played = taught.copy()
        own = self._rng.random(TABLES) < _PUPILS_SHARE
        played[own] = pupil.best(self._observations[own], self._masks[own])
        tables.play(played.tolist())
        tables.ended.clear()
        return self._observations, self._masks, taught

    def close(self) -> None:
        self._teacher.close()
