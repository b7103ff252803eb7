"""What the trainer learns from: stretches of self-play, or a teacher's choices."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardarena.kit.chance import SECRET_BYTES
from cardarena.kit.game import Game
from cardarena.kit.network import Floats, Network
from cardarena.rl.learning.learner import Choices, chances_of
from cardarena.rl.observing import Observer
from cardarena.rl.rivals import Rivals, found
from cardarena.rl.stepping import EVERY_SEAT, Tables
from cardarena.rl.vector import VectorEnv

STEPS = 64
_DISCOUNT = 0.99
_TRUST_IN_RESULTS = 0.85
"""Against trust in the network's own values: the lambda of generalised advantage estimation."""
LESSON_TABLES = 512
_PUPILS_SHARE = 0.3
"""Of the moves played, so that it also learns the positions that its own mistakes lead to."""


class Experience:
    """How much better than expected each choice turned out. `gather` fills it again and again."""

    def __init__(self, env: VectorEnv, rng: np.random.Generator) -> None:
        self._env, self._rng, self._step = env, rng, env.reset()
        shape = STEPS, env.tables
        self._observations = np.zeros((*shape, env.observation_size), np.float32)
        self._masks = np.zeros((*shape, env.action_count), np.int8)
        self._seats, self._actions = np.zeros((2, *shape), np.int64)
        self._logs, self._values, self._advantages = np.zeros((3, *shape), np.float32)
        self._rewards = np.zeros((*shape, env.game.seats), np.float32)
        self._done = np.zeros(shape, np.bool_)
        self._reward_scale = 0.0
        self.usable = np.zeros(0, np.intp)
        """The rows whose sequel is known. A seat's last choice waits for its next, so is not."""
        self.used_inputs = np.zeros(env.observation_size, np.bool_)

    def gather(self, network: Network) -> None:
        env, tables = self._env, np.arange(self._env.tables)
        for at in range(STEPS):
            seen = self._step
            self._observations[at], self._masks[at], self._seats[at] = seen[:3]
            self.used_inputs |= seen.observations.max(axis=0) > 0
            scores, self._values[at] = network.judge(seen.observations, seen.masks)
            chances, logs = chances_of(scores)
            below = chances.cumsum(axis=1)
            draws = below[:, -1:] * self._rng.uniform(1e-6, 1 - 1e-6, (env.tables, 1))
            actions = self._actions[at] = (below >= draws).argmax(axis=1)
            self._logs[at] = logs[tables, actions]
            self._step = env.step(actions)
            self._rewards[at], self._done[at] = self._step.rewards, self._step.done
        self._weigh()

    def choices(self, picked: NDArray[np.intp]) -> Choices:
        at = np.divmod(picked, self._env.tables)
        advantages = self._advantages[at]
        returns = advantages + self._values[at]
        advantages = (advantages - advantages.mean()) / (advantages.std() + 1e-6)
        seen = self._observations[at], self._masks[at]
        return Choices(*seen, self._actions[at], self._logs[at], advantages, returns)

    def _weigh(self) -> None:
        """Each seat's choices form a chain of their own, with all that it earned between them."""
        rewards, tables = self._scaled_rewards(), np.arange(self._env.tables)
        earned, next_value, next_advantage = np.zeros((3, *rewards.shape[1:]), np.float32)
        has_sequel = np.zeros(rewards.shape[1:], np.bool_)
        usable = np.zeros_like(self._done)
        for at in reversed(range(STEPS)):
            done, own = self._done[at], (tables, self._seats[at])
            earned[done] = next_value[done] = next_advantage[done] = 0
            has_sequel[done] = True
            earned += rewards[at]
            usable[at] = has_sequel[own]
            ahead = next_value[own] + _TRUST_IN_RESULTS * next_advantage[own]
            self._advantages[at] = usable[at] * (earned[own] + _DISCOUNT * ahead - self._values[at])
            next_value[own], next_advantage[own] = self._values[at], self._advantages[at]
            earned[own], has_sequel[own] = 0, True
        self.usable = np.flatnonzero(usable)

    def _scaled_rewards(self) -> Floats:
        """Against the table's mean, and about 1 in size whatever the game counts."""
        rewards = self._rewards
        if not self._env.game.solo:
            rewards = rewards - rewards.mean(axis=2, keepdims=True)
        if len(paid := rewards[rewards != 0]):
            size = float(np.sqrt(np.square(paid).mean()))
            self._reward_scale += (size - self._reward_scale) * (0.02 if self._reward_scale else 1)
        return rewards / (self._reward_scale or 1.0)


class Lessons:
    """Endless positions, each with what a teacher would play there."""

    def __init__(self, game: Game[Any, Any], teacher: str, rng: np.random.Generator) -> None:
        self._rng, self._observer = rng, Observer(game)
        self._teacher = Rivals(game, found(teacher), LESSON_TABLES)
        self._teacher.start(secret := rng.bytes(SECRET_BYTES))
        self._seen = self._observer.rows()
        learners, logs = [EVERY_SEAT] * LESSON_TABLES, self._teacher.needs_logs
        switches = {"skip_forced": True, "keep_logs": logs, "count_scores": False}
        self._tables = Tables(game, secret, 0, learners, self._seen, **switches)
        self._observations = np.zeros((LESSON_TABLES, self._observer.size), np.float32)
        self._masks = np.zeros((LESSON_TABLES, self._observer.places.size), np.int8)

    def next(self, pupil: Network) -> tuple[Floats, NDArray[np.int8], NDArray[np.int64]]:
        """Observations, masks and the teacher's actions. The next call writes over them."""
        tables, places = self._tables, self._observer.places
        self._observer.write(self._seen, tables.states, self._observations, self._masks)
        deals, states = tables.deals, tables.states
        asked = [(at, deals[at] * LESSON_TABLES + at, states[at]) for at in range(LESSON_TABLES)]
        taught = np.array([*map(places.nearest, self._teacher.answer(asked), tables.states)])
        played = taught.copy()
        own = self._rng.random(LESSON_TABLES) < _PUPILS_SHARE
        played[own] = pupil.best(self._observations[own], self._masks[own])
        tables.play(played.tolist())
        tables.ended.clear()
        return self._observations, self._masks, taught

    def close(self) -> None:
        self._teacher.close()
