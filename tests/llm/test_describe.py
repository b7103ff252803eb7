"""`turn.describe()`."""

from random import Random

import pytest

import cardarena
from cardarena import Turn
from cardarena.kit.chance import Chance
from cardarena.match.absent import game_or_absent
from cardarena.v1.play_pb2 import GameSpec
from tests.llm.stand_in import legal_in
from tests.own_games import AUCTION


def turn_at(state):
    turn = Turn.at(state, Random(0))
    turn.recent = state.events(state.seat)[-30:]
    return turn


@pytest.mark.parametrize("name", cardarena.game_names())
def test_it_has_the_rules_and_the_legal_actions_and_nothing_that_the_seat_cannot_see(name):
    game, rng = cardarena.load(name), Random(1)
    state = game.new(1)
    for step in range(40):
        if state.over:
            break
        turn = turn_at(state)
        text = turn.describe()
        twin = Turn.at(game.disguise(state, state.seat, Chance(bytes(16), "twin", step)), rng)
        twin.recent = turn.recent
        assert twin.describe() == text
        assert legal_in(text) == turn.legal
        assert text.startswith("# ") and text.endswith(turn.describe(rules=False))
        assert "## House bots" not in text and "](" not in text
        state.apply(rng.choice(state.legal()))


def test_it_tells_the_options_the_position_and_recent_play_in_words():
    state = cardarena.load("kadi", seats=2, hand_size=3).new(1)
    state.apply(state.game.action_ids["draw"])
    text, me = turn_at(state).describe(rules=False), state.seat
    names = {card.code: card.name for card in state.game.cards}

    assert "hand_size = 3" in text and f"You are in seat {me}." in text
    assert all(names[code] in text for code in state.view(me).hand)
    assert not any(names[code] in text for code in state.view(1 - me).hand)
    assert "Hand: 4 face down" in text
    assert f"Seat {1 - me} draws a card" in text


def test_an_organisers_game_needs_nothing_written_for_it(own_game):
    state = own_game(AUCTION, "auction")().new(1)
    text = turn_at(state).describe()
    assert "Each seat bids once" in text and "bid:N, for any whole N from 1 to 100000" in text
    assert f'prize: "{state.view(0).prize}"' in text and text.count("prize") == 1


def test_a_game_that_is_not_installed_is_told_as_data():
    game = game_or_absent(GameSpec(name="elsewhere", seats=2))
    text = Turn(game, game.read_view(b'{"card":"K"}'), ["a", "b"], 0, "t", Random(0)).describe()
    assert "not installed" in text and 'card: "K"' in text and legal_in(text) == ["a", "b"]
