from collections import Counter
from random import Random

import pytest

from cardarena.errors import IllegalAction
from cardarena.games import load
from cardarena.games.kaboom.cards import Cards
from cardarena.games.kaboom.house.playout import playout
from cardarena.games.kaboom.terms import round_points
from cardarena.house import house_bot
from cardarena.kit.standard_deck import CARD_OF
from cardarena.turn import Turn
from tests.games.scripts import legal, play

ANN, BO, CY = 0, 1, 2
HANDS = ("9C 2C 3C 4C", "7H 9D 5D 6D", "7D 2H 3H 4H")
NO_TAPS = "pass pass pass"


def table(draws="", hands=HANDS, seed=0, **options):
    """Ann is to act, each seat knows its slots 0 and 1, and the pile begins with `draws`."""
    state = load("kaboom", len(hands), **{"rounds": 1, **options}).new(seed)
    cards = state.cards = Cards(len(hands))
    for seat, hand in enumerate(hands):
        for slot, code in enumerate(hand.split()):
            cards.put(8 * seat + slot, CARD_OF[code])
            cards.known_by[CARD_OF[code]] = 1 << seat if slot < 2 else 0
    coming = [CARD_OF[code] for code in reversed(draws.split())]
    cards.pile = [card for card in range(54) if card not in cards.slots + coming]
    cards.discard(cards.pile.pop(0))
    cards.pile += coming
    state.log.clear()
    return state


def sees(state, viewer, owner):
    return " ".join(code or "-" for code in state.view(viewer).hands[owner].cards).rstrip(" -")


def drawn(state, viewer, owner):
    return next(zone.cards for zone in state.scene(viewer).zones if zone.id == f"hand-{owner}")


def happened(state, *kinds):
    return [(event.kind, event.seat) for event in state.events(None) if event.kind in kinds]


def bury_the_pile(state):
    while state.cards.pile:
        state.cards.discard(state.cards.pile.pop())
    return state


def test_each_seat_begins_knowing_its_nearer_two_cards():
    state = load("kaboom").new(3)
    view = state.view(1)
    assert [code == "?" for code in view.hands[1].cards[:4]] == [False, False, True, True]
    assert sees(state, 1, 0) == "? ? ? ?"
    assert view.hands[0].known_by[:4] == [1, 1, 0, 0]
    assert [hand.name for hand in view.hands] == ["opp3", "own", "opp1", "opp2"]
    assert (legal(state), view.rounds) == (["draw", "take", "kaboom"], 4)


@pytest.mark.parametrize(
    ("hand", "options", "total"),
    [("KH X1 5C 2D", {}, 6), ("AS JD QC KS", {}, 37), ("AS JD QC KS KD", {"court_values": 10}, 30)],
)
def test_card_values(hand, options, total):
    state = play(table("2S", ("3S", hand), **options), "kaboom draw discard pass pass")
    assert state.scores()[BO] == total


@pytest.mark.parametrize(
    ("sums", "points"), [([5, 6, 9], [-5, 6, 9]), ([6, 7, 9], [11, 7, 9]), ([3, 3, 9], [8, 3, 9])]
)
def test_the_callers_points(sums, points):
    assert round_points(sums, ANN) == points


def test_only_the_drawer_sees_a_drawn_card():
    state = play(table("5S"), "draw")
    assert (state.view(ANN).held, state.view(BO).held) == ("5S", "?")
    assert (state.events(ANN)[0].cards, state.events(BO)[0].cards) == (["5S"], ["?"])


def test_a_replaced_card_gives_no_power():
    view = play(table("JS"), "draw own:0").view(ANN)
    assert (view.top, view.phase, view.hands[ANN].cards[0]) == ("9C", "tap", "JS")


def test_everyone_knows_a_card_taken_from_the_discards():
    assert sees(play(table(), "take own:3"), CY, ANN) == "? ? ? AC"


@pytest.mark.parametrize(
    ("before", "action", "reason"),
    [
        ("take", "discard", "must replace one of yours"),
        ("draw", "kaboom", "only at the start"),
        ("kaboom", "kaboom", "once a seat has called"),
        ("draw", "own:5", "slot is empty"),
        ("draw", "opp4:0", "only 3 seats"),
        ("draw discard", "opp1:0", "one of your own cards"),
    ],
)
def test_an_illegal_action_is_explained(before, action, reason):
    state = play(table("7S"), before)
    with pytest.raises(IllegalAction, match=reason):
        play(state, action)


