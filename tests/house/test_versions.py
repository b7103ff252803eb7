"""A rating belongs to one way of playing, so a house bot whose play changes is a new version."""

import json
from hashlib import blake2b
from pathlib import Path
from random import Random

import pytest

import cardarena
from cardarena.house import house_bots

PINS = Path(__file__).with_name("versions.json")
BOTS = [(game, name) for game in cardarena.game_names() for name in house_bots(game)]
OTHER_RULES = {"gostop": [{"rules": "standard"}, {"rules": "standard", "seats": 2}]}


def choices(game, bot):
    """Random moves among the bot's own bring it to positions that it would not choose."""
    # A search is slow, but its weights sum up hundreds of playouts.
    wanted = 3 if bot.searches else 600
    made, rng = [], Random(0)
    while len(made) < wanted:
        state = game.new(len(made))
        while not state.over and len(made) < wanted:
            turn = cardarena.Turn.at(state, Random(len(made)))
            if len(turn.legal) == 1 or rng.random() < (0.8 if bot.searches else 0.1):
                action = rng.choice([name for name in turn.legal if name != "resign"] or turn.legal)
            elif bot.searches and bot.explain:
                why = bot.explain(turn)
                action = why.action
                if len(why.votes) > 1:
                    made.append([action, *(f"{vote.weight:z.4f}" for vote in why.votes)])
            else:
                action = bot.act(turn)
                made.append(action)
            state.apply(game.action_ids[action])
    return made


def digest_of(game, name):
    games = [cardarena.load(game, **rules) for rules in [{}, *OTHER_RULES.get(game, [])]]
    played = [choices(each, house_bots(game)[name]) for each in games]
    return blake2b(json.dumps(played).encode(), digest_size=8).hexdigest()


@pytest.mark.parametrize(("game", "name"), BOTS)
def test_a_house_bot_plays_as_its_version_did(game, name):
    key, digest = f"{game} {name} v{house_bots(game)[name].version}", digest_of(game, name)
    pins = json.loads(PINS.read_text(encoding="utf-8"))
    assert key in pins, f'a new version: add "{key}": "{digest}" to {PINS.name}'
    assert digest == pins[key], (
        f"house:{name} plays {game} differently: raise its version, so that it gets a new rating, "
        f"and add the new version to {PINS.name}"
    )
