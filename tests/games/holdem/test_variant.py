"""The examples of variants, and what a variant inherits."""

import pickle
import re
import runpy
from random import Random

import pytest

import cardarena
from cardarena.games.holdem.odds import read_cards
from cardarena.games.holdem.variant import Variant, VariantState
from cardarena.house import house_bots
from cardarena.kit.conformance import Nonconformance, check_table
from cardarena.kit.conformance.fairness import check_luck
from cardarena.kit.usual_texts import rules_page_of, starter_of
from cardarena.match.spectator import public_scene
from cardarena.starters import starter_files
from harness.support import ROOT
from tests.games.scripts import legal, play

EXAMPLES = ("pineapple", "swap", "river_of_blood", "auction_holdem", "bounty")


def example(name, seats=None, **options):
    return cardarena.load(ROOT / f"examples/{name}.py", seats, **options)


def dealt(game, first, second, board):
    state = game.new_hand([400, 400])
    hand = state.hand
    hand.dealt, hand.runout = [read_cards(first), read_cards(second)], read_cards(board)
    hand.holes = hand.dealt.copy()
    return state


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_keeps_the_contract(name):
    most = example(name).seat_range[-1]
    check_table(example(name, hands=27), 1)
    check_table(example(name, most, hands=4, stack=9, ante=1, big_blind_ante=True), 2)


@pytest.mark.parametrize("name", EXAMPLES)
def test_the_house_and_the_starter_play_an_example(name, tmp_path):
    kind = type(example(name))
    (tmp_path / "starter.py").write_text(starter_of(kind))
    assert list(house_bots(name)) == ["random", "caller", "beginner", "steady", "search"]
    how = {"tables": 2, "options": {"hands": 20}, "seed": 1, "jobs": 1}
    starter = runpy.run_path(str(tmp_path / "starter.py"))["act"]
    for bot in ("house:beginner", "house:steady", "house:search", starter):
        first, caller = cardarena.run_match(name, [bot, "house:caller"], **how).bots
        assert first.faults == caller.faults == 0 and first.rating != first.raw


def test_the_house_plays_a_third_card_that_is_never_given_up(own_game):
    source = "from cardarena.games.holdem.variant import Variant\nclass Three(Variant):\n"
    own_game(f"{source}    name, hole_cards = 'three', 3", "three")
    how = {"tables": 2, "options": {"hands": 20}, "seed": 1, "jobs": 1}
    report = cardarena.run_match("three", ["house:search", "house:steady"], **how)
    assert [bot.faults for bot in report.bots] == [0, 0]


def test_a_variants_page_prompt_and_starters_are_its_own():
    state = example("pineapple").new(1)
    for text in (rules_page_of(type(state.game)), cardarena.Turn.at(state, Random(0)).describe()):
        assert text.startswith("# Pineapple") and "dealt 3 cards" in text and "## Betting" in text
        assert "two cards" not in text
    assert [len(move.cards) for move in state.scene(0).moves] == [1, 1, 1]
    assert "String bounty" in "".join(starter_files(type(example("bounty")), "java", "").values())


def test_the_manuals_variant_pays_its_bonus(own_game):
    manual = (ROOT / "docs/holdem.md").read_text().partition("## Changing a rule")[2]
    game = own_game(re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1], "seven_deuce")()
    assert play(dealt(game, "7s2d", "AsAh", "3c8s9sJcKh"), "fold").scores() == [11, -11]


def test_a_swap_is_as_likely_as_stated_and_nobody_else_can_tell():
    game, swapped, told = example("swap", hands=1), 0, set()
    for seed in range(600):
        state = game.new(seed)
        before = state.view(0).hand
        after = play(state, "call check").view(0).hand
        swapped += len(set(after) - set(before))
        told.add(tuple((each.kind, *each.cards) for each in state.events(1) if each.seat == 0))
    assert swapped == pytest.approx(120, abs=30)
    assert len({tuple(line for line in lines if line[0] != "board") for lines in told}) == 1