def test_a_look_is_the_lookers_alone_but_all_know_that_it_was_taken():
    assert sees(play(table("8S"), "draw discard own:2"), ANN, ANN) == "9C 2C 3C ?"
    state = play(table("10S"), "draw discard opp2:3")
    assert (sees(state, ANN, CY), sees(state, CY, CY)) == ("? ? ? 4H", "7D 2H ? ?")
    assert state.view(BO).hands[CY].known_by[3] == 1 << ANN


@pytest.mark.parametrize(("card", "received"), [("JS", "?"), ("QS", "3H")])
def test_knowledge_follows_an_exchanged_card(card, received):
    state = play(table(card), "draw discard own:0 opp2:2")
    assert (sees(state, ANN, CY), sees(state, ANN, ANN)) == ("? ? 9C ?", f"{received} 2C ? ?")
    assert sees(state, CY, CY) == "7D 2H ? ?"


@pytest.mark.parametrize(("choice", "bo"), [("pass", "7H ? ? ?"), ("exchange", "4H ? ? ?")])
def test_a_king_shows_both_cards_once_both_are_picked(choice, bo):
    state = play(table("KH"), "draw discard opp1:0")
    assert sees(state, ANN, BO) == "? ? ? ?"
    assert "opp1:0" not in legal(state)
    assert sees(play(state, f"opp2:3 {choice}"), ANN, BO) == bo


def test_a_king_can_be_held_to_an_own_card_and_then_an_opponents():
    state = play(table("KS", ("2C", "3C"), king_pair="own_and_other"), "draw discard")
    assert legal(state) == ["own:0", "pass"]
    assert legal(play(state, "own:0")) == ["opp1:0"]


def test_tapping_an_own_card_empties_its_slot():
    state = play(table("7S"), "draw discard pass pass own:0 pass")
    view = state.view(BO)
    assert (sees(state, BO, BO), view.top) == ("- 9D ? ?", "7H")
    assert (view.phase, view.turn_seat) == ("start", BO)
    assert play(state, "take").view(ANN).held == "7H"


def test_tapping_an_opponents_card_earns_a_gift():
    state = play(table("7S"), "draw discard pass pass opp1:0 pass")
    assert (state.seat, state.view(ANN).giver) == (BO, BO)
    play(state, "own:1")
    assert (sees(state, BO, BO), sees(state, BO, CY)) == ("7H - ? ?", "9D ? ? ?")
    assert sees(state, CY, CY) == "? 2H ? ?"


def test_a_wrong_tap_shows_the_card_and_costs_one_that_nobody_sees():
    state = play(table("7S"), "draw discard pass pass own:1 pass")
    assert (sees(state, CY, BO), sees(state, BO, BO)) == ("? 9D ? ? ?", "7H 9D ? ? ?")
    assert state.events(BO)[-1].cards == ["?"]


def test_claims_after_the_right_one_are_dropped_unpublished():
    state = play(table("7S", tap_priority="rotating"), "draw discard pass own:0 own:1 own:0")
    assert happened(state, "tap", "miss", "penalty") == [("miss", BO), ("penalty", BO), ("tap", CY)]


def test_rival_claims_are_settled_by_a_fair_lot_and_the_loser_goes_unpunished():
    outcomes = Counter()
    for seed in range(300):
        state = play(table("7S", seed=seed), "draw discard pass opp2:0 opp1:0 own:0")
        (outcome,) = happened(state, "tap", "miss")
        outcomes[outcome] += 1
    assert all(70 < outcomes["tap", seat] < 130 for seat in (ANN, BO, CY))


def test_nothing_shows_who_has_answered():
    state = play(table("7S"), "draw discard pass")
    before = [(state.view(seat), state.events(seat), state.scene(seat).seats) for seat in range(3)]
    play(state, "opp1:0 own:1")
    after = [(state.view(seat), state.events(seat), state.scene(seat).seats) for seat in range(3)]
    assert after == before


@pytest.mark.parametrize(("card", "match", "decline"), [("KS", "KH", "pass"), ("X1", "X2", "")])
def test_taps_match_by_rank(card, match, decline):
    state = play(table(card, (f"{match} 2C", "3C")), f"draw discard {decline} own:0 pass")
    assert happened(state, "tap", "miss") == [("tap", ANN)]


