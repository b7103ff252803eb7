"""The house bots that play a trained network."""

from pathlib import Path
from random import Random

import pytest

import cardarena
from cardarena.games import game_type
from cardarena.house import house_bot
from cardarena.kit.network import Network
from cardarena.rl import action_mask, encode
from tests.rl.positions import varied_positions

GAMES = ["kadi", "kaboom", "gostop", "richman", "oogaah"]


def network_file(name):
    return Path(game_type(name).parts.module("house").__file__).with_name("learned.npz")


@pytest.mark.parametrize("name", GAMES)
def test_at_any_table_it_plays_as_its_network_did_in_training(name):
    network, act = Network.load(network_file(name)), house_bot(name, "learned").act
    for state in varied_positions(name):
        if not state.over:
            turn = cardarena.Turn.at(state, Random(0))
            best = network.best(encode(turn.view), action_mask(turn.game, turn.legal))
            assert act(turn) == turn.game.actions[best]


def test_the_networks_stay_small():
    assert sum(network_file(name).stat().st_size for name in GAMES) < 2_000_000


def test_it_beats_steady_at_oogaah():
    bots = ["house:learned", *["house:steady"] * 3]
    learned, *others = cardarena.run_match("oogaah", bots, tables=24, seed=1, jobs=1).bots
    assert learned.mean_place + learned.place_margin < min(each.mean_place for each in others)
