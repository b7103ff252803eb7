"""Reinforcement learning. This module needs only numpy, so hosted bots can use it.

The environments, in `cardarena.rl.envs`, need the `cardarena[rl]` extra.
"""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardarena.errors import BadInput
from cardarena.games import GameType, game_names, game_type
from cardarena.kit.amounts import FIRST_AMOUNT_ID, SUFFIX, kind_and_amount
from cardarena.kit.features import Features
from cardarena.kit.game import Game
from cardarena.kit.views import PlainView
from cardarena.match.absent import type_or_absent
from cardarena.rl.hashing import hashed_features

__all__ = ["action_mask", "choices", "encode"]

_MORE_AMOUNTS = 7


def encode(view: Any) -> NDArray[np.float32]:
    """Numbers from 0 to 1. A game has one length, whatever its seats and options."""
    plain = isinstance(view, PlainView)
    features = _encoder(type_or_absent(view._game) if plain else _game_with(type(view)))(view)  # type: ignore[arg-type]
    if not isinstance(features, Features):
        return np.asarray(features, np.float32)
    vector = np.zeros(features.size, np.float32)
    vector[list(features.values)] = list(features.values.values())
    return vector


def action_mask(game: Game[Any, Any], legal: Iterable[str]) -> NDArray[np.int8]:
    """1 at the id of each of these actions. `game.actions[id]` gives the name back.

    In a game with amounts the mask is longer, and `choices` gives the names.
    """
    if not game.actions:
        game.new(0)  # Which says that its rules are not installed.
    mask = np.zeros(len(game.actions) + _MORE_AMOUNTS * len(game.amount_kinds), np.int8)
    mask[list(choices(game, legal))] = 1
    return mask


def choices(game: Game[Any, Any], legal: Iterable[str]) -> dict[int, str]:
    """The legal actions by their place in the mask.

    The least listed amount takes the place of "raise:AMOUNT", and up to seven more come after
    the game's actions. If still more are listed, the last place goes to the greatest.
    """
    places: dict[int, str] = {}
    listed = [0] * len(game.amount_kinds)
    for action in sorted(game.action_ids[name] for name in legal):
        place = action
        if action >= FIRST_AMOUNT_ID:
            kind, _ = kind_and_amount(action)
            place = game.action_ids[game.amount_kinds[kind] + SUFFIX]
            if listed[kind]:
                place = (
                    len(game.actions) + kind * _MORE_AMOUNTS + min(listed[kind], _MORE_AMOUNTS) - 1
                )
            listed[kind] += 1
        places[place] = game.actions[action]
    return places


@cache
def _game_with(view_type: type) -> GameType:
    for kind in map(game_type, game_names()):
        if kind.view_type.__name__ == view_type.__name__:
            return kind
    if not hasattr(view_type, "DESCRIPTOR") or view_type.__module__.startswith("cardarena.v1"):
        raise BadInput(f"encode takes a game's view, such as turn.view, not a {view_type.__name__}")
    return type_or_absent("")


@cache
def _encoder(kind: GameType) -> Callable[[Any], Any]:
    return kind.parts.module("encoding").features if kind.parts.encoding else hashed_features
