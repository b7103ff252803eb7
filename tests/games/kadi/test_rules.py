from random import Random

import pytest

from cardarena.errors import BadInput, IllegalAction
from cardarena.games import load
from cardarena.games.kadi.house.playout import playout
from cardarena.house import house_bot
from cardarena.kit.masks import cards_in, mask_of
from cardarena.kit.standard_deck import CARD_OF
from cardarena.turn import Turn
from tests.games.scripts import legal, play


def cards(text):
    return [CARD_OF[code] for code in text.split()]


def table(discards, *hands, seats=3, feed=0, pile=None, **options):
    """Seat 0 is to act. Seats without a given hand hold two spare cards."""
    state = load("kadi", seats, **{"five_feeder": "joker", **options}).new(0)
    used = cards(" ".join([discards, *hands]))
    spare = [card for card in range(54) if card not in used]
    state.hands = [mask_of(cards(hand)) for hand in hands]
    state.hands += [mask_of([spare.pop(0), spare.pop(0)]) for _ in range(seats - len(hands))]
    state.discards, state.feed, state.pile = cards(discards), feed, spare[:pile]
    state.log.clear()
    return state


def test_the_deal_gives_each_seat_its_cards_and_starts_on_a_plain_one():
    for seed in range(40):
        size = 3 + seed % 2
        view = load("kadi", 5, hand_size=size).new(seed).view(0)
        assert (view.hand_sizes, view.pile_size, view.to_act) == ([size] * 5, 53 - 5 * size, 0)
        assert view.top[:-1] in {"4", "5", "6", "7", "9", "10"}


def test_a_wrong_seat_count_or_option_lists_what_is_allowed():
    with pytest.raises(BadInput, match="2 to 5"):
        load("kadi", 6)
    with pytest.raises(BadInput, match="jack or joker"):
        load("kadi", five_feeder="king")


@pytest.mark.parametrize(
    ("top", "feed", "hand", "options", "offered"),
    [
        ("9S", 0, "10S 10H 9D AC X1", {}, "10S 9D AC X1"),
        ("2H", 2, "2C 3H X1 3C 5H AH JH", {}, "2C 3H X1"),
        ("X1", 5, "X2 7S 2S", {}, "X2"),
        ("X1", 0, "7S KD", {}, "7S KD"),
        ("5H", 0, "8H 8C 4D", {}, ""),
        ("5H", 0, "8H 8C QC QD 4D", {}, "8H"),
        ("5H", 0, "8H 8C 4D", {"open_question": "draw"}, "8H"),
        ("2H", 2, "JH JC 2C 3H X1", {"five_feeder": "jack"}, "JH 2C 3H"),
        ("JH", 5, "JC 2H 3C X1", {"five_feeder": "jack"}, "JC 2H"),
        ("2H", 2, "AC 5H", {"ace_blocks_feed": True}, "AC"),
    ],
)
def test_first_cards(top, feed, hand, options, offered):
    assert set(legal(table(top, hand, feed=feed, **options))) == {*offered.split(), "draw"}


@pytest.mark.parametrize(
    ("top", "move", "options", "seat", "direction", "feed"),
    [
        ("9S", "9H 9D 9C", {}, 1, 1, 0),
        ("5H", "8H 4H", {}, 1, 1, 0),
        ("9S", "QS 8S 8D 6D 6C", {}, 1, 1, 0),
        ("9S", "JS", {}, 2, 1, 0),
        ("9S", "JS JH JD JC", {}, 2, 1, 0),
        ("9S", "JS", {"seats": 2}, 0, 1, 0),
        ("9S", "KS", {}, 2, -1, 0),
        ("9S", "KS", {"seats": 2}, 1, -1, 0),
        ("9S", "KS KH", {}, 1, 1, 0),
        ("9S", "KS KH", {"even_kings_replay": True}, 0, 1, 0),
        ("9S", "KS KH KD", {"even_kings_replay": True}, 2, -1, 0),
        ("3S", "2S", {"feed": 3}, 1, 1, 2),
        ("3S", "2S", {"feed": 3, "feed_stacking": True}, 1, 1, 5),
        ("9S", "3S 3H", {}, 1, 1, 3),
        ("9S", "3S 3H", {"feed_stacking": True}, 1, 1, 6),
        ("X1", "X2", {"feed": 5}, 1, 1, 5),
        ("2H", "JH", {"feed": 2, "five_feeder": "jack"}, 1, 1, 5),
        ("9S", "X1", {"five_feeder": "jack"}, 1, 1, 0),
    ],
)
def test_what_a_move_does(top, move, options, seat, direction, feed):
    view = play(table(top, f"{move} 7C", **options), f"{move} end").view(0)
    assert (view.to_act, view.direction, view.feed) == (seat, direction, feed)
    assert (view.top, view.hand) == (move.split()[-1], ["7C"])


