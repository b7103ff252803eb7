"""From nothing, or from a teacher, to a network that plays a game."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from typing import Any

import numpy as np

from cardarena.kit.game import Game
from cardarena.kit.network import Network
from cardarena.rl.learning.experience import LESSON_TABLES, STEPS, Experience, Lessons
from cardarena.rl.learning.learner import Learner, new_network
from cardarena.rl.vector import VectorEnv

_TABLES = 256
_BATCH = 1024
_IMITATION_RATE = 5e-3
_WARM_UP = 0.03
"""The share of the run in which the rate rises, while the network's values mean little."""


@dataclass(frozen=True)
class Recipe:
    decisions: int
    seed: int
    width: int
    rate: float
    curiosity: float
    score_rewards: bool


class Trainer:
    """The same recipe gives the same network, where the processor and numpy are the same."""

    def __init__(self, game: Game[Any, Any], recipe: Recipe) -> None:
        self._recipe, self._rng = recipe, np.random.default_rng(recipe.seed % 2**64)
        ours: dict[str, Any] = {"opponents": None, "skip_forced": True, "jobs": 1, "copy": False}
        ours |= {"seats": game.seats, "score_rewards": recipe.score_rewards}
        options: dict[str, Any] = game.options
        self._env = env = VectorEnv(game.name, _TABLES, recipe.seed, **ours, **options)
        sizes = [env.observation_size, recipe.width, recipe.width // 2, env.action_count + 1]
        self._network = new_network(sizes, self._rng)
        self._experience = Experience(env, self._rng)

    def imitate(self, teacher: str, decisions: int, on_decisions: Callable[[int], None]) -> float:
        """It gives the share of the teacher's choices that it ends by making too."""
        learner, agreed = Learner(self._network), []
        with closing(Lessons(self._env.game, teacher, self._rng)) as course:
            for made in range(0, decisions, LESSON_TABLES):
                observations, masks, actions = course.next(self._network)
                self._experience.used_inputs |= observations.max(axis=0) > 0
                rate = _IMITATION_RATE * (1 - made / decisions)
                agreed.append(learner.imitate(observations, masks, actions, rate))
                on_decisions(LESSON_TABLES)
        return float(np.mean(agreed[-50:]))

    def play_itself(self, on_decisions: Callable[[int], None]) -> None:
        recipe, learner, experience = self._recipe, Learner(self._network), self._experience
        for made in range(0, recipe.decisions, STEPS * _TABLES):
            done = (made + STEPS * _TABLES / 2) / max(recipe.decisions, STEPS * _TABLES)
            rate = recipe.rate * max(0.0, min(done / _WARM_UP, 1 - done))
            experience.gather(self._network)
            order = self._rng.permutation(experience.usable)
            for picked in np.array_split(order, max(1, round(len(order) / _BATCH))):
                learner.improve(experience.choices(picked), rate, recipe.curiosity * (1 - done))
            on_decisions(STEPS * _TABLES)

    @property
    def has_begun(self) -> bool:
        """Whether it has seen any decision."""
        return bool(self._experience.used_inputs.any())

    def network(self) -> Network:
        """Blind to the inputs that never occurred, whose weights are still random."""
        first, *rest = self._network.weights
        seeing = first * self._experience.used_inputs[:, None]
        return Network([seeing, *rest], self._network.biases)
