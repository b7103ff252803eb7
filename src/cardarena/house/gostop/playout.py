# Compiled with mypyc.
"""How a search plays a sampled table on: as `steady` would."""

from random import Random

from cardarena.games.gostop.rules import GostopState
from cardarena.house.gostop.heuristic import best_action


def playout(state: GostopState, rng: Random) -> int:
    return best_action(state.hand, state.legal())
