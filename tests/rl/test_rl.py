"""The environments and `encode`."""

import subprocess
import sys
from random import Random

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test

import cardarena
from cardarena.games import game_type
from cardarena.rl import action_mask, encode
from cardarena.rl.envs import SoloEnv, TableEnv
from tests.rl.positions import random_positions

each_game = pytest.mark.parametrize("name", cardarena.game_names())


@each_game
# PettingZoo warns of its own action-mask convention in any game that it does not ship.
@pytest.mark.filterwarnings("ignore:Observation (is not a NumPy array|space for each agent)")
def test_pettingzoos_own_checks_pass(name):
    api_test(TableEnv(name), num_cycles=100)
    seed_test(lambda: TableEnv(name), num_cycles=30)


def test_gymnasiums_own_checks_pass():
    check_env(SoloEnv("shenzhen", render_mode="ansi"), skip_render_check=True)
    with pytest.raises(cardarena.BadInput, match="several seats"):
        SoloEnv("kadi")


@each_game
def test_an_episode_shows_what_a_live_turn_would_and_rewards_the_result(name):
    env, rng = TableEnv(name, render_mode="ansi"), Random(0)
    env.reset(seed=3)
    opening, earned = env.table.scores(), dict.fromkeys(env.agents, 0.0)
    for agent in env.agent_iter():
        seen, reward, over, _, _ = env.last()
        earned[agent] += reward
        if not over:
            turn = cardarena.Turn.at(env.table, rng)
            assert np.array_equal(seen["observation"], encode(turn.view))
            assert np.array_equal(seen["action_mask"], action_mask(turn.game, turn.legal))
        env.step(None if over else rng.choice(np.flatnonzero(seen["action_mask"])))
    rewards = list(earned.values())
    if env.game.solo:
        assert rewards == [env.table.scores()[0] - opening[0]]
    else:
        assert [
            1 + sum(other > mine for other in rewards) for mine in rewards
        ] == env.table.places()
        assert sum(rewards) == pytest.approx(0)
    assert "seat_0" in env.render()


def test_an_illegal_action_ends_the_episode_with_a_penalty():
    env = SoloEnv("shenzhen")
    env.reset(seed=1)
    _, reward, over, _, info = env.step(np.flatnonzero(~env.action_masks())[0])
    assert (reward, over, list(info)) == (-1, True, ["illegal_action"])


@each_game
def test_one_length_serves_every_seat_count_and_different_choices_look_different(name):
    lengths, options = set(), {"rules": "standard"} if name == "gostop" else {}
    for seats in game_type(name).seat_range:
        legal_by_vector = {}
        for state in random_positions(cardarena.load(name, seats, **options), seed=seats):
            vector = encode(state.view(state.seat))
            lengths.add(len(vector))
            assert 0 <= vector.min() < vector.max() <= 1
            assert legal_by_vector.setdefault(vector.tobytes(), state.legal()) == state.legal()
    assert len(lengths) == 1


def test_seats_are_counted_from_the_viewer():
    view_type = game_type("kadi").view_type
    first = view_type(seat=0, to_act=1, hand_sizes=[4, 1, 7], announced=[0, 1, 0], drew_on="SHD")
    last = view_type(seat=2, to_act=0, hand_sizes=[1, 7, 4], announced=[1, 0, 0], drew_on="HDS")
    assert np.array_equal(encode(first), encode(last))
    last.seat = 1
    assert not np.array_equal(encode(first), encode(last))


def test_without_the_extra_encode_works_and_the_environments_say_what_to_install():
    code = (
        "import sys; sys.modules.update(gymnasium=None, pettingzoo=None)\n"
        "import cardarena.rl\n"
        "print(cardarena.rl.encode(cardarena.load('kadi').new(1).view(0)).ndim)\n"
        "import cardarena.rl.envs"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.stdout == "1\n"
    assert done.stderr.endswith("need gymnasium: run pip install 'cardarena[rl]'\n")


def test_straights_of_the_same_cards_look_different():
    view = cardarena.load("richman").new(0).view(0)
    seen = set()
    for view.to_beat in ("X-5-6-7", "5-6-7-X"):
        seen.add(encode(view).tobytes())
    assert len(seen) == 2


def test_a_step_after_a_patience_has_ended_changes_nothing():
    env = SoloEnv("shenzhen")
    env.reset(seed=1)
    _, _, over, _, info = env.step(env.game.action_ids["resign"])
    assert over and env.step(0)[1:] == (0, True, False, info)
