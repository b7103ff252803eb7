from collections import Counter
from random import Random

import pytest

import cardarena
from cardarena import IllegalAction
from cardarena.games.richman.plays import FIRST_GIFT, JOKER, PLAYS, answers, leads, strength
from tests.games.climbing.tables import legal, play, table

GAME = cardarena.load("richman")


def facing(to_beat, hand, **options):
    """Seat 0 to act, after seat 3 has played `to_beat` if that is not empty."""
    game = cardarena.load("richman", **options)
    laid = to_beat.replace("-", " ")
    return play(table(game, hand + " 3", "9 A", "4 5", laid + " 3", seat=3 * bool(laid)), to_beat)


@pytest.mark.parametrize(
    ("to_beat", "action"),
    [
        ("4-4", "5-5"),
        ("A", "2"),
        ("2", "X"),
        ("8-8", "9-X"),
        ("", "7-7-7-X"),
        ("3-4-5-6", "4-5-6-7"),
        ("", "Q-K-A-2"),
        ("4-5-6-7", "5-6-7-X"),
        ("3-4-5-6", "X-5-6-7"),
    ],
)
def test_legal_plays(to_beat, action):
    assert action in legal(facing(to_beat, action.replace("-", " ")))


@pytest.mark.parametrize(
    ("to_beat", "action", "rule"),
    [
        ("4-4", "4-4", "higher than a pair of 4s"),
        ("4-4", "5", "only a pair"),
        ("4-4", "5-5-5", "only a pair"),
        ("A", "K", "higher than a single A"),
        ("2-2", "2-X", "higher"),
        ("9-X", "9-9", "higher"),
        ("X", "2", "nothing beats the Joker"),
        ("4-5-6-7", "X-5-6-7", "higher"),
        ("3-4-5-6", "9-9-9-9", "only a straight"),
        ("4-4-4-4", "9-10-J-Q", "only a quad"),
        ("", "pass", "the leader must play"),
        ("", "give:3", "only in the swap"),
    ],
)
def test_illegal_plays_are_refused_by_their_rule(to_beat, action, rule):
    state = facing(to_beat, "" if action[0].islower() else action.replace("-", " "))
    with pytest.raises(IllegalAction, match=rule):
        play(state, action)


def test_shapes_that_do_not_exist():
    assert not {"7-7-7-7-X", "K-A-2-3", "3-4-5", "K-A-2-X"} & set(GAME.actions)
    assert legal(facing("Q-K-A-2", "K A 2 X")) == ["pass"]


def test_legal_plays_agree_with_the_table_of_plays_joker_included():
    rng = Random(0)
    for _ in range(300):
        cards = rng.sample([*range(JOKER)] * 4, rng.randint(1, 15)) + [JOKER] * rng.randint(0, 1)
        hand = [cards.count(card) for card in range(JOKER + 1)]
        held = [a for a in range(1, FIRST_GIFT) if Counter(PLAYS[a].cards) <= Counter(cards)]
        assert leads(hand) == held
        to_beat, flipped = rng.choice(PLAYS[1:]), rng.random() < 0.5
        assert answers(hand, to_beat, flipped) == [0] + [
            action
            for action in held
            if PLAYS[action].shape == to_beat.shape
            and strength(PLAYS[action].rank, flipped) > strength(to_beat.rank, flipped)
        ]


def test_a_pass_is_final_only_by_option():
    state = play(facing("5", "K"), "pass 9 pass pass")
    assert (state.seat, legal(state)) == (0, ["pass", "K"])
    state = play(facing("5", "K", pass_final=True), "pass 9 pass pass")
    assert (state.seat, legal(state)) == (1, ["A"])


def test_the_lead_moves_on_from_a_winner_who_is_out():
    state = play(table(GAME, "K", "3 4", "A 5", "6"), "K pass pass pass")
    assert (state.finished, state.seat, state.view(1).to_beat) == ([0], 1, "")


def test_a_last_card_can_be_beaten():
    state = play(table(GAME, "K", "3 4", "A 5", "6"), "K pass A pass pass")
    assert (state.seat, legal(state)) == (2, ["5"])


def test_the_round_ends_when_three_are_out():
    state = play(table(cardarena.load("richman", rounds=1), "3", "4", "5", "2"), "3 4 5")
    assert (state.over, state.scores()) == (True, [3, 2, 1, 0])


def test_everyone_is_asked_after_an_unbeatable_play():
    state = facing("X", "2")
    assert (state.seat, legal(state)) == (0, ["pass"])


def test_a_quad_starts_a_revolution_and_another_ends_it():
    state = facing("6-6-6-6", "5 5 5 5 7 7 7 7", revolution=True)
    assert legal(state) == ["pass", "5-5-5-5"]
    assert not play(state, "5-5-5-5").view(0).revolution
    assert legal(facing("6-6-6-6", "5 5 5 5 7 7 7 7")) == ["pass", "7-7-7-7"]


def test_a_revolution_outlasts_the_trick_but_not_the_round():
    game = cardarena.load("richman", revolution=True)
    state = play(table(game, "6 6 6 X 9", "4 K", "3", "5"), "6-6-6-X pass pass pass 9")
    assert legal(state) == ["pass", "4"]
    play(state, "4 3 pass pass 5")
    assert (state.round, state.revolution) == (1, False)


def test_eights_stop_a_trick_except_in_a_straight():
    state = play(facing("7-7", "8 X", eight_stop=True), "8-X")
    assert (state.seat, legal(state)) == (0, ["3"])
    assert play(facing("7-7", "8 X"), "8-X").seat == 1
    assert play(facing("", "8 9 10 J", eight_stop=True), "8-9-10-J").seat == 1


def test_a_copy_knows_who_played_last():
    twin = play(facing("5", "K").copy(), "pass pass pass")
    assert (twin.seat, legal(twin)) == (3, ["3"])


def test_the_view_has_every_play_and_loses_only_the_cards_played():
    view = play(table(GAME, "3 7", "4 4 9", "5", "6"), "3 4 pass pass 7 9").view(3)
    assert view.history == ["3", "4", "pass", "pass", "7", "9"]
    assert view.history_seats == [0, 1, 2, 3, 0, 1]
    assert (view.to_beat, view.last_player, view.unseen) == ("9", 1, ["4", "5"])


@pytest.mark.parametrize(
    ("to_beat", "hand", "picked", "rule"),
    [
        ("9-9", "5 5", "5", "higher than a pair of 9s"),
        ("9-9", "5 X", "5", "higher than a pair of 9s"),
        ("9-9", "K", "K", "only a pair"),
        ("9-9", "K K", "K", "pick more cards"),
        ("6-7-8-9", "4 5 6", "5", "higher than a straight"),
        ("X", "K K", "K", "nothing beats the Joker"),
        ("9-9", "5 K", "5 K", "one rank, or four ranks in a row"),
    ],
)
def test_picked_cards_are_refused_by_the_rule_that_stops_them(to_beat, hand, picked, rule):
    state = facing(to_beat, hand)
    assert rule in state.game.pick_refusal(state, picked.split(), "")
