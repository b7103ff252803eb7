"""One definition serves a view and the table itself, and the released layouts stay."""

import json
from hashlib import sha256
from itertools import islice

import numpy as np
import pytest

import cardarena
from cardarena.games import OURS
from cardarena.kit.views import as_json
from cardarena.rl import action_mask, encode
from cardarena.rl.envs import TableEnv
from tests.own_games import KUHN
from tests.rl.positions import varied_positions

# Of every seat's vector at each of `varied_positions`, as release 0.1.0 encodes it.
RELEASED = {
    "kadi": "90b37477eee70714",
    "kaboom": "720a1d933d60622d",
    "gostop": "865926d922272c8e",
    "richman": "c50dcacd6701f32e",
    "oogaah": "a9854f1217880ba0",
    "shenzhen": "b8c0c2f8f69cbf88",
}


@pytest.mark.parametrize("name", RELEASED)
def test_a_released_layout_stays(name):
    digest = sha256()
    for state in varied_positions(name):
        for seat in range(state.game.seats):
            digest.update(encode(state.view(seat)).tobytes())
    assert digest.hexdigest()[:16] == RELEASED[name]


@pytest.mark.parametrize("name", OURS)
def test_every_seat_observes_exactly_its_view(name):
    envs = {}
    for state in varied_positions(name):
        game = state.game
        env = envs.get(game) or envs.setdefault(game, TableEnv(name, game.seats, **game.options))
        env.table = state
        for seat, agent in enumerate(env.possible_agents):
            seen = env.observe(agent)
            legal = [game.actions[each] for each in state.legal() if seat == state.seat]
            assert np.array_equal(seen["observation"], encode(state.view(seat)))
            assert np.array_equal(seen["action_mask"], action_mask(game, legal))


@pytest.mark.parametrize("name", OURS)
def test_a_view_as_json_is_encoded_like_the_view(name):
    for state in islice(varied_positions(name), 0, None, 40):
        view = state.view(state.seat)
        assert np.array_equal(encode(json.loads(json.dumps(as_json(view)))), encode(view))


def test_a_plain_view_as_json_needs_its_game(own_game):
    own_game(KUHN)
    view = cardarena.load("kuhn").new(1).view(0)
    assert np.array_equal(encode(dict(view), "kuhn"), encode(view))
    with pytest.raises(cardarena.BadInput, match=r"row\['game'\]"):
        encode(dict(view))
    with pytest.raises(cardarena.BadInput, match="not a view of kadi"):
        encode(dict(view), "kadi")
