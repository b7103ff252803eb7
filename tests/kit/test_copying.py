"""Search code copies tables, views and environments, and process pools pickle them."""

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
from cardarena.rl.envs import SeatEnv, SoloEnv, TableEnv
from tests.own_games import AUCTION


def play(state, actions, seed):
    rng = Random(seed)
    for _ in range(actions):
        if not state.over:
            state.apply(rng.choice(state.legal()[:5]))
    return state


either_way = pytest.mark.parametrize(
    "twin_of", [copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))]
)


@either_way
@pytest.mark.parametrize(
    "name", [*OURS, "auction", "openspiel:gin_rummy", "openspiel:python_liars_poker"]
)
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


def future(env, steps):
    seen = []
    for step in range(steps):
        mask = env.last()[0]["action_mask"] if isinstance(env, TableEnv) else env.action_masks()
        legal = mask.nonzero()[0]
        if isinstance(env, TableEnv):
            env.step(legal[step % len(legal)])
            observation, reward, over = env.last()[:3]
        else:
            observation, reward, over = env.step(legal[step % len(legal)])[:3]
        numbers = observation["observation"] if isinstance(observation, dict) else observation
        seen.append((numbers.tobytes(), reward))
        if over:
            env.reset()
    return seen


@either_way
@pytest.mark.parametrize(
    "make",
    [
        lambda bot: TableEnv("holdem"),
        lambda bot: SoloEnv("shenzhen"),
        lambda bot: SeatEnv("kadi"),
        lambda bot: SeatEnv("holdem", ["house:random", "house:steady"], seats=4, hands=5),
        lambda bot: SeatEnv("kadi", bot),
    ],
    ids=["table", "solo", "seat", "seat among random bots", "seat against a process"],
)
def test_an_environment_is_copied_with_the_same_future(tmp_path, make, twin_of):
    (bot := tmp_path / "bot.py").write_text("def act(turn):\n return turn.rng.choice(turn.legal)")
    env = make(bot)
    twin_of(env).close()
    env.reset(seed=1)
    future(env, 5)
    twin = twin_of(env)
    assert future(twin, 80) == future(env, 80)
    twin.close()
    env.close()
