import json
from random import Random

import pytest

from cardarena.errors import BadInput, IllegalAction
from cardarena.games import load
from cardarena.games.gostop import score
from cardarena.games.gostop.deck import CARD_IDS, CODES, pile_of
from cardarena.games.gostop.scoring import chip_changes, dues
from cardarena.house import house_bot
from cardarena.turn import Turn

BRIGHTS = "01B 03B 08B"


def table(hand, lying="", flips="", captured=(), rules="standard", seats=3, **options):
    """Seat 0 is to play. The others, and the stock below `flips`, get cards of unused months."""
    state = load("gostop", seats, rules=rules, **options).new(1)
    used = {code[:2] for code in " ".join([hand, lying, flips, *captured]).split()}
    spare = [code for code in CODES if code[:2] not in used]
    current = state.hand
    state.seat = current.seat = current.dealer = 0
    current.held = [pile_of(hand.split())]
    current.held += [pile_of(spare[seat::4][:3]) for seat in range(seats - 1)]
    current.table = pile_of(lying.split())
    current.stock = [CARD_IDS[code] for code in spare[3::4] + flips.split()[::-1]]
    for seat, pile in enumerate(captured):
        current.captured[seat] = pile_of(pile.split())
    state.log.clear()
    return state


def play(state, *names):
    for name in names:
        state.apply(state.game.action_ids[name])
    return state


def legal(state):
    return [state.game.actions[action] for action in state.legal()]


def captured(state, seat=0):
    return " ".join(state.view(0).players[seat].captured)


def kinds(state):
    return [event.kind for event in state.events(None)]


def test_outside_scoring_cases(cases):
    for case in json.loads((cases / "gostop.json").read_text())["scoring"]:
        assert score(case["captured"], case["ruleset"]) == case["score"], case["id"]


def test_outside_settlement_cases(cases):
    for case in json.loads((cases / "gostop.json").read_text())["settlement"]:
        piles = [pile_of(pile) for pile in case["captured"]]
        standard = case["ruleset"] == "standard"
        doublings = case["shakes"] + case["bombs"]
        owed = dues(piles, case["winner"], standard, case["go_calls"], doublings, case["nagari"])
        changes = chip_changes(owed, case["winner"], case["chips"] or owed)
        assert changes == case["deltas"], case["id"]


def test_rain_cards_have_their_own_roles():
    assert score(["01b", " 03B", "12B"]) == 3
    assert score(["01B", "03B", "12B"], "Standard") == 2
    assert score(["02A", "04A", "12A"]) == 0
    assert score(code for code in CODES if code[2] in "JKD") == 26 - 9


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((["01B", "13B"],), "unknown card '13B'"),
        ((["01B", "01b"],), "01B is repeated"),
        (("01B",), "a list of card codes"),
        (([], "matgo"), "godori or standard"),
    ],
)
def test_score_names_bad_input(arguments, message):
    with pytest.raises(BadInput, match=message):
        score(*arguments)


def test_godori_for_two_is_refused():
    with pytest.raises(BadInput, match=r"exactly 3, not 2.*rules=standard"):
        load("gostop", 2)


@pytest.mark.parametrize(
    ("seats", "rules", "sizes"),
    [
        (3, "godori", (7, 6, 21, 30)),
        (3, "standard", (7, 6, 21, 100)),
        (2, "standard", (10, 8, 20, 200)),
    ],
)
def test_deal_sizes_and_chips(seats, rules, sizes):
    view = load("gostop", seats, rules=rules).new(1).view(0)
    assert (len(view.hand), len(view.table), view.stock_size, view.players[0].chips) == sizes


def test_every_card_matches_exactly_its_month():
    for card in CODES:
        far = "06" if card < "04" else "01"
        for other in (code for code in CODES if code[:2] == card[:2] and code != card):
            state = play(table(f"{card} {far}K", other, f"{far}J", rules="godori"), card)
            assert set(captured(state).split()) == {card, other}


def test_choices_follow_the_flip_hand_card_first():
    state = play(table("01B 05J", "01R 01J 02A 02J", "02K"), "01B")
    assert list(state.view(1).pending) == ["01B", "02K"]
    assert legal(state) == ["take:01R", "take:01J"]
    assert legal(play(state, "take:01R")) == ["take:02A", "take:02J"]
    assert captured(play(state, "take:02A")) == "01B 01R 02A 02K"


@pytest.mark.parametrize(
    ("rules", "lying", "taken", "left"),
    [
        ("godori", "", "01B 01K", ""),
        ("godori", "01R", "01B 01R", "01K"),
        ("godori", "01R 01J", "01B 01R 01J 01K", ""),
        ("standard", "", "01B 01K 07J", ""),
        ("standard", "01R", "", "01B 01R 01K"),
        ("standard", "01R 01J", "01B 01R 01J 01K 07J", ""),
    ],
)
def test_flipping_the_month_just_played(rules, lying, taken, left):
    state = play(table("01B 05J", f"{lying} 12A", "01K", ["", "07J 07K"], rules), "01B")
    assert captured(state) == taken
    assert list(state.view(0).table) == [*left.split(), "12A"]


def test_steals_add_up_and_take_plain_junk_first_without_change():
    state = play(table("01B 05J", "", "01K", ["", "11D 12D 11K", "09A 07K 07J 08J"]), "01B")
    assert {"jjok", "sseul"} <= set(kinds(state))
    assert (captured(state, 1), captured(state, 2)) == ("12D", "08J 09A")


def test_the_cup_is_never_stolen():
    assert captured(play(table("01B 05J", "", "01K", ["", "09A"]), "01B"), 1) == "09A"