@pytest.mark.parametrize(
    ("laid", "action", "reason"),
    [
        ("", "4C", "it takes hearts, any 5, an Ace or a Joker"),
        ("", "9H", "you do not hold the 9 of hearts"),
        ("", "end", "lay a card first"),
        ("", "announce", "without announcing"),
        ("8H", "4C", "it takes an answer"),
        ("8H", "end", "a question needs an answer"),
        ("8H", "draw", "a question needs an answer"),
        ("QH", "8D", "does not fit"),
        ("4H", "draw", "cannot draw once"),
        ("4H", "suit:D", "only an Ace"),
        ("AC", "end", "naming a suit"),
    ],
)
def test_an_illegal_action_is_explained(laid, action, reason):
    state = play(table("5H", "8H QH 8D 4H 4C 6D AC"), laid)
    with pytest.raises(IllegalAction, match=reason):
        play(state, action)


def test_drawing_pays_the_feed_and_ends_the_turn():
    view = play(table("2H", "7C", feed=2), "draw").view(0)
    assert (len(view.hand), view.feed, view.to_act, view.drew_on[0]) == (3, 0, 1, "")


def test_the_named_suit_binds_until_the_ace_is_covered():
    state = play(table("5H", "AC AS 7C", "4D 4S AH X1", "6D 6S"), "AC AS suit:D")
    assert set(legal(state)) == {"4D", "AH", "X1", "draw"}
    assert set(legal(play(state, "draw"))) == {"6D", "draw"}
    assert state.view(0).drew_on == ["", "D", ""]
    assert play(state, "6D end").view(0).named_suit == ""


def test_a_named_suit_does_not_reach_the_next_table():
    state = play(table("5H", "AC 7C"), "AC suit:D")
    assert state.game.new(0).view(0).named_suit == ""


@pytest.mark.parametrize(("top", "feed", "offered"), [("2H", 2, "4H"), ("X1", 5, "4H 4C 4S")])
def test_an_ace_that_blocks_names_no_suit(top, feed, offered):
    state = play(table(top, "AC 7C", "4H 4C 4S", feed=feed, ace_blocks_feed=True), "AC")
    assert set(legal(state)) == {"end"}
    assert set(legal(play(state, "end"))) == {*offered.split(), "draw"}
    assert state.view(1).feed == 0


def test_an_open_question_costs_a_card_and_never_wins():
    view = play(table("5H", "8H", open_question="draw"), "8H draw").view(0)
    assert (view.phase, view.top, len(view.hand), view.to_act) == ("start", "8H", 1, 1)


@pytest.mark.parametrize(
    ("hand", "options", "wins"),
    [
        ("8H 4H", {}, True),
        ("QH 4H", {}, False),
        ("QH 4H", {"queen_can_finish": True}, True),
        ("2H", {}, False),
        ("KH", {}, False),
        ("X1", {"five_feeder": "jack"}, False),
        ("4H", {"announce": True}, False),
    ],
)
def test_going_out(hand, options, wins):
    state = play(table("5H", hand, **options), f"{hand} end")
    assert state.over == wins
    assert state.log[-1].kind == ("win" if wins else "cardless")


def test_a_cardless_seat_has_its_effect_and_then_must_draw():
    state = play(table("5H", "2H"), "2H end")
    assert state.view(1).feed == 2
    assert set(legal(play(state, "draw draw"))) == {"draw"}


