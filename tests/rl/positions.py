"""Positions of random play, at every seat count and under unlike options."""

from random import Random

import cardarena
from cardarena.games import game_type

_VARIANTS = {
    "kadi": {"open_question": "draw", "announce": True},
    "kaboom": {"tap_chain": True, "rounds": 2},
    "gostop": {"rules": "standard"},
    "richman": {"revolution": True, "rounds": 2},
    "oogaah": {"rounds": 1},
}


def random_positions(game, seed, most=250):
    """The last is the finished table, if it ends in time."""
    state, rng = game.new(seed), Random(seed)
    resign = game.action_ids.get("resign")
    for _ in range(most):
        yield state
        if state.over:
            return
        state.apply(rng.choice([each for each in state.legal() if each != resign] or [resign]))


def varied_positions(name, deals=1):
    seat_range = game_type(name).seat_range
    changed = [cardarena.load(name, seats, **_VARIANTS.get(name, {})) for seats in seat_range]
    for game in (cardarena.load(name), *changed):
        for seed in range(deals):
            yield from random_positions(game, 100 * game.seats + seed)