@pytest.mark.parametrize(("seats", "maker", "left"), [(2, 0, ""), (2, 1, "07K"), (3, 0, "07K")])
def test_own_stack_steals_two_only_in_matgo(seats, maker, left):
    state = table("01B 05J", "01R 01J 01K", "02J", ["", "07J 07K"], seats=seats)
    state.hand.ppeok_makers[0] = maker
    assert captured(play(state, "01B"), 1) == left
    assert not state.view(0).ppeoks


@pytest.mark.parametrize(
    ("lying", "flip", "left"),
    [("", "01K", "07J"), ("01R 01J", "01K", "07J"), ("01R 01J 01K", "02J", "")],
)
def test_only_a_stack_steals_on_the_last_flip(lying, flip, left):
    state = table("01B", lying, flip, ["", "07J"], hands=1)
    del state.hand.stock[:-1]
    assert captured(play(state, "01B"), 1) == left


def test_bomb_takes_the_month_and_earns_two_passes():
    state = play(table("01B 01R 01J", "01K", "02J", ["", "07J"]), "bomb:01")
    assert captured(state) == "01B 01R 01J 01K 07J"
    assert state.view(1).players[0].passes == 2
    while state.seat != 0:
        state.apply(state.legal()[0])
    assert legal(state) == ["pass"]


def test_shake_shows_the_cards_and_samples_keep_them():
    state = play(table("01B 01R 01J 05J", "12A", "02J"), "shake:01J")
    assert list(state.view(1).players[0].shown) == ["01B", "01R"]
    assert {"01B", "01R"} < set(state.game.sample(state.view(1), 3).view(0).hand)


def test_godori_has_no_bombs_or_shakes():
    state = table("01B 01R 01J 02A 02R 02J", "01K", rules="godori")
    assert legal(state) == list(state.view(0).hand)
    with pytest.raises(IllegalAction, match="rules=standard"):
        play(state, "bomb:01")


def test_first_turn_ppeok_is_paid_at_once():
    state = play(table("01B 02A 02R 03B 03R 04A 04R", "01R", "01K"), "01B")
    assert (state.scores(), state.round) == ([106, 97, 97], 0)


def test_third_ppeok_is_a_flat_win_doubled_only_for_draws():
    state = table("01B 05J", "01R", "01K", hands=1)
    state.hand.ppeoks[0], state.hand.shakes[0], state.draws = 2, 1, 1
    assert play(state, "01B").scores() == [112, 94, 94]


def test_whole_months_at_the_deal():
    wins = 0
    for seed in range(300):
        state = load("gostop", 2, rules="standard", hands=1).new(seed)
        months = [code[:2] for code in state.view(0).table]
        assert max(map(months.count, months)) < 4
        assert state.over == ("chongtong" in kinds(state))
        assert sorted(state.scores()) == ([193, 207] if state.over else [200, 200])
        assert not load("gostop", hands=1).new(seed).over
        wins += state.over
    assert wins


def qualifying(hand="08B 05J", **options):
    return table(hand, "08J", "02J", ["01B 03B", "11B", "12B"], **options)


def test_stop_is_paid_and_the_winner_deals():
    state = play(qualifying(rules="godori"), "08B")
    assert legal(state) == ["go", "stop"]
    assert state.game.actions[state.default_action()] == "stop"
    play(state, "stop")
    assert (state.scores(), state.round, state.seat) == ([36, 27, 27], 1, 0)


def test_go_is_not_offered_without_a_card_to_play():
    assert play(qualifying("08B", rules="godori"), "08B").scores() == [36, 27, 27]


def test_go_needs_a_better_score_than_the_last():
    state = qualifying()
    state.hand.go_calls, state.hand.go_scores[0] = [0], 3
    assert play(state, "08B").seat == 1


def test_overtaking_a_go_ends_godori_but_not_standard():
    plain, standard = qualifying(rules="godori"), qualifying()
    plain.hand.go_calls, standard.hand.go_calls = [1], [1]
    assert play(plain, "08B").scores() == [36, 27, 27]
    assert play(standard, "08B", "stop").scores() == [106, 94, 100]


def test_running_out_after_go_is_an_unpaid_draw():
    state = table("05J", "", "02J", [BRIGHTS])
    state.hand.go_calls, state.hand.go_scores[0], state.hand.dealer = [0], 3, 2
    del state.hand.stock[:-1]
    view = play(state, "05J").view(0)
    assert (state.scores(), view.draws, view.dealer) == ([100] * 3, 1, 2)


def test_match_ends_when_a_seat_is_broke():
    state = play(qualifying(rules="godori", chips=2), "08B", "stop")
    assert (state.over, state.scores(), state.places()) == (True, [6, 0, 0], [1, 2, 2])


def test_greedy_takes_the_best_capture():
    act = house_bot("gostop", "greedy").act
    assert act(Turn.at(table("01J 05J 08J 10J", "01K 05R 08B"), Random(0))) == "08J"
    state = table("03J 08J", "03R 08B", "", ["01R 02R"])
    assert act(Turn.at(state, Random(0))) == "03J", "it completes the red ribbons"


@pytest.mark.parametrize(("better", "worse"), [("beginner", "random"), ("steady", "beginner")])
def test_house_bots_rank_in_order(better, worse):
    game, rng, wins = load("gostop", 2, rules="standard", hands=5), Random(0), 0
    for seed in range(40):
        state = game.new(seed)
        while not state.over:
            bot = house_bot("gostop", (better, worse)[state.seat])
            play(state, bot.act(Turn.at(state, rng)))
        wins += state.places() == [1, 2]
    assert wins >= 26


def test_a_games_name_shows_a_worked_out_option_only_when_it_was_changed():
    assert str(load("gostop", rules="standard", chips=100)) == "gostop seats=3 rules=standard"
    assert str(load("gostop", chips=100)) == "gostop seats=3 chips=100"
