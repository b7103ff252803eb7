"""Search code copies tables and views, and process pools pickle them."""

import copy
import multiprocessing
import pickle
from concurrent.futures import ProcessPoolExecutor
from operator import methodcaller
from random import Random

import pytest

import cardarena
from cardarena.games import OURS
from cardarena.kit.conformance.rule import snapshot
from tests.own_games import AUCTION


def play(state, actions, seed):
    rng = Random(seed)
    for _ in range(actions):
        if not state.over:
            state.apply(rng.choice(state.legal()[:5]))
    return state


@pytest.mark.parametrize("twin_of", [copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))])
@pytest.mark.parametrize("name", [*OURS, "auction", "openspiel:gin_rummy"])
def test_a_copy_or_a_pickle_is_independent_and_has_the_same_future(own_game, name, twin_of):
    own_game(AUCTION, "auction")
    state = play(cardarena.load(name).new(1), 1, seed=1)
    before, twin = snapshot(state), twin_of(state)
    assert twin_of(state.view(0)) == state.view(0)
    play(twin, 40, seed=2)
    assert snapshot(state) == before != snapshot(twin)
    assert snapshot(play(state, 40, seed=2)) == snapshot(twin)


def test_a_fresh_process_takes_a_table_of_a_file_and_gives_back_its_view(own_game):
    state = own_game(AUCTION, "auction")().new(1)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        view = pool.submit(methodcaller("view", 0), state).result()
    assert view == state.view(0)
    assert view.hand == view["hand"] == state.rules.hands[0]