def test_a_chain_opens_a_window_after_each_right_tap():
    state = play(table("7S", tap_chain=True), "draw discard pass pass own:0 pass pass pass own:0")
    assert happened(state, "tap") == [("tap", BO), ("tap", CY)]
    assert play(state, NO_TAPS).view(BO).phase == "start"


def test_a_seat_with_eight_cards_is_not_asked():
    hands = ("2C", "2D 3D 4D 5D 6D 7D 8D 9D", "2H")
    assert play(table("5S", hands), "draw discard pass").seat == CY


def test_a_call_gives_the_others_one_turn_each():
    state = play(table("5S 6S"), f"kaboom draw discard {NO_TAPS} draw discard pass pass")
    assert not state.over
    assert play(state, "pass").scores() == [23, 27, 16]
    assert (state.places(), sees(state, ANN, BO)) == ([2, 3, 1], HANDS[BO])


@pytest.mark.parametrize("card", ["9S", "JS", "QS", "KS"])
def test_a_locked_caller_is_out_of_reach_and_a_power_without_a_target_is_skipped(card):
    state = play(table(card, ("2C 3C", "4C"), caller_locked=True), "kaboom draw discard")
    assert (state.seat, state.view(BO).phase, legal(state)) == (BO, "tap", ["own:0", "pass"])


def test_the_round_ends_when_the_turn_reaches_a_cardless_seat():
    state = play(table("5S", ("2C", "5D", "3C")), "draw discard pass own:0 pass")
    assert (state.over, state.scores()) == (True, [2, 0, 3])
    state = play(table("5S", ("2C", "3C", "5D")), "draw discard pass pass own:0")
    assert (state.seat, legal(state)) == (BO, ["draw", "take"])


def test_a_cardless_caller_scores_nothing():
    state = play(table("5S", ("5D", "3C")), "kaboom draw discard own:0 pass")
    assert state.scores() == [0, 3]


def test_an_empty_pile_is_refilled_from_all_but_the_top_discard():
    state = bury_the_pile(table(hands=[f"2{s} 3{s} 4{s} 5{s} 6{s} 7{s}" for s in "CDHS"]))
    before = state.view(BO)
    after = play(state, "draw").view(BO)
    assert (len(before.discards), after.pile_size) == (30, 28)
    assert (after.discards, after.held) == ([before.top], "?")


def test_endless_wrong_taps_stop_at_eight_cards_and_the_round_at_its_cap():
    state = load("kaboom", 6, rounds=1).new(1)
    while not state.over:
        view = state.view(state.seat)
        wrong = [
            action
            for action in state.legal()[:-1]
            if view.phase == "tap"
            and state.game.cards[state.cards.slots[state.place_of(action)]].code[0] != view.top[0]
        ]
        state.apply(wrong[0] if wrong else state.default_action())
    assert state.cards.counts == [8] * 6
    assert [event.amount for event in state.events(None) if event.kind == "stop"] == [180]


def test_each_round_is_begun_by_the_next_seat_and_points_add_up():
    state, rng = load("kaboom", 3, rounds=4).new(2), Random(0)
    while not state.over:
        state.apply(rng.choice(state.legal()))
    assert [seat for _, seat in happened(state, "round")] == [0, 1, 2, 0]
    points = [event.amount for event in state.events(None) if event.kind == "score"]
    assert state.scores() == [sum(points[seat::3]) for seat in range(3)]


def test_a_scene_shows_a_look_only_until_the_seat_next_acts():
    state = load("kaboom").new(3)
    assert drawn(state, ANN, ANN) == state.view(ANN).hands[ANN].cards[:4]
    assert drawn(play(state, "draw"), ANN, ANN) == ["?"] * 4
    assert "?" not in drawn(state, BO, BO)[:2]
    state = play(table("10S"), "draw discard opp2:3")
    assert drawn(state, ANN, CY) == ["?", "?", "?", "4H"]
    assert drawn(play(state, "pass"), ANN, CY) == ["?"] * 4
    assert sees(state, ANN, CY) == "? ? ? 4H"


def test_the_playout_policy_is_steady_and_steady_never_taps_wrongly():
    steady, rng = house_bot("kaboom", "steady"), Random(0)
    for seed in range(8):
        state = load("kaboom").new(seed)
        while not state.over:
            action = playout(state, rng)
            assert state.game.actions[action] == steady.act(Turn.at(state, rng))
            state.apply(action)
        assert happened(state, "tap")
        assert not happened(state, "miss", "stop")
