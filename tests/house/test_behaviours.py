from collections import Counter
from importlib import import_module
from random import Random

import pytest

import cardarena
from cardarena import BadInput, Turn
from cardarena.house import house_behaviours, house_bot, house_bots
from cardarena.house.behaviours import Behaviour, mix
from tests.games.climbing.tables import play, table

CLIMBING = ["richman", "oogaah"]
OOGAAH = cardarena.load("oogaah")
MIXED_HAND = "horde overseer shaman mage mage mage being"


def explain(name, state, seed=0):
    return house_bot(state.game.name, name).explain(Turn.at(state, Random(seed)))


def votes(explanation):
    return [(vote.behaviour, vote.action, vote.weight) for vote in explanation.votes]


def facing_three_technicians():
    state = table(OOGAAH, MIXED_HAND, "horde", "horde", "technician " * 4, seat=3)
    return play(state, "3xTECHNICIAN pass")


def test_a_mix_explains_its_choice():
    explanation = explain("tempo+combo+beginner", facing_three_technicians())
    assert str(explanation) == (
        "3xMAGE: tempo gives 3xMAGE 2, combo gives 3xMAGE 2, beginner gives 3xMAGE 3"
    )


def test_ties_are_drawn_with_the_turns_own_random_numbers():
    state = play(facing_three_technicians(), "3xMAGE")
    name = "tempo+combo+beginner"
    assert votes(explain(name, state)) == [
        ("tempo", "pick:BEING", 3),
        ("combo", "pick:SHAMAN", 2),
        ("beginner", "pick:HORDE", 3),
    ]
    explained = [explain(name, state, seed).action for seed in range(40)]
    assert set(explained) == {"pick:BEING", "pick:HORDE"}
    reordered = house_bot("oogaah", "Beginner=1 + COMBO + tempo = 1.0")
    assert [reordered.act(Turn.at(state, Random(seed))) for seed in range(40)] == explained


def test_shares_scale_weights_and_zero_leaves_a_behaviour_out():
    explanation = explain("tempo=1+combo=2+beginner=0", play(facing_three_technicians(), "3xMAGE"))
    assert explanation.action == "pick:SHAMAN"
    assert votes(explanation) == [("tempo", "pick:BEING", 3), ("combo", "pick:SHAMAN", 4)]


def test_votes_for_one_action_add_up_in_any_game():
    def always(index, weight):
        return Behaviour(lambda turn: (turn.legal[index], weight), "")

    behaviours = {"a": always(0, 3), "b": always(-1, 2), "c": always(-1, 2)}
    turn = Turn.at(cardarena.load("gostop").new(0), Random(0))
    assert mix(behaviours, {"a": 1, "b": 1}).act(turn) == turn.legal[0]
    assert mix(behaviours, {"a": 1, "b": 1, "c": 1}).act(turn) == turn.legal[-1] != turn.legal[0]


@pytest.mark.parametrize(
    ("name", "complaint"),
    [
        ("temp=2", "unknown behaviour 'temp': choose from tempo, combo, beginner"),
        ("tempo=2+", "unknown behaviour ''"),
        ("tempo=1+tempo=2", "names tempo twice"),
        ("tempo=0", "at least one share above 0"),
        ("tempo=1+" * 100, "at most 200 characters"),
        ("tempoo", "unknown oogaah bot 'house:tempoo'"),
        *(
            (f"tempo={share}", "a number from 0 to 100")
            for share in ("", "-1", "nan", "inf", "101", "two", "2,combo=1", "0.00000001")
        ),
    ],
)
def test_a_bad_mix_is_refused_by_its_cause(name, complaint):
    with pytest.raises(BadInput, match=complaint):
        house_bot("oogaah", name)


def test_a_game_without_behaviours_says_so():
    assert house_behaviours("shenzhen") == {}
    with pytest.raises(BadInput, match="no behaviours to mix"):
        house_bot("shenzhen", "tempo=1")


@pytest.mark.parametrize("name", ["tempo", "combo"])
def test_strong_and_weak_change_places_in_a_reversal(name):
    state = table(OOGAAH, "shaman mage", "overseer technician paladin", "horde", "horde")
    turn = Turn.at(play(state, "1xSHAMAN reverse"), Random(0))
    expected = "1xTECHNICIAN" if name == "combo" else "1xOVERSEER"
    assert house_bot("oogaah", name).act(turn) == expected


