"""Card games, house bots and the tools to write a bot of your own."""

# ruff: noqa: E402
import sys

from cardarena.compiled import use_checkout_build

# Before any module that may have a compiled twin.
use_checkout_build()

from cardarena.errors import BadInput, CardarenaError, IllegalAction
from cardarena.games import game_names, load
from cardarena.kit.game import Game
from cardarena.kit.rules import Amount, Rules
from cardarena.kit.sources import SourceFinder
from cardarena.kit.state import State
from cardarena.moved import keep_old_paths
from cardarena.turn import Turn

keep_old_paths()
sys.meta_path.append(SourceFinder())

__all__ = [
    "Amount",
    "BadInput",
    "CardarenaError",
    "Game",
    "IllegalAction",
    "Rules",
    "State",
    "Turn",
    "game_names",
    "load",
]
