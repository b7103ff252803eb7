"""Plays the policy that train.py saved. It needs numpy, but not the `rl` extra."""

from pathlib import Path
from typing import Any

import numpy as np

from cardarena import Turn
from cardarena.rl import action_mask, encode

WEIGHTS = np.load(Path(__file__).with_name("weights.npy"))


def act_batch(turns: list[Turn[Any]]) -> list[str]:
    game = turns[0].game
    scores = np.array([encode(turn.view) for turn in turns]) @ WEIGHTS.T
    legal = np.array([action_mask(game, turn.legal) for turn in turns])
    return [game.actions[best] for best in np.where(legal, scores, -np.inf).argmax(axis=1)]
