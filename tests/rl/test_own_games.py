"""Games with no encoding of their own, and with amounts, as environments."""

import pytest
from pettingzoo.test import api_test

import cardarena
from cardarena.rl import action_mask, choices, encode
from cardarena.rl.envs import TableEnv
from tests.own_games import AUCTION, KUHN


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("name", ["auction", "openspiel:leduc_poker"])
def test_pettingzoo_accepts_it(own_game, name):
    own_game(AUCTION, "auction")
    api_test(TableEnv(name), num_cycles=20)


@pytest.mark.parametrize("name", ["kuhn", "openspiel:kuhn_poker"])
def test_kuhns_twelve_situations_have_twelve_encodings(own_game, name):
    own_game(KUHN)
    open_tables, seen = [cardarena.load(name).new(seed) for seed in range(40)], set()
    while open_tables:
        state = open_tables.pop()
        for action in state.legal():
            seen.add(encode(state.view(state.seat)).tobytes())
            open_tables.append(state.copy())
            open_tables[-1].apply(action)
    assert len(seen) == 12


def test_each_listed_amount_has_a_place_and_a_game_ranked_by_score_rewards_it(own_game):
    game = own_game(AUCTION + "    rank_by = 'score'\n", "auction")()
    legal = ["pass", "bid:1", "bid:50000", "bid:100000"]
    assert choices(game, legal) == dict(enumerate(legal))
    assert action_mask(game, legal).tolist() == [1] * 4 + [0] * 5
    env = TableEnv("auction")
    env.reset(seed=1)
    env.step(2)
    env.step(0)
    assert env.rewards == {"seat_0": int(env.table.rules.prize[0]) - 50_000, "seat_1": 0}
