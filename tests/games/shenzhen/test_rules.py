import json
from random import Random

import pytest

from cardarena.errors import IllegalAction
from cardarena.games.shenzhen import Deal, Shenzhen, ShenzhenState
from cardarena.games.shenzhen.board import Board
from cardarena.games.shenzhen.deck import CARD_IDS, DECK, EMPTY, LOCKED
from cardarena.house import house_bot
from cardarena.turn import Turn

GAME = Shenzhen()


def position(*columns, cells="- - -", foundations=(0, 0, 0)):
    """The given columns, with the rest of the deck buried under a 9 in the last one."""
    laid = [[CARD_IDS[code] for code in column.split()] for column in columns]
    loose = [CARD_IDS.get(code, EMPTY) for code in cells.split()]
    rest = [card for card in DECK if card >= 27 or card % 9 >= foundations[card // 9]]
    for card in [card for column in (*laid, loose) for card in column if card != EMPTY]:
        rest.remove(card)
    rest.sort(key=lambda card: card % 9 == 8)
    laid += [[] for _ in range(7 - len(laid))] + [rest]
    return ShenzhenState(GAME, b"", Board(laid, loose, list(foundations)), "")


def after(state, action):
    state.apply(action)
    assert GAME.audit(state) == []
    return state.view(0)


def outside_deal(cases, name):
    [case] = [c for c in json.loads((cases / "shenzhen.json").read_text()) if c["id"] == name]
    return GAME.start(Deal(case["columns"]))


def last_dragons(moves):
    columns = [[CARD_IDS["BD"]] if at < 4 else [] for at in range(8)]
    state = ShenzhenState(GAME, b"", Board(columns, [LOCKED, LOCKED + 1, EMPTY], [9, 9, 9]), "")
    state.moves = moves
    return state


@pytest.mark.parametrize(
    ("columns", "cells", "action", "refusal"),
    [
        (["R5", "G6"], "- - -", 8, None),
        (["R5", "R6"], "- - -", 8, "red 5 cannot go on the red 6"),
        (["R5", "G7"], "- - -", 8, "red 5 cannot go on the green 7"),
        (["B7 R6 B5", "G8"], "RD GD BD", 10, None),
        (["B7 R6 B5", ""], "- - -", 8, None),
        (["B7 R6 B5", ""], "- - -", 9, None),
        (["B7 R6 B5", ""], "- - -", 10, None),
        (["R6 R5", ""], "- - -", 9, "move together only if"),
        (["RD", "RD"], "- - -", 8, "only a number stacks"),
        (["RD", "G9"], "- - -", 8, "only a number stacks"),
        (["RD", ""], "- - -", 8, None),
        (["BD"] * 4, "R5 G7 RD", 557, "need a cell"),
        (["RD RD", "RD", "RD"], "- - -", 555, "exposed, not 3"),
        (["R5"], "RD GD BD", 512, "no cell is free"),
        (["R5"], "- - -", 0, "another column"),
        (["R5"], "- - -", 544, "not next on a foundation"),
    ],
)
def test_what_may_move(columns, cells, action, refusal):
    state = position(*columns, cells=cells)
    if refusal:
        with pytest.raises(IllegalAction, match=refusal):
            state.apply(action)
    else:
        moved = columns[0].split()[-1 - action % 8 :]
        assert after(state, action).columns[1].cards == columns[1].split() + moved


def test_the_leftmost_empty_cell_is_used_and_can_be_left():
    state = position("", "", "BD", cells="G5 - -")
    assert after(state, 514).cells == ["G5", "BD", ""]
    assert after(state, GAME.action_ids["unpark:1-0"]).cells == ["G5", "", ""]


@pytest.mark.parametrize(
    ("columns", "cells", "action", "loose", "locks"),
    [
        (["RD"] * 4, "G5 - -", 555, ["G5", "", ""], ["", "RD", ""]),
        (["GD"] * 2, "- GD GD", 556, ["", "", ""], ["", "GD", ""]),
        (["BD"] * 3, "R5 G7 BD", 557, ["R5", "G7", ""], ["", "", "BD"]),
    ],
)
def test_dragons_lock_a_cell(columns, cells, action, loose, locks):
    view = after(position(*columns, cells=cells), action)
    assert (view.cells, view.locks, view.collected) == (loose, locks, 4)


def test_dragons_never_leave_unasked():
    assert after(position("RD G5", "RD", "RD", "RD"), 512).collected == 0


def test_each_collection_is_its_own_event_within_one_move():
    state = position("R2 R1 FL B9")
    assert after(state, 512).moves == 1
    assert [(e.kind, *e.cards, e.detail) for e in state.events(0)] == [
        ("park", "B9", "column-0 cell-0"),
        *(("collect", code, "column-0") for code in ("FL", "R1", "R2")),
    ]


def test_a_card_that_may_still_be_needed_goes_up_only_by_hand():
    state = position("R3", "G5", foundations=(2, 1, 1))
    assert after(state, 513).foundations == [2, 1, 1]
    assert after(state, 544).foundations == [3, 1, 1]


def test_cells_are_collected_too():
    state = position("B2 GD", cells="R3 - -", foundations=(2, 2, 1))
    state.apply(512)
    assert [e.cards[0] for e in state.events(0) if e.kind == "collect"] == ["B2", "R3"]


def test_collection_at_the_deal_costs_no_move(cases):
    view = outside_deal(cases, "corrodedhash-08").view(0)
    assert (view.foundations, view.moves) == ([0, 2, 0], 0)


def test_resigning_is_not_a_move(cases):
    state = outside_deal(cases, "hickford-readme")
    state.apply(558)
    assert (state.over, state.scores()) == (True, [1300])


@pytest.mark.parametrize(("moves", "score"), [(24, 40_275), (299, 40_000)])
def test_a_win_counts_up_to_the_last_move(moves, score):
    state = last_dragons(moves)
    state.apply(557)
    assert (state.over, state.won, state.scores()) == (True, True, [score])


def test_the_deal_ends_after_300_moves():
    state = last_dragons(299)
    state.apply(512)
    assert (state.over, state.won, state.events(0)[-1].kind) == (True, False, "out_of_moves")


def test_the_deal_ends_when_no_move_is_left():
    state = position("GD GD", "GD", "BD", "BD", "R3", "G3", "R5 B3", cells="RD RD -")
    state.apply(GAME.action_ids["park:6"])
    assert (state.over, state.events(0)[-1].kind) == (True, "stuck")


def test_more_cards_rank_above_fewer_moves():
    results = [(40, 40), (40, 25), (30, 20), (30, 300)]
    scores = []
    for cards, moves in results:
        state = last_dragons(moves)
        state.board.columns = [[27] * (40 - cards)] + [[]] * 7
        scores += state.scores()
    assert GAME.places(scores) == [2, 1, 3, 4]


def test_house_bots_rank_in_order():
    def scores(name):
        bot, rng = house_bot("shenzhen", name), Random(0)
        for seed in range(60):
            state = GAME.new(seed)
            while not state.over:
                state.apply(GAME.action_ids[bot.act(Turn.at(state, rng))])
            yield state.scores()[0]

    random, beginner, steady = (list(scores(name)) for name in ("random", "beginner", "steady"))
    for better, worse in ((beginner, random), (steady, beginner)):
        assert sum(a > b for a, b in zip(better, worse, strict=True)) >= 36


@pytest.mark.parametrize(
    ("picked", "target", "rule"),
    [
        ("R6 R5", "", "move together only if"),
        ("R5", "", "the red 5 has nowhere to go"),
        ("R5", "column-1", "the red 5 cannot go on the green 3"),
        ("R5", "cells", "no cell is free"),
        ("B4 G3", "cells", "one card at a time"),
        ("R5", "foundations", "not next on a foundation"),
        ("G1", "", "has been collected"),
    ],
)
def test_picked_cards_are_refused_by_the_rule_that_stops_them(picked, target, rule):
    state = position("R6 R5", "B4 G3", cells="RD GD BD", foundations=(0, 1, 0))
    assert rule in GAME.pick_refusal(state, picked.split(), target)
