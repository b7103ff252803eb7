"""The rounds, points and swap that Rich Man and Oogaah share."""

from collections import Counter

import pytest

import cardarena
from tests.games.climbing.tables import legal, play, swap

pytestmark = pytest.mark.parametrize("name", ["richman", "oogaah"])


def dealt(state, seat):
    deals = [event for event in state.events(None) if event.kind == "deal" and event.seat == seat]
    return list(deals[-1].cards)


def test_the_leader_is_random_then_last_place_and_gets_the_extra_card(name):
    game = cardarena.load(name)
    assert {game.new(seed).seat for seed in range(30)} == {0, 1, 2, 3}
    for state in game.new(1), swap(game, 1):
        extra = [len(dealt(state, seat)) - len(dealt(state, state.leader)) for seat in range(4)]
        assert sorted(extra) == [-1, -1, -1, 0]
    assert state.leader == state.previous_order[3]


@pytest.mark.parametrize("seed", range(5))
def test_losers_pay_their_best_cards_and_may_get_them_back(name, seed):
    state = swap(cardarena.load(name), seed)
    first, second, third, fourth = state.previous_order
    assert state.view(first).received == dealt(state, fourth)[-2:]
    assert state.view(second).received == dealt(state, third)[-1:]
    verb = legal(state)[0].partition(":")[0]
    for seat, card in [(first, dealt(state, fourth)[-1]), (first, dealt(state, fourth)[-2])]:
        assert state.seat == seat
        play(state, f"{verb}:{card}")
    assert state.seat == second
    play(state, f"{verb}:{dealt(state, third)[-1]}")
    assert state.seat == fourth
    assert [state.view(seat).hand for seat in range(4)] == [dealt(state, seat) for seat in range(4)]


def test_two_gifts_move_together_and_only_the_pair_sees_them(name):
    state = swap(cardarena.load(name), 2)
    first, second, _, fourth = state.previous_order
    before = state.view(fourth)
    lone = next(card for card, copies in Counter(state.view(first).hand).items() if copies == 1)
    gift = next(action for action in legal(state) if action.endswith(":" + lone))
    play(state, gift)
    assert state.view(fourth) == before
    assert state.view(first).set_aside == lone
    assert gift not in legal(state)
    state.apply(state.default_action())
    assert lone in state.events(fourth)[-1].cards
    assert state.events(second)[-1].cards == ["?", "?"]


def test_samples_respect_what_the_swap_gave_away(name):
    game = cardarena.load(name)
    state = swap(game, 3)
    first, *_, fourth = state.previous_order
    ceiling = state.gave[fourth][0]
    for seed in range(20):
        assert not any(game.sample(state.view(first), seed).hands[fourth][ceiling + 1 :])
    while state.view(0).phase == "swap":
        state.apply(state.default_action())
    view = state.view(fourth)
    [known] = view.known
    assert (known.seat, known.cards) == (first, view.gave)
    for seed in range(20):
        assert Counter(game.sample(view, seed).view(first).hand) >= Counter(view.gave)


@pytest.mark.parametrize("rounds", [1, 4, 20])
def test_places_score_3_2_1_0_in_every_round(name, rounds):
    state = cardarena.load(name, rounds=rounds).new(4)
    while not state.over:
        state.apply(state.legal()[-1])
    events = state.events(None)
    points = [0] * 4
    for event in events:
        if event.kind == "place":
            points[event.seat] += {1: 3, 2: 2, 3: 1, 4: 0}[event.amount]
    assert state.scores() == points
    assert sum(points) == 6 * rounds
    assert sum(event.kind == "tribute" for event in events) == 2 * (rounds - 1)


def test_equal_totals_share_a_place(name):
    assert cardarena.load(name).places([7, 7, 4, 6]) == [1, 1, 4, 3]
