"""Scripted hands for each rule, and random ones beside PokerKit."""

from itertools import combinations_with_replacement, pairwise
from random import Random

import pokerkit
import pytest

import cardarena
from benchmarks.accuracy import holdem_pokerkit, holdem_showdowns
from cardarena.games.holdem import equity
from cardarena.games.holdem.odds import outs, read_cards, standing
from cardarena.games.holdem.phh import spelled
from cardarena.games.holdem.strength import best_five, bits_of, in_words, strength
from cardarena.match.spec import game_of, spec_of
from tests.games.scripts import legal, play


def hand(*stacks, **options):
    return cardarena.load("holdem", len(stacks), **options).new_hand(stacks)


def bits(text):
    return bits_of(read_cards(text))


def test_random_hands_go_as_in_pokerkit():
    outcomes = holdem_pokerkit.outcomes(range(300))
    assert outcomes[holdem_pokerkit.SAME] > 275


def test_hands_rank_as_in_pokerkit():
    rng = Random(0)
    # Narrow decks make the rare categories common.
    decks = [range(52), range(26), [card for card in range(52) if card % 13 < 6]]
    hands = [rng.sample(deck, 7) for deck in decks for _ in range(150)]
    hands.sort(key=lambda cards: strength(bits_of(cards)))
    ours = [strength(bits_of(cards)) for cards in hands]
    theirs = [pokerkit.StandardHighHand.from_game(spelled(cards)) for cards in hands]
    assert len({value >> 26 for value in ours}) == 9
    for at in range(1, len(hands)):
        assert theirs[at - 1] <= theirs[at]
        assert (theirs[at - 1] == theirs[at]) == (ours[at - 1] == ours[at])


@pytest.mark.parametrize(("size", "hands"), [(8, 600), (10, 200), (14, 30), (20, 5)])
def test_more_than_seven_cards_are_worth_their_best_five(size, hands):
    holdem_showdowns.compare(size, hands)


def test_five_cards_have_the_7462_strengths_of_poker():
    values = set()
    for ranks in combinations_with_replacement(range(13), 5):
        if ranks[0] != ranks[4]:
            values.add(strength(bits_of([at % 4 * 13 + rank for at, rank in enumerate(ranks)])))
        if len(set(ranks)) == 5:
            values.add(strength(bits_of(list(ranks))))
    assert len(values) == 7462


@pytest.mark.parametrize(
    ("cards", "words", "five"),
    [
        ("As2d 3c4h5s Kd Kh", "a straight, 5 high", "3c4h5sAs2d"),
        ("2c2d KsKh7c7d Ah", "two pair, Kings and 7s", "KsKh7c7dAh"),
        ("9c9d 9sTcTdTh 2c", "a full house, 10s over 9s", "9sTcTdTh9c"),
        ("AhKh QhJhTh 2c2d", "a royal flush", "QhJhThAhKh"),
        ("9c9d 9h2h5hJhKh 2c", "a full house, 9s over 2s", "9h2h2c9c9d"),
        ("AsKs 2c3c5c7c9c 2s3s5s", "a flush, Ace high", "2s3s5sAsKs"),
        ("2c2d 2h2s 3c3d3h3s", "four 3s", "2h3c3d3h3s"),
    ],
)
def test_a_hand_is_named_and_its_five_found(cards, words, five):
    cards = read_cards(cards)
    assert in_words(strength(bits_of(cards))) == words
    assert spelled(best_five(cards[:2], cards[2:])) == five


def test_heads_up_the_button_posts_the_small_blind_and_acts_first_only_before_the_flop():
    state = cardarena.load("holdem").new(0)
    view = state.view(1)
    assert (view.button, view.to_act, view.bets, view.to_call) == (1, 1, [2, 1], 1)
    assert legal(state) == ["fold", "call", "raise:4", "raise:6", "raise:400"]
    assert legal(play(state, "call")) == ["check", "raise:4", "raise:6", "raise:400"]
    assert play(state, "check").seat == 0
    view = play(state, "raise:2 fold").view(0)
    assert (view.hand_number, view.button, view.scores, view.stacks) == (2, 0, [2, -2], [399, 398])
    assert (view.last_hand.won, view.last_hand.shown) == ([2, -2], [])
    assert [each.kind for each in view.last_hand.actions] == ["call", "check", "raise", "fold"]


def test_a_raise_is_at_least_the_last_and_takes_any_amount():
    state = play(hand(400, 400, 400), "raise:13")
    assert state.amounts() == {"raise": range(24, 401)}
    assert legal(state) == ["fold", "call", "raise:24", "raise:27", "raise:41", "raise:400"]
    with pytest.raises(cardarena.IllegalAction, match="from 24 to 400 now, not 23"):
        play(state, "raise:23")


def test_a_short_all_in_does_not_reopen_the_betting_until_several_make_a_raise():
    state = play(hand(400, 400, 400, 3), "call raise:3 call call")
    assert (state.seat, legal(state)) == (2, ["fold", "call"])
    with pytest.raises(cardarena.IllegalAction, match="does not reopen"):
        play(state, "raise:10")
    state = play(hand(400, 400, 400, 14, 18), "raise:10 raise:14 raise:18 fold call")
    assert (state.seat, state.amounts()) == (2, {"raise": range(26, 401)})


def test_a_short_big_blind_is_called_in_full():
    state = hand(100, 3, 100, small_blind=5, big_blind=10)
    assert (state.view(2).to_call, state.view(2).min_raise) == (10, 20)


