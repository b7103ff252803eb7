import pickle
import subprocess
import sys
from importlib import import_module

import pytest

from cardarena.kit.game import Card
from cardarena.moved import MOVES


@pytest.mark.parametrize("old", MOVES)
def test_an_old_path_gives_the_same_module(old):
    module = import_module(old)
    assert module is import_module(MOVES[old])
    assert module.__spec__.name == MOVES[old]


def test_a_moved_package_takes_its_modules_along():
    from cardarena.house.kadi.playout import choose

    assert choose is import_module("cardarena.games.kadi.house.playout").choose
    with pytest.raises(ModuleNotFoundError):
        import_module("cardarena.house.kadi.nothing")


def test_a_pickle_that_names_an_old_path_opens():
    card = Card("9H", "9 of hearts", "9♥")
    old = pickle.dumps(card, protocol=0).replace(b"cardarena.kit.game", b"cardarena.games.game")
    assert b"cardarena.games.game" in old
    assert pickle.loads(old) == card


def test_old_attributes_are_there_and_loading_games_loads_none_of_their_parts():
    code = """
import sys, cardarena
assert cardarena.games.state.State is cardarena.State
for name in cardarena.game_names():
    cardarena.load(name).new(1)
print(*sys.modules)
"""
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "cardarena.games.kadi.rules" in loaded
    unwanted = {"house", "art", "standard_art", "encoding", "tutorial"}
    ours = [name for name in loaded if name.startswith("cardarena.")]
    assert [name for name in ours if unwanted & set(name.split("."))] == []
    assert "numpy" not in loaded
