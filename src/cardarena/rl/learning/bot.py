"""Plays the network that `cardarena train` saved beside it."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from cardarena import Turn
from cardarena.kit.network import Network
from cardarena.rl import action_mask, choices, encode


@cache
def network() -> Network:
    return Network.load(Path(__file__).with_name("network.npz"))


def act_batch(turns: list[Turn[Any]]) -> list[str]:
    game = turns[0].game
    observations = np.array([encode(turn.view) for turn in turns])
    masks = np.array([action_mask(game, turn.legal) for turn in turns])
    best = network().best(observations, masks)
    return [choices(game, turn.legal)[place] for turn, place in zip(turns, best, strict=True)]
