"""Hold'em's house bots, and the starter."""

from random import Random

import numpy as np
import pytest

import cardarena
from benchmarks.accuracy.holdem_expert import chances_of
from cardarena import Turn
from cardarena.games.holdem import Range, starter
from cardarena.games.holdem.house import expert
from cardarena.games.holdem.house.hands import INDEX, PAIRS, canonical, strengths, without
from cardarena.games.holdem.house.heads_up import BIG_BLIND, Position, read_as
from cardarena.games.holdem.house.reading import Spot
from cardarena.games.holdem.house.solver import solve
from cardarena.games.holdem.odds import read_cards
from cardarena.games.holdem.strength import bits_of, strength
from cardarena.house import house_bot
from tools import train_holdem


def turn_after(*actions, stacks=(400, 400), seed=1):
    state = cardarena.load("holdem").new_hand(stacks, seed)
    for action in actions:
        state.apply(state.game.action_ids[action])
    return Turn.at(state, Random(seed))


@pytest.mark.parametrize("bot", ["steady", "search", "expert", "the starter"])
def test_chips_that_a_short_stack_cannot_win_do_not_tempt_it(bot):
    act = starter.act if bot == "the starter" else house_bot("holdem", bot).act

    def answers(rival):
        shove = f"raise:{rival}"
        return [act(turn_after(shove, stacks=(40, rival), seed=seed)) for seed in range(40)]

    assert answers(760).count("fold") > 15
    assert bot == "steady" or answers(760) == answers(40)


def test_a_bet_between_two_sizes_is_shared_by_the_pseudo_harmonic_rule():
    known = [-0.25, 0, 0.5, 1, 5]
    assert read_as(2, known) == {3: pytest.approx(0.5), 4: pytest.approx(0.5)}
    assert [read_as(size, known) for size in (0, 0.1, 9)] == [{1: 1}, {2: 1}, {4: 1}]


@pytest.mark.parametrize("bot", ["search", "expert"])
def test_no_size_of_raise_steals_the_blinds_with_any_two_cards(bot):
    folds = {
        amount: chances_of(bot, Spot(turn_after(f"raise:{amount}")))["fold"].mean()
        for amount in [*range(4, 30), 50, 100, 250, 400]
    }
    assert all(share * 2 < (1 - share) * amount for amount, share in folds.items())
    assert max(np.diff([folds[amount] for amount in range(7, 30)])) < 0.08


@pytest.mark.parametrize("bot", ["search", "expert"])
def test_a_tiny_bet_wins_the_pot_only_as_often_as_it_should(bot):
    spot = Spot(turn_after("raise:6", "raise:18", "raise:54", "call", "raise:2"))
    assert chances_of(bot, spot)["fold"].max() < 0.08


def test_all_hands_at_once_rank_as_they_do_one_by_one():
    boards = [read_cards(each) for each in ("2h3h4h9hKs", "7c7d7h7sAs", "TsJsQs2c2d", "Ac2d3h8s9c")]
    for board, row in zip(boards, strengths(np.array(boards)), strict=True):
        possible = without(board)
        values = [strength(bits_of(board + hole)) for hole in PAIRS[possible].tolist()]
        assert (np.sign(np.diff(row[possible])) == np.sign(np.diff(values))).all()
        assert not row[~possible].any()


def test_flops_that_differ_only_in_the_names_of_their_suits_are_one():
    (one, as_one), (other, as_other) = map(canonical, map(read_cards, ("Ks9s2d", "2cKh9h")))
    assert one == other
    assert as_one[INDEX[*read_cards("AsQd")]] == as_other[INDEX[*read_cards("AhQc")]]


@pytest.mark.parametrize("size", [0.3, 1, 2.7])
def test_the_solver_finds_the_known_answer_to_the_best_hand_or_nothing(size):
    """A bet of s pots is a bluff s / (1 + s) times for each real one, and is called 1 / (1 + s)."""
    ranges = np.full((2, len(PAIRS)), 1e-7)
    for seat, text in enumerate(("AA:0.25, 43s", "JJ")):
        for hand, weight in Range(text).weights.items():
            ranges[seat, INDEX[*read_cards(hand)]] = weight
    bet = 50 + round(100 * size)
    root = Position(bet, 2, 50, 50, BIG_BLIND, street=3)
    buckets, choices = solve(root, tuple(read_cards("Kc Qd 9h 7s 7d")), ranges, bet)
    aces, nothing, jacks = (buckets[INDEX[*read_cards(each)]] for each in ("AsAh", "4s3s", "JsJh"))
    assert choices[()][bet][aces] == 1
    assert choices[()][bet][nothing] * 4 / 1.5 == pytest.approx(size / (1 + size), abs=0.08)
    assert choices[bet,][bet][jacks] == pytest.approx(1 / (1 + size), abs=0.08)


@pytest.mark.parametrize(
    "options",
    [
        {"stack": 20},
        {"stack": 1000},
        {"stack": 90, "carry_stacks": True, "level_hands": 2, "ante": 2, "big_blind_ante": True},
        {"stack": 30_000, "small_blind": 100, "big_blind": 100, "ante": 15},
        {"stack": 7, "small_blind": 1, "big_blind": 1},
    ],
    ids=str,
)
def test_search_and_expert_answer_any_bet_at_any_stakes(options):
    state, rng = cardarena.load("holdem", hands=12, **options).new(1), Random(1)
    while not state.over:
        turn = Turn.at(state, rng)
        for bot in ("search", "expert"):
            assert state.allows(state.game.action_ids[house_bot("holdem", bot).act(turn)])
        action, amounts = Spot(turn).stay, turn.amounts.get("raise")
        if amounts and rng.random() < 0.35:
            action = f"raise:{amounts[int(len(amounts) * rng.random() ** 5)]}"
        state.apply(state.game.action_ids[action])


def test_what_expert_remembers_does_not_change_its_play():
    line = "raise:5", "call", "check", "check", "check", "raise:13", "raise:41", "call", "raise:7"
    expert.expert(Spot(turn_after(*line[:5])))
    warm = expert.expert(Spot(turn_after(*line)))
    expert._solution.cache_clear()
    expert._ranges.cache_clear()
    cold = expert.expert(Spot(turn_after(*line)))
    assert {"fold", "call"} < warm.keys() == cold.keys()
    assert all((warm[action] == cold[action]).all() for action in warm)
    assert sum(warm.values()) == pytest.approx(1, abs=1e-4)


def test_the_trainer_learns_to_call_all_in_with_good_hands_only(tmp_path):
    recipe, train = train_holdem.RECIPES["search"], train_holdem.inner_loop(tmp_path)
    hands = np.zeros((500, train_holdem.HANDS_A_BOARD), train_holdem.HAND)
    hands["strength"] = np.random.default_rng(1).integers(28, size=hands.shape)
    hands["buckets"] = hands["strength"][..., None]
    found = train_holdem.solved(recipe, 6, hands, train, deals=100_000, seed=1)
    first, count, _, _ = found["nodes6"][0]
    _, _, offset, buckets = found["nodes6"][first + count - 1]
    calls = found["chances6"][offset + buckets :][:28] / train_holdem.LEVELS
    assert calls[:10].max() == 0 and calls[-3:].min() == 1
