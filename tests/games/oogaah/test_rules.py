import pytest

import cardarena
from cardarena import IllegalAction
from tests.games.climbing.tables import counts, legal, play, table

GAME = cardarena.load("oogaah")
SPARE = "horde horde"


def leading(hand, *others, graveyard="", seat=0):
    state = table(GAME, hand, *others, *[SPARE] * (3 - len(others)), seat=seat)
    state.graveyard = counts(GAME, graveyard)
    return state


def facing(value, size, hand, *others, graveyard="", **flags):
    """Seat 0 to act, with seat 3 the last player."""
    state = leading(hand + " shaman", *others, graveyard=graveyard)
    state.value, state.size, state.last_player = value, size, 3
    for flag, on in flags.items():
        setattr(state, flag, on)
    return state


def trap_of_seat_2(hand, second=SPARE, owner="warrior horde", graveyard=""):
    return play(leading(hand, second, owner, graveyard=graveyard, seat=2), "1xWARRIOR pass")


def standing(state):
    return state.value, state.size


def test_every_card_explains_its_ability():
    assert all(card.ability for card in GAME.cards)


def test_a_squad_matches_the_size_and_beats_the_value():
    state = facing(5, 2, "shaman shaman technician technician")
    assert legal(state) == ["pass", "2xSHAMAN"]
    with pytest.raises(IllegalAction, match="size 2"):
        play(state, "3xSHAMAN")
    with pytest.raises(IllegalAction, match="worth 5, and must be worth more than 5"):
        play(state, "2xTECHNICIAN")
    with pytest.raises(IllegalAction, match="the leader must play"):
        play(leading("mage"), "pass")


def test_hordes_ignore_size_but_not_value():
    assert standing(play(facing(2, 2, "horde " * 3), "3xHORDE")) == (3, 3)
    state = facing(4, 1, "horde " * 4 + "being")
    assert "4xHORDE" not in legal(state)
    assert standing(play(state, "4xHORDE+BEING")) == (5, 5)


def test_overseers_bring_hordes():
    state = play(leading("overseer overseer horde horde being"), "2xOVERSEER")
    assert legal(state) == ["pass", "count:1", "count:2"]
    assert standing(play(state.copy(), "pass")) == (2, 2)
    assert standing(play(state, "count:2")) == (1, 1)
    assert state.view(0).hand == ["BEING"]


def test_dead_knights_raise_peasants():
    assert standing(play(facing(4, 1, "peasant", graveyard="knight knight"), "1xPEASANT")) == (5, 1)


def test_the_being_counts_as_a_knight_only_while_it_lies_buried_as_one():
    state = play(leading("knight being paladin mage"), "1xKNIGHT+BEING")
    assert state.view(0).peasant_value == 3
    assert play(state, "pass pass pass").view(0).peasant_value == 5
    play(state, "1xPALADIN pick:BEING count:1 pass pass pass 1xMAGE")
    assert state.view(0).peasant_value == 4
    assert play(state, "pick:BEING pass pass pass").view(0).peasant_value == 4


@pytest.mark.parametrize("human", ["CLERIC", "MAGE", "KNIGHT", "PALADIN"])
def test_a_trap_buries_humans_and_the_warrior_is_still_last_player(human):
    state = play(trap_of_seat_2(f"{human} horde", graveyard="horde"), f"1x{human}")
    view = state.view(0)
    assert (standing(state), view.to_act, view.last_player) == ((4, 1), 2, 2)
    assert (view.graveyard, view.hand_sizes) == (["HORDE", human], [1, 2, 1, 2])
    assert standing(play(state, "pass pass pass")) == (4, 1)
    assert (play(state, "pass").seat, standing(state)) == (2, (0, 0))


def test_a_trap_lasts_for_one_squad():
    state = trap_of_seat_2("technician horde", "cleric horde", graveyard="mage")
    play(state, "1xTECHNICIAN pass 1xCLERIC")
    assert standing(state) == (7, 1)
    assert state.view(2).hand == ["HORDE", "MAGE"]


def test_a_trapped_last_card_still_goes_out():
    view = play(trap_of_seat_2("knight"), "1xKNIGHT").view(0)
    assert (view.finished, view.lock, view.peasant_value) == ([0], False, 4)


def test_a_warrior_who_is_out_passes():
    state = play(trap_of_seat_2("mage horde", owner="warrior"), "1xMAGE")
    assert (state.seat, standing(state)) == (3, (4, 1))


def test_a_technician_trades_in_the_open():
    state = play(leading("technician horde", SPARE, "paladin"), "1xTECHNICIAN")
    assert legal(state) == ["pass", "target:+1", "target:+2", "target:+3"]
    view = play(state, "target:+2").view(1)
    assert (view.offered, view.offered_by) == ("PALADIN", 2)
    known = play(state, "pick:HORDE").view(1).known
    assert {each.seat: each.cards for each in known} == {0: ["PALADIN"], 2: ["HORDE"]}


def test_a_technician_trades_with_the_graveyard():
    state = leading("technician horde", graveyard="mage")
    view = play(state, "1xTECHNICIAN target:graveyard pick:HORDE").view(0)
    assert (view.hand, view.graveyard) == (["MAGE"], ["HORDE"])


