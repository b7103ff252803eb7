import json
from pathlib import Path
from random import Random

import pytest

from cardarena.games import game_names, game_type
from cardarena.house import house_bots, house_search
from cardarena.kit.conformance import check_game, configurations
from cardarena.turn import Turn
from harness.playthroughs import check_playthroughs

PLAYTHROUGHS = Path(__file__).parent / "playthroughs"

pytestmark = pytest.mark.parametrize("name", game_names())


def test_game_conforms(name):
    check_game(game_type(name))


def test_rules_match_their_recorded_playthroughs(name):
    path = PLAYTHROUGHS / f"{name}.json"
    assert path.exists(), f"run python -m tools.record_playthrough {name}"
    check_playthroughs(game_type(name), json.loads(path.read_text(encoding="utf-8")))


def test_house_bots_make_only_legal_moves(name, monkeypatch):
    if house_bots(name)["search"].searches and not game_type(name)().solo:
        # A few playouts reach the same code as the whole budget.
        monkeypatch.setattr(house_search(name), "playouts", 12)
    bots = house_bots(name)
    assert {"random", "beginner", "steady"} <= set(bots)
    rng = Random(0)
    for seed, game in enumerate(configurations(game_type(name))):
        for bot_name, bot in bots.items():
            state = game.new(seed)
            for _ in range(2 if bot.searches else 250):
                if state.over:
                    break
                turn = Turn.at(state, rng)
                legal = turn.legal.copy()
                action = bot.act(turn)
                assert state.allows(game.action_ids[action]), f"house:{bot_name} at {game}, {seed}"
                # Some random moves bring a bot to positions that it would never choose.
                action = rng.choice(legal) if rng.random() < 0.2 else action
                state.apply(game.action_ids[action])
