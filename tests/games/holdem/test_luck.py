"""The correction for the cards, and the figures that rest on it."""

from random import Random
from statistics import fmean, pvariance

import pytest

import cardarena
from cardarena.games.holdem import equity
from cardarena.games.holdem.luck import LuckMeter
from cardarena.games.holdem.phh import spelled
from cardarena.house import house_bot
from cardarena.kit.chance import Chance
from harness.support import ROOT
from tests.games.scripts import play


def luck_in(state):
    return LuckMeter(state.hand, Chance(b"", "test"), weight=1.0).luck


def recorded(stacks, seed=0, game="holdem"):
    state = cardarena.load(game, len(stacks)).new_hand(stacks, seed)
    state.ended = []
    return state


@pytest.mark.parametrize("seed", range(3))
def test_over_every_river_luck_is_exactly_nothing_with_side_pots_and_folds(seed):
    def on_the_turn():
        state = recorded([400, 9, 400, 20, 400], seed)
        return play(state, "raise:12 call call call call raise:15 call call fold")

    hand = on_the_turn().hand
    seen = {*hand.board(), *(card for hole in hand.dealt for card in hole)}
    by_river = []
    for river in sorted(set(range(52)) - seen):
        state = on_the_turn()
        state.hand.runout[4] = river
        by_river.append(luck_in(play(state, "raise:2 call check check")))
    del state.hand.stages[-1]
    assert list(map(fmean, zip(*by_river, strict=True))) == pytest.approx(luck_in(state))
    assert len(set(map(tuple, by_river))) > 1
    assert max(abs(sum(luck)) for luck in by_river) < 1e-9


@pytest.mark.parametrize("seed", range(3))
def test_a_card_that_a_variant_has_drawn_is_no_river(seed):
    def on_the_turn():
        state = recorded([400, 400], seed, ROOT / "examples/auction_holdem.py")
        return play(state, "call check bid:7 bid:3 raise:50 call")

    hand = on_the_turn().hand
    by_river = []
    for river in sorted(set(range(52)) - {*hand.board(), *hand.holes[0], *hand.holes[1]}):
        state = on_the_turn()
        state.hand.runout[4] = river
        by_river.append(luck_in(play(state, "raise:100 call check check"))[0])
    del state.hand.stages[-1]
    assert len(by_river) == 43 and fmean(by_river) == pytest.approx(luck_in(state)[0])


@pytest.mark.parametrize("seed", range(3))
def test_an_all_in_is_paid_what_its_cards_were_worth(seed):
    state = play(recorded([400, 400], seed), "raise:400 call")
    own, other = map(spelled, state.hand.dealt)
    luck = luck_in(state)[0]
    del state.hand.stages[:]
    paid = state.scores()[0] - luck + luck_in(state)[0]
    assert paid == pytest.approx(800 * equity(own, "", [other], samples=2000) - 400, abs=70)


@pytest.mark.parametrize(("first", "hands"), [("steady", 1200), ("beginner", 600), ("caller", 100)])
def test_it_keeps_the_mean_and_cuts_the_variance_however_little_is_bet(first, hands):
    game, rng, actions = cardarena.load("holdem", hands=hands), Random(0), []
    state, bots = game.new(1), [house_bot("holdem", name) for name in (first, "caller")]
    while not state.over:
        actions.append(game.action_ids[bots[state.seat].act(cardarena.Turn.at(state, rng))])
        state.apply(actions[-1])
    won = [hand.won(0) for hand in game.hands_played(state.secret, actions)]
    luck = [each.luck[0] for each in game.reckon(state.secret, actions)]
    assert abs(fmean(luck)) < 2.5 * (pvariance(luck) / len(luck)) ** 0.5
    assert pvariance([a - b for a, b in zip(won, luck, strict=True)]) < 0.55 * pvariance(won)


def test_a_match_gives_both_figures_and_the_starter_beats_caller(laptop):
    laptop.ok("new", "holdem", "mine")
    short = "--option", "hands=20"
    report = laptop.match("holdem", "mine", "house:caller", *short, tables=24)
    mine = report["bots"][0]
    assert (report["unit"], mine["faults"]) == ("bb/100", 0)
    assert mine["raw"] == pytest.approx(mine["mean_score"] / 2 * 100 / 20)
    assert 0 < mine["low"] < mine["rating"] != mine["raw"]


def test_a_tournament_clips_each_pair_and_a_lone_pair_is_not_clipped():
    bots = ["house:search", "house:steady", "house:caller"]
    how = {"options": {"hands": 20}, "seed": 1, "jobs": 1}
    *_, caller = cardarena.run_tournament("holdem", bots, tables=72, **how).bots
    assert caller.raw < caller.rating == pytest.approx(-75, abs=0.01)
    assert cardarena.run_match("holdem", bots[1:], tables=12, **how).bots[1].rating < -75


def test_a_forfeited_seat_checks_or_folds_and_gains_nothing_by_it():
    def leaver(turn):
        return "raise:1"

    bots, how = [leaver, "house:steady"], {"options": {"hands": 20}, "seed": 1, "jobs": 1}
    gone, _ = cardarena.run_match("holdem", bots, tables=4, **how).bots
    assert gone.faults == 4 and gone.rating <= -75 + 1e-3
    assert gone.mean_score >= -20 * 2


def test_habits_are_counted_as_poker_players_count_them():
    game = cardarena.load("holdem", 3, hands=2)
    script = "raise:6 raise:20 fold call raise:10 call check check check check fold call check"
    script += " raise:2 fold"
    actions = [game.action_ids[name] for name in script.split()]
    first, second = (each.counts[0] for each in game.reckon(bytes(16), actions))
    summed = {name: first.get(name, 0) + second.get(name, 0) for name in {*first, *second}}
    found = {each.label: each for each in game.statistics(summed)}
    rates = ("Enters the pot", "Raises first round", "Re-raises", "Reaches showdown", "Aggression")
    assert [found[label].value for label in rates] == [50, 50, 100, 100, 100]
    assert (abs(found["Small blind"].raw) > 1400, found["Button"].raw) == (True, 0)
    assert "Big blind" not in found and found["All hands"].about == "2 hands"
