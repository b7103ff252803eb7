"""Trains a linear policy against random players with REINFORCE, and saves it beside bot.py.

python examples/rl/train.py [--game kadi] [--tables 1000] [--seed 0]
cardarena match kadi examples/rl house:random house:random
"""

import argparse
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from cardarena.rl.envs import TableEnv

TABLES_AN_UPDATE = 10
LEARNING_RATE = 0.01

Array = NDArray[np.float64]


def play_table(env: TableEnv, weights: Array, rng: np.random.Generator) -> tuple[Array, float]:
    """The gradient of the log chance of the learner's choices, and its reward."""
    env.reset()
    learner, gradient, earned = rng.choice(env.agents), np.zeros_like(weights), 0.0
    for agent in env.agent_iter():
        seen, reward, over, _, _ = env.last(observe=agent == learner)
        earned += reward if agent == learner else 0.0
        if over:
            env.step(None)
        elif agent != learner:
            legal = env.table.legal()
            env.step(legal[rng.integers(len(legal))])
        else:
            features, actions = seen["observation"], np.flatnonzero(seen["action_mask"])
            scores = weights[actions] @ features
            chances = np.exp(scores - scores.max())
            chances /= chances.sum()
            choice = rng.choice(len(actions), p=chances)
            gradient[actions] += np.outer((np.arange(len(actions)) == choice) - chances, features)
            env.step(actions[choice])
    return gradient, earned


def train(game: str, tables: int, seed: int) -> Array:
    env, rng = TableEnv(game), np.random.default_rng(seed)
    env.reset(seed=seed)
    seen = env.observe(env.agent_selection)
    weights = np.zeros((len(seen["action_mask"]), len(seen["observation"])))
    mean_square = np.zeros_like(weights)
    rewards: list[float] = []
    for update in range(1, tables // TABLES_AN_UPDATE + 1):
        played = [play_table(env, weights, rng) for _ in range(TABLES_AN_UPDATE)]
        rewards += [reward for _, reward in played]
        baseline = np.mean(rewards[-100:])
        step = sum((reward - baseline) * gradient for gradient, reward in played)
        # RMSprop, so that rare cards are learnt as quickly as common ones.
        mean_square += (np.square(step) - mean_square) / min(update, 20)
        weights += LEARNING_RATE * step / (np.sqrt(mean_square) + 1e-3)
        if update % 20 == 0:
            print(f"{len(rewards)} tables: mean reward {baseline:+.2f}")
    return weights


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--game", default="kadi")
    parser.add_argument("--tables", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    np.save(Path(__file__).with_name("weights.npy"), train(given.game, given.tables, given.seed))
