"""Reinforcement learning. This module needs only numpy, so hosted bots can use it.

The environments in `cardarena.rl.envs` need the `cardarena[rl]` extra.
"""

import os
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardarena.errors import BadInput
from cardarena.games import GameType, find_game, game_names, game_type
from cardarena.kit.arrays import fill
from cardarena.kit.features import Features
from cardarena.kit.game import Game
from cardarena.kit.views import PlainView, as_json, from_json
from cardarena.match.absent import type_or_absent
from cardarena.rl.hashing import SIZE, Things
from cardarena.rl.stepping import Places

__all__ = ["action_mask", "choices", "encode"]


def encode(view: Any, game: str | os.PathLike[str] | None = None) -> NDArray[np.float32]:
    """Numbers from 0 to 1. A game has one length, whatever its seats and options.

    `view` may be a dict, as `cardarena export` prints it. If its game's views are plain data,
    which does not say whose it is, give `game` too.
    """
    if type(view) is dict:
        kind = _game_with_fields(frozenset(view)) if game is None else find_game(game)
        view = from_json(view, kind.view_type, kind.name)
    plain = isinstance(view, PlainView)
    features = _encoder(type_or_absent(view._game) if plain else _game_with(type(view)))(view)  # type: ignore[arg-type]
    if isinstance(features, Features):
        return fill(np.zeros(features.size, np.float32), features)
    return np.asarray(features, np.float32)


def action_mask(game: Game[Any, Any], legal: Iterable[str]) -> NDArray[np.int8]:
    """1 at the id of each of these actions. `game.actions[id]` gives the name back.

    In a game with amounts the mask is longer, and `choices` gives the names.
    """
    if not game.actions:
        game.new(0)  # Which says that its rules are not installed.
    mask = np.zeros(Places(game).size, np.int8)
    mask[list(choices(game, legal))] = 1
    return mask


def choices(game: Game[Any, Any], legal: Iterable[str]) -> dict[int, str]:
    """The legal actions by their place in the mask.

    The least listed amount takes the place of "raise:AMOUNT", and up to seven more come after
    the game's actions. If still more are listed, the last place goes to the greatest.
    """
    actions = sorted(game.action_ids[name] for name in legal)
    places = Places(game).of(actions)
    return {place: game.actions[action] for place, action in zip(places, actions, strict=True)}


def _hashed(view: Any) -> NDArray[Any]:
    things = Things(as_json(view))
    return np.asarray(np.minimum(np.bincount(things.places, things.weights, SIZE), 1.0))


@cache
def _game_with_fields(names: frozenset[str]) -> GameType:
    for kind in map(game_type, game_names()):
        if kind.view_type is not PlainView:
            fields = kind.view_type.DESCRIPTOR.fields
            always = {field.name for field in fields if not field.has_presence}
            if always <= names <= {field.name for field in fields}:
                return kind
    raise BadInput("this dict is not known as a view: call encode(row['view'], row['game'])")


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
    return kind.parts.module("encoding").features if kind.parts.encoding else _hashed
