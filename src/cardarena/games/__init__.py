"""The registry of games. Rules are pure: no I/O, no clock, no global random state."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

from cardarena.errors import unknown

if TYPE_CHECKING:
    from cardarena.kit.game import Game
    from cardarena.kit.options import OptionValue
    from cardarena.kit.tutorial import Tutorial

# Each name is a package here that exports its Game subclass as GAME.
_REGISTRY = (
    "kadi",
    "kaboom",
    "gostop",
    "richman",
    "oogaah",
    "shenzhen",
)


def game_names() -> list[str]:
    return list(_REGISTRY)


def game_type(name: str) -> type[Game[Any, Any]]:
    """A game's class, for its static facts. The name's letter case does not matter."""
    if name.lower() not in _REGISTRY:
        raise unknown("game", name, _REGISTRY)
    found: type[Game[Any, Any]] = import_module(f"{__name__}.{name.lower()}").GAME
    return found


def load(
    name: str, /, seats: int | None = None, rules_version: int | None = None, **options: OptionValue
) -> Game[Any, Any]:
    """A game ready to deal: by default with its ladder's seats and the newest rules."""
    return game_type(name)(seats, options, rules_version)


def tutorial_of(game: str) -> Tutorial | None:
    parts = game_type(game).parts
    return parts.module("tutorial").TUTORIAL if parts.tutorial else None
