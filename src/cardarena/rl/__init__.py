"""Reinforcement learning. `encode` and `action_mask` need only numpy, so hosted bots can use them.

The environments, in `cardarena.rl.envs`, need the `cardarena[rl]` extra.
"""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

import numpy as np
from google.protobuf.message import Message
from numpy.typing import NDArray

from cardarena.errors import BadInput
from cardarena.games import game_names, game_type
from cardarena.kit.features import Features
from cardarena.kit.game import Game

__all__ = ["action_mask", "encode"]


def encode(view: Message) -> NDArray[np.float32]:
    """Numbers from 0 to 1. A game has one length, whatever its seats and options."""
    features = _encoder(type(view).__name__)(view)
    vector = np.zeros(features.size, np.float32)
    vector[list(features.values)] = list(features.values.values())
    return vector


def action_mask(game: Game[Any, Any], legal: Iterable[str]) -> NDArray[np.int8]:
    """1 at the id of each of these actions. `game.actions[id]` gives the name back."""
    mask = np.zeros(len(game.actions), np.int8)
    mask[[game.action_ids[name] for name in legal]] = 1
    return mask


@cache
def _encoder(view_type: str) -> Callable[[Message], Features]:
    for kind in map(game_type, game_names()):
        if kind.view_type.__name__ == view_type:
            encoder: Callable[[Message], Features] = kind.parts.module("encoding").features
            return encoder
    raise BadInput(f"encode takes a game's view, such as turn.view, not a {view_type}")