def test_a_red_river_runs_on_with_betting_until_a_black_card():
    state = dealt(example("river_of_blood"), "AsAc", "2s7c", "3c8s9sJcKh")
    view = play(state, "call" + " check" * 7).view(0)
    assert (view.street, len(view.board), view.min_raise) == ("run1", 6, 2)
    board = play(state, "raise:398 call").view(0).last_hand.board
    assert state.over and board[-1][-1] in "CS" and all(card[-1] in "DH" for card in board[4:-1])


def test_bids_are_sealed_and_the_price_is_no_bet():
    def after(bids):
        state = dealt(example("auction_holdem"), "2c7d", "AsAh", "AdAcKs9h4d")
        return play(state, f"call check {bids}")

    low, high = after("bid:0"), after("bid:398")
    assert (low.view(1), low.events(1), low.scene(1)) == (
        high.view(1),
        high.events(1),
        high.scene(1),
    )
    assert legal(low) == ["bid:0", "bid:2", "bid:4", "bid:398"]
    assert len({tuple(low.game.sample(low.view(1), seed).chosen) for seed in range(5)}) > 1
    view = (state := after("bid:90 bid:30")).view(1)
    assert (view.bids, view.hand_sizes, view.stacks, view.to_call) == (
        [90, 30],
        [3, 2],
        [368, 398],
        0,
    )
    assert play(state, "check raise:398 call").scores() == [-400, 400]
    assert play(after("bid:90 bid:30"), "raise:10 fold").scores() == [2, -2]
    assert after("bid:398 bid:398").scores() == [-400, 400]
    assert after("bid:5 bid:5").view(0).hand_sizes == [3, 3]


@pytest.mark.parametrize(
    ("bounties", "second", "script", "won"),
    [
        ("A 5", "QsQh", "fold", 1 + 1 + 10),
        ("9 Q", "QsQh", "fold", 1),
        ("9 Q", "QsQh", "raise:400 call", 400 + 200 + 10),
        ("K 5", "AdKd", "raise:400 call", 100 + 10),
        ("K 9", "AdKd", "raise:400 call", 0),
    ],
)
def test_a_bounty_pays_for_a_rank_that_has_been_dealt(bounties, second, script, won):
    state = dealt(example("bounty"), "AsKh", second, "Ac9s7h3c2d")
    state.fields["bounty"] = bounties.split()
    assert [state.view(seat).bounty for seat in (0, 1)] == bounties.split()
    assert pickle.loads(pickle.dumps(state.view(0))) == state.view(0)
    assert play(state, script).scores() == [won, -won]


def test_a_secret_field_is_drawn_for_its_seat_and_never_for_a_spectator():
    state = example("bounty").new(0)
    state.fields["bounty"] = ["K", "K"]
    scenes = state.scene(1), state.scene(None), public_scene(state)
    assert [[fact.value for fact in each.facts].count("K") for each in scenes] == [1, 2, 0]


def test_the_cap_is_what_folding_loses_and_an_option_can_be_refused():
    bounty = example("bounty")
    # A hit in two cards, which adds 11 chips to either blind.
    hit = 1 - 48 * 47 / (52 * 51)
    assert bounty.widest_mean == pytest.approx(50 * (1.5 + 11 * hit), abs=5)
    assert bounty.forfeit_score == -2 * bounty.widest_mean and bounty.score_range is None
    assert example("swap").widest_mean == 75 and example("swap").options["stack"] == 200
    with pytest.raises(cardarena.BadInput, match="carry_stacks must be off"):
        example("bounty", carry_stacks=True)


def test_the_check_finds_luck_that_a_rigged_board_has_biased():
    class RiggedState(VariantState):
        def after_deal(self, street):
            """The river pairs seat 0's first card, if it can."""
            hand = self.hand
            used = {*hand.runout, *hand.holes[0], *hand.holes[1]}
            mates = [card for card in range(hand.holes[0][0] % 13, 52, 13) if card not in used]
            if street == 2 and mates:
                hand.runout = hand.runout[:4] + mates[:1]

    class Rigged(Variant):
        name, state_type, seat_range = "rigged", RiggedState, range(2, 3)

    with pytest.raises(Nonconformance, match="luck averages 0: with seat 0 playing meekly"):
        check_luck(Rigged(), tables=1)