def test_each_all_in_caps_a_pot_and_the_uncalled_part_goes_back():
    state = play(hand(20, 50, 400, 400), "raise:100 fold call call")
    assert [(pot.amount, pot.seats) for pot in state.view(0).pots] == [
        (60, [0, 1, 2]),
        (60, [1, 2]),
    ]
    assert [event.amount for event in state.events(0) if event.kind == "return"] == [50]
    assert state.over and len(state.view(3).last_hand.shown) == 3


def test_pot_limit_and_limit():
    assert play(hand(400, 400, betting="pot_limit"), "raise:6").amounts()["raise"] == range(10, 19)
    state = play(hand(400, 400, betting="limit"), "raise:4 raise:6 raise:8 raise:10")
    assert legal(state) == ["fold", "call"]
    assert legal(play(state, "call check check")) == ["check", "raise:4"]


def test_carried_stacks_play_on_until_one_seat_has_them_all():
    state = cardarena.load("holdem", 4, stack=10, carry_stacks=True, hands=500).new(3)
    fewest = 4
    while not state.over:
        view = state.view(state.seat)
        started = [stack + put for stack, put in zip(view.stacks, view.committed, strict=True)]
        assert started == [10 + score for score in view.scores] and started[view.button]
        fewest = min(fewest, 4 - started.count(0))
        state.apply(state.legal()[-1] if (state.round + state.seat) % 3 else state.default_action())
    assert sorted(state.scores()) == [-10, -10, -10, 30] and fewest < 4


def big_blinds(game, seed):
    """For each hand, who posted it and who had chips."""
    state, rng, actions = game.new(seed), Random(seed), []
    while not state.over:
        actions.append(rng.choice(state.legal()))
        state.apply(actions[-1])
    hands = game.hands_played(state.secret, actions)
    return [(each.betting.big_seat, each.starting_stacks()) for each in hands]


def test_the_big_blind_moves_to_the_next_seat_with_chips_but_not_in_old_replays():
    def wrong(version):
        game = cardarena.load("holdem", 4, version, stack=12, carry_stacks=True)
        pairs = (pair for seed in range(40) for pair in pairwise(big_blinds(game, seed)))
        return sum(
            big != next(seat % 4 for seat in range(before + 1, 8) if stacks[seat % 4])
            for (before, _), (big, stacks) in pairs
        )

    assert wrong(None) == 0 < wrong(1)


def test_tables_that_play_as_they_did_keep_their_version_and_their_stored_options():
    def version(seats, **options):
        return cardarena.load("holdem", seats, **options).rules_version

    assert (version(6), version(2, carry_stacks=True), version(3, carry_stacks=True)) == (1, 1, 2)
    assert "level_hands" not in spec_of(cardarena.load("holdem")).options
    assert game_of(spec_of(cardarena.load("holdem", level_hands=5))).options["level_hands"] == 5


def test_blinds_rise_on_a_schedule_and_the_big_blind_pays_the_ante():
    stakes = {"small_blind": 5, "big_blind": 10, "ante": 10, "big_blind_ante": True}
    game = cardarena.load("holdem", 3, hands=9, level_hands=3, **stakes)
    state, posted = game.new(0), []
    while not state.over:
        view = state.view(state.seat)
        posted.append((*sorted(view.committed), view.big_blind, view.to_call))
        assert game.sample(view, 0).legal() == state.legal()
        play(state, "fold fold")
    assert posted == [(0, 5, 20, 10, 10)] * 3 + [(0, 7, 30, 15, 15)] * 3 + [(0, 11, 46, 23, 23)] * 3
    assert game.forfeit_score == -(25 + 37 + 57)


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"small_blind": 5}, "more than big_blind"), ({"stack": 10**6, "hands": 3000}, "could pass")],
)
def test_options_that_clash_are_refused(options, cause):
    with pytest.raises(cardarena.BadInput, match=cause):
        cardarena.load("holdem", **options)


def test_equity_is_exact_where_it_can_be_and_close_elsewhere():
    assert equity(["AH", "KH"], ["QH", "JH", "2C", "3D"], [["2S", "2D"]]) == 10 / 44
    assert equity("2c3d", "AsKsQsJsTs", 2, samples=50) == pytest.approx(1 / 3)
    assert equity("AsKd", "Ah7c2d9s4h") == standing(bits("AsKd"), bits("Ah7c2d9s4h"))
    assert equity("9h8h", "Ah7h2d9s4h") == standing(bits("9h8h"), bits("Ah7h2d9s4h"))
    # The published figures for Aces are 85.2% against one random hand, and 63.9% against three.
    assert equity("AsAh") == pytest.approx(0.852, abs=0.015)
    assert equity("AsAh", opponents=3) == pytest.approx(0.639, abs=0.02)
    draws = ("AhKh", "Qh7h2c"), ("9c8d", "7h6s2c"), ("9h8h", "7h6h2c"), ("2c2d", "9h8s7d6c")
    assert [outs(bits(hole), bits(board)) for hole, board in draws] == [9, 8, 15, 0]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("AsAs",), "given twice"),
        (("As",), "two cards"),
        (("AsXx",), "is not cards"),
        (("AsKs", "2c3c4c5c6c7c"), "at most five"),
        (("AsKs", "", 0), "1 to 8 opponents"),
    ],
)
def test_equity_names_bad_input(arguments, cause):
    with pytest.raises(cardarena.BadInput, match=cause):
        equity(*arguments)