def test_a_shaman_reverses_one_skirmish_even_from_an_empty_hand():
    state = play(leading("shaman", "warrior cleric being horde"), "1xSHAMAN reverse")
    assert legal(state) == ["pass", "1xHORDE", "1xHORDE+BEING", "1xWARRIOR"]
    assert legal(play(state, "1xHORDE")) == ["pass"]
    assert not play(state, "pass pass").reversed


def test_clerics_deal_once_in_turn_order_while_cards_last():
    state = play(leading("cleric cleric cleric horde", graveyard="mage knight"), "3xCLERIC")
    assert state.hand_sizes == [1, 3, 3, 2]


def test_a_mage_adds_a_card_without_its_ability():
    state = play(facing(5, 3, "mage mage mage knight"), "3xMAGE pick:KNIGHT")
    assert (standing(state), state.lock) == ((9, 1), False)
    assert standing(play(facing(5, 1, "mage being"), "1xMAGE pick:BEING")) == (13, 1)


def test_only_one_peasant_lifts_a_lock():
    state = play(leading("knight knight horde", "peasant peasant being"), "2xKNIGHT")
    assert legal(state) == ["pass", "1xPEASANT"]
    assert (standing(play(state, "1xPEASANT")), state.lock) == ((3, 1), False)


def test_berserkers_tire_together_wherever_they_are():
    hand = "berserker berserker being paladin horde"
    state = play(leading(hand), "1xBERSERKER+BEING")
    assert (standing(state), state.berserker_value) == ((10, 2), 8)
    play(state, "pass pass pass 1xPALADIN pick:BERSERKER count:1 pass pass pass 2xBERSERKER")
    assert (standing(state), state.berserker_value) == ((8, 2), 6)
    assert play(facing(1, 1, "berserker", berserker_value=6), "1xBERSERKER").berserker_value == 6


@pytest.mark.parametrize(
    ("before", "after"),
    [("2xWARRIOR 2xSHAMAN pass", (6, 1)), ("2xHORDE 2xTECHNICIAN pass", (11, 2))],
)
def test_warchiefs_copy_the_best_orc(before, after):
    hands = (
        "warrior warrior horde horde mage",
        "shaman shaman technician technician mage",
        "warchief warchief mage",
    )
    state = play(leading(*hands), before + " 2xWARCHIEF")
    assert (standing(state), state.seat, state.view(0).phase) == (after, 3, "play")


def test_a_paladin_takes_one_kind_but_not_paladins():
    state = play(leading("paladin horde", graveyard="mage mage mage paladin"), "1xPALADIN")
    assert legal(state) == ["pass", "pick:MAGE"]
    assert legal(play(state, "pick:MAGE")) == ["count:1", "count:2", "count:3"]
    assert play(state, "count:2").view(0).hand == ["HORDE", "MAGE", "MAGE"]


def test_an_empty_hand_skips_the_prompt():
    state = play(leading("paladin", graveyard="mage"), "1xPALADIN pass pass pass")
    assert (state.finished, state.seat, standing(state)) == ([0], 1, (0, 0))


def test_a_prompt_comes_even_with_nothing_to_choose():
    state = play(leading("overseer mage"), "1xOVERSEER")
    assert (state.seat, legal(state)) == (0, ["pass"])


def test_the_cap_ranks_by_fewest_cards_then_from_the_leader_and_values_reset():
    state = leading(SPARE, "mage", "berserker mage mage", seat=2)
    state.turns = 999
    view = play(state, "1xBERSERKER").view(0)
    assert view.previous_order == [1, 2, 3, 0]
    assert (view.berserker_value, view.graveyard, view.table, view.turns) == (10, [], [], 0)


@pytest.mark.parametrize(
    ("value", "size", "hand", "flags", "picked", "rule"),
    [
        (9, 2, "mage mage", {}, "MAGE", "2 Mages would be worth 8, and must be worth more than 9"),
        (9, 2, "mage being", {}, "MAGE", "one Mage and the Being would be worth 8"),
        (9, 2, "mage being", {}, "BEING", "one Mage and the Being would be worth 8"),
        (4, 2, "mage", {}, "MAGE", "must be of size 2"),
        (4, 2, "mage mage", {}, "MAGE", "must be of size 2"),
        (4, 4, "horde horde horde", {}, "HORDE", "3 Hordes would be worth 3"),
        (4, 3, "horde", {}, "HORDE", "of size 3, or two or more Hordes"),
        (4, 2, "mage mage", {"reversed": True}, "MAGE", "less than 4, as the skirmish is reversed"),
        (9, 2, "paladin paladin", {"lock": True}, "PALADIN", "only a single Peasant"),
        (4, 2, "mage knight", {}, "MAGE KNIGHT", "cards of one kind"),
    ],
)
def test_picked_cards_are_refused_by_the_rule_that_stops_them(
    value, size, hand, flags, picked, rule
):
    assert rule in GAME.pick_refusal(facing(value, size, hand, **flags), picked.split(), "")
