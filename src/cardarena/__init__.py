"""Card games, house bots and the tools to write a bot of your own."""

# ruff: noqa: E402
import sys
from importlib import import_module
from typing import TYPE_CHECKING

from cardarena.compiled import use_checkout_build

# Before any module that may have a compiled twin.
use_checkout_build()

from cardarena.errors import BadInput, CardarenaError, IllegalAction
from cardarena.games import game_names, load
from cardarena.kit.game import Game
from cardarena.kit.rules import Amount, Rules
from cardarena.kit.sources import SourceFinder
from cardarena.kit.state import State
from cardarena.turn import Abandon, Ending, Turn

if TYPE_CHECKING:
    from cardarena.workbench import Interrupted, run_duel, run_match, run_tournament

sys.meta_path.append(SourceFinder())

__all__ = [
    "Abandon",
    "Amount",
    "BadInput",
    "CardarenaError",
    "Ending",
    "Game",
    "IllegalAction",
    "Interrupted",
    "Rules",
    "State",
    "Turn",
    "game_names",
    "load",
    "run_duel",
    "run_match",
    "run_tournament",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """The workbench loads on first use, as every bot's process imports this module."""
        if name not in __all__:
            raise AttributeError(f"module 'cardarena' has no attribute {name!r}")
        return getattr(import_module("cardarena.workbench"), name)