@pytest.mark.parametrize(
    ("hand", "actions", "tempo", "combo"),
    [
        ("overseer horde horde mage", "1xOVERSEER", ("count:2", 1), ("count:2", 3)),
        ("technician mage", "1xTECHNICIAN", ("target:+2", 2), ("target:graveyard", 2)),
        (
            "technician horde horde cleric knight",
            "1xTECHNICIAN target:+2",
            ("pick:HORDE", 2),
            ("pick:CLERIC", 2),
        ),
        ("shaman horde", "1xSHAMAN", ("reverse", 3), ("pass", 1)),
        ("mage horde cleric", "1xMAGE", ("pick:CLERIC", 1), ("pick:HORDE", 2)),
        ("paladin mage", "1xPALADIN", ("pick:BEING", 3), ("pick:MAGE", 2)),
        ("knight being", "", ("1xKNIGHT+BEING", 3), ("1xKNIGHT+BEING", 3)),
    ],
)
def test_each_prompt_is_answered_in_character(hand, actions, tempo, combo):
    state = table(OOGAAH, hand, "horde horde", "knight", "horde horde")
    state.graveyard[7] = state.graveyard[12] = 1
    explanation = explain("tempo+combo", play(state, actions))
    assert votes(explanation) == [("tempo", *tempo), ("combo", *combo)]


def habits(game, name):
    """Rates over the plays of one bot that holds every seat."""
    bot, rng, seen = house_bot(game.name, name), Random(0), Counter()
    for seed in range(12):
        state = game.new(seed)
        while not state.over:
            turn, lines = Turn.at(state, rng), len(state.log)
            action = bot.act(turn)
            state.apply(game.action_ids[action])
            if turn.view.phase != "play" or turn.legal == ["pass"]:
                continue
            seen["choices"] += 1
            seen["passes"] += action == "pass"
            if action != "pass":
                cards = state.events(None, lines)[0].cards
                seen["plays"] += 1
                seen["splits"] += turn.view.hand[:].count(cards[0]) > cards[:].count(cards[0])
                if "pass" not in turn.legal:
                    seen["leads"] += 1
                    seen["top leads"] += cards[0] == turn.view.hand[-1]
    return {
        "holds back": seen["passes"] / seen["choices"],
        "splits sets": seen["splits"] / seen["plays"],
        "leads its best": seen["top leads"] / seen["leads"],
    }


@pytest.mark.parametrize("name", CLIMBING)
def test_each_behaviour_plays_in_character(name):
    game = cardarena.load(name, rounds=1)
    tempo, combo, beginner = (habits(game, bot) for bot in house_behaviours(name))
    assert tempo["leads its best"] > 0.6 > 0.4 > combo["leads its best"]
    assert beginner["leads its best"] < 0.4
    assert combo["splits sets"] < 0.03 < 0.15 < beginner["splits sets"]
    assert combo["holds back"] > 0.15
    assert beginner["holds back"] == tempo["holds back"] == 0


@pytest.mark.parametrize("name", CLIMBING)
@pytest.mark.parametrize(("weaker", "stronger"), [("random", "beginner"), ("beginner", "steady")])
def test_the_ladder_is_in_order(name, weaker, stronger):
    game, bots, rng = cardarena.load(name, rounds=2), house_bots(name), Random(0)
    margin = 0
    for seed in range(40):
        state = game.new(seed)
        while not state.over:
            bot = bots[weaker if state.seat % 2 else stronger]
            state.apply(game.action_ids[bot.act(Turn.at(state, rng))])
        margin += sum(state.scores()[::2]) - sum(state.scores()[1::2])
    assert margin > 40


@pytest.mark.parametrize("name", CLIMBING)
def test_the_playout_policy_plays_as_steady_does(name):
    playout = import_module(f"cardarena.games.{name}.house.playout").playout
    game, rng = cardarena.load(name), Random(0)
    state = game.new(0)
    while not state.over:
        action = playout(state, rng)
        assert game.actions[action] == house_bot(name, "steady").act(Turn.at(state, rng))
        state.apply(action)
