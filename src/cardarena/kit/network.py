"""A small neural network that scores actions, as `cardarena train` saves it."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from cardarena.files import writing

Floats = NDArray[np.float32]

_BYTE_RANGE = 127


@dataclass
class Network:
    """Layers with ReLU between them. The last gives a score for each action, then a value."""

    weights: list[Floats]
    biases: list[Floats]

    def layers(self, observations: Floats) -> list[Floats]:
        """What goes into each layer, then what comes out of the last."""
        flows = [observations]
        for weights, biases in zip(self.weights, self.biases, strict=True):
            if len(flows) > 1:
                np.maximum(flows[-1], 0, out=flows[-1])
            flows.append(flows[-1] @ weights)
            flows[-1] += biases
        return flows

    def judge(self, observations: Floats, masks: NDArray[Any]) -> tuple[Floats, Floats]:
        """For each row: the actions' scores, far below all others if illegal, and the value."""
        return scores_and_values(self.layers(observations)[-1], masks)

    def best(self, observations: Floats, masks: NDArray[Any]) -> NDArray[np.intp]:
        """The legal action that it likes best in each row. It serves as a `Policy`."""
        best: NDArray[np.intp] = self.judge(observations, masks)[0].argmax(axis=-1)
        return best

    def save(self, file: str | os.PathLike[str]) -> None:
        """As an .npz in which a weight takes one byte, with a scale for each unit."""
        arrays: dict[str, Any] = {}
        for layer, (weights, biases) in enumerate(zip(self.weights, self.biases, strict=True)):
            scales = np.abs(weights).max(axis=0).clip(1e-9) / _BYTE_RANGE
            arrays[f"weights{layer}"] = np.rint(weights / scales).astype(np.int8)
            arrays[f"scales{layer}"], arrays[f"biases{layer}"] = scales, biases
        with writing(Path(os.fspath(file).removesuffix(".npz") + ".npz")) as out:
            np.savez_compressed(out, **arrays)

    @classmethod
    def load(cls, file: str | os.PathLike[str]) -> Self:
        with np.load(file) as saved:
            layers = range(len(saved.files) // 3)
            weights = [saved[f"weights{layer}"] * saved[f"scales{layer}"] for layer in layers]
            return cls(weights, [saved[f"biases{layer}"] for layer in layers])


def scores_and_values(outputs: Floats, masks: NDArray[Any]) -> tuple[Floats, Floats]:
    return outputs[..., :-1] + (masks.astype(np.float32) - 1) * 1e4, outputs[..., -1]