def test_a_cardless_loser_counts_as_holding_one_and_blocks_only_by_option():
    assert play(table("5H", "4H", "", "9C"), "4H end").places() == [1, 2, 2]
    assert not play(table("5H", "4H", "", "9C", cardless_blocks_win=True), "4H end").over


def test_a_short_pile_is_refilled_and_the_rest_forgiven():
    view = play(table("4C 5C X1", "7C", feed=5, pile=1), "draw").view(0)
    assert (len(view.hand), view.feed, view.discards, view.pile_size) == (4, 0, ["X1"], 0)


def test_drawing_the_last_card_ends_the_turn():
    assert play(table("5H", "7C", pile=1), "draw").seat == 1


def test_a_table_stops_when_nobody_moves_a_card():
    state = play(table("5H", "7C", "4C 6C", "9C", pile=0), "draw draw")
    assert not state.over
    assert play(state, "draw").over
    assert state.places() == [1, 3, 1]


def test_a_table_stops_after_a_thousand_turns():
    state = table("5H", "7C")
    state.turns = 998
    assert not play(state, "draw").over
    assert play(state, "draw").over


def test_a_move_shows_nowhere_until_it_is_complete():
    state = table("9S", "9H 9D 7C")
    before = state.view(1), state.scene(1), state.events(1), state.scores()
    play(state, "9H 9D")
    assert (state.view(1), state.scene(1), state.events(1), state.scores()) == before
    assert state.view(0).laying == ["9H", "9D"]
    assert [event.cards for event in play(state, "end").events(1)] == [["9H", "9D"]]


@pytest.mark.parametrize(
    ("left", "may_announce"),
    [
        ("4C 4D", True),
        ("8S 8C 4C 4D", True),
        ("4C 6C", False),
        ("8S 4C", False),
        ("8S", False),
        ("QC 4C", False),
    ],
)
def test_only_a_hand_that_could_win_may_announce(left, may_announce):
    state = play(table("5H", f"9H {left}", announce=True), "9H end")
    assert set(legal(state)) == ({"announce", "silent"} if may_announce else {"silent"})


def test_forced_silence_looks_like_chosen_silence():
    able, unable = (table("5H", f"9H {left}", "7D", "7S", announce=True) for left in ("4C", "KC"))
    for action in ("9H", "end", "silent"):
        seen = [(play(s, action).view(1), s.events(1), s.scene(1)) for s in (able, unable)]
        assert seen[0] == seen[1]


def test_an_announcement_lasts_through_one_turn():
    state = play(table("5H", "9H 4H", seats=2, announce=True), "9H end announce draw silent")
    assert state.view(1).announced == [True, False]
    assert play(state.copy(), "4H end").over
    assert play(state, "draw").view(1).announced == [False, False]


def test_a_sample_gives_an_announcer_a_hand_that_could_win():
    state = play(table("5H", "9H 4H 4C", announce=True), "9H end announce")
    hands = {state.game.sample(state.view(1), seed).hands[0] for seed in range(20)}
    assert len(hands) > 5
    assert all(state.variant.could_win(hand) and len(cards_in(hand)) == 2 for hand in hands)


def test_a_lapsed_prompt_draws_or_goes_on_with_the_lowest_action():
    state = table("5H", "8H 4H 6H")
    assert state.game.actions[state.default_action()] == "draw"
    assert state.game.actions[play(state, "8H").default_action()] == "4H"


def test_the_playout_policy_is_steady_and_steady_tables_are_won():
    steady, rng = house_bot("kadi", "steady"), Random(0)
    for seed in range(30):
        state = load("kadi", announce=seed % 2).new(seed)
        while not state.over:
            action = playout(state, rng)
            assert state.game.actions[action] == steady.act(Turn.at(state, rng))
            state.apply(action)
        assert 0 in state.scores()


@pytest.mark.parametrize(
    ("options", "wins"),
    [
        ({}, False),
        ({"queen_can_finish": True}, True),
        ({"queen_can_finish": True, "announce": True}, False),
    ],
)
def test_a_policy_can_ask_whether_a_move_would_win(options, wins):
    state = table("5H", "QH 9H", **options)
    assert state.would_win(state.hands[0]) == wins
    assert play(state, "QH 9H end").over == wins
