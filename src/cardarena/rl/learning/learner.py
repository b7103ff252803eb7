"""A network in training: its losses' gradients, and Adam."""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardarena.kit.network import Floats, Network, scores_and_values

_CLIP = 0.2
_VALUE_WEIGHT = 0.5
_MOMENTUM, _MEMORY = 0.9, 0.995


class Choices(NamedTuple):
    observations: Floats
    masks: NDArray[np.int8]
    actions: NDArray[np.int64]
    played_logs: Floats
    """The logarithm of the chance with which each was played."""
    advantages: Floats
    returns: Floats


def new_network(sizes: list[int], rng: np.random.Generator) -> Network:
    """It starts by choosing evenly."""
    weights = [
        rng.standard_normal((inputs, outputs), np.float32) * (2 / inputs) ** 0.5
        for inputs, outputs in pairwise(sizes)
    ]
    weights[-1] *= 0.01
    return Network(weights, [np.zeros(size, np.float32) for size in sizes[1:]])


def chances_of(scores: Floats) -> tuple[Floats, Floats]:
    """Softmax, and its logarithm."""
    logs = scores - scores.max(axis=1, keepdims=True)
    chances = np.exp(logs)
    totals = chances.sum(axis=1, keepdims=True)
    return chances / totals, logs - np.log(totals)


class Learner:
    def __init__(self, network: Network) -> None:
        self.network = network
        self._parameters = [*network.weights, *network.biases]
        self._means = [np.zeros_like(each) for each in self._parameters]
        self._squares = [np.zeros_like(each) for each in self._parameters]
        self._steps = 0

    def imitate(
        self, observations: Floats, masks: NDArray[Any], actions: NDArray[Any], rate: float
    ) -> float:
        """One step toward these actions. It gives the share that it would already have taken."""
        flows = self.network.layers(observations)
        chances, _ = chances_of(scores_and_values(flows[-1], masks)[0])
        slopes = np.zeros_like(flows[-1])
        slopes[:, :-1] = chances
        slopes[np.arange(len(actions)), actions] -= 1
        self._descend(flows, slopes, rate)
        return float((chances.argmax(axis=1) == actions).mean())

    def improve(self, choices: Choices, rate: float, curiosity: float) -> None:
        """One step of PPO. `curiosity` weighs the entropy of its choices."""
        observations, masks, actions, played_logs, advantages, returns = choices
        flows, rows = self.network.layers(observations), np.arange(len(actions))
        scores, values = scores_and_values(flows[-1], masks)
        chances, logs = chances_of(scores)
        ratios = np.exp(logs[rows, actions] - played_logs)
        moved_enough = np.sign(advantages) * (ratios - 1) > _CLIP
        pulls = np.where(moved_enough, 0, ratios * advantages)
        entropies = -(chances * logs).sum(axis=1, keepdims=True)
        slopes = np.empty_like(flows[-1])
        slopes[:, :-1] = chances * (pulls[:, None] + curiosity * (logs + entropies))
        slopes[rows, actions] -= pulls
        slopes[:, -1] = _VALUE_WEIGHT * (values - returns)
        self._descend(flows, slopes, rate)

    def _descend(self, flows: list[Floats], slopes: Floats, rate: float) -> None:
        """`slopes` are the loss's, by row and output."""
        weights = self.network.weights
        # Adding and taking away 1 drops what is so tiny that it would slow the processor.
        slopes = (slopes + 1 - 1) / np.float32(len(slopes))
        of_weights, of_biases = [], []
        for layer in reversed(range(len(weights))):
            of_weights.append(flows[layer].T @ slopes)
            of_biases.append(slopes.sum(axis=0))
            if layer:
                slopes = slopes @ weights[layer].T
                slopes *= flows[layer] > 0
        self._steps += 1
        rate *= (1 - _MEMORY**self._steps) ** 0.5 / (1 - _MOMENTUM**self._steps)
        gradients = [*reversed(of_weights), *reversed(of_biases)]
        by_parameter = zip(self._parameters, gradients, self._means, self._squares, strict=True)
        for parameter, gradient, mean, square in by_parameter:
            # So that the averages of a weight that is never used do not become that tiny either.
            gradient += 1e-15
            mean += (1 - _MOMENTUM) * (gradient - mean)
            square += (1 - _MEMORY) * (gradient * gradient - square)
            parameter -= rate * mean / (np.sqrt(square) + 1e-6)
