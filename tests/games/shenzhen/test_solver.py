import json
from random import Random

import pytest
import typer
from typer.testing import CliRunner

from cardarena.cli.shenzhen import solve as solve_command
from cardarena.errors import BadInput
from cardarena.games.shenzhen import Deal, Shenzhen, parse_deal
from cardarena.games.shenzhen.board import RESIGN
from cardarena.games.shenzhen.house import solve, solver
from cardarena.games.shenzhen.house.positions import neighbours, position_of
from cardarena.house import house_bot
from cardarena.turn import Turn

GAME = Shenzhen()
SEARCH = house_bot("shenzhen", "search")
DEAD_SEED = 744


def replayed(state, names):
    state = state.copy()
    for name in names:
        state.apply(GAME.action_ids[name])
    return state


def children(state):
    return [replayed(state, [GAME.actions[a]]) for a in state.legal() if a != RESIGN]


def played_by_search(state):
    while not state.over:
        state = replayed(state, [SEARCH.act(Turn.at(state, Random(0)))])
    return state


@pytest.fixture
def outside(cases):
    return {case["id"]: case for case in json.loads((cases / "shenzhen.json").read_text())}


def test_outside_verdicts_agree_and_solutions_win(outside):
    for name, case in outside.items():
        state = GAME.start(Deal(case["columns"]))
        solution = solve(state, 20_000) if case["solvable"] is None else solve(state)
        assert case["solvable"] in (None, solution.solvable), name
        assert replayed(state, solution.moves).won == bool(solution.solvable), name


def test_a_proof_visits_every_position_and_one_fewer_is_no_proof(outside):
    state = GAME.start(Deal(outside["hickford-readme"]["columns"]))
    proof = solve(state)
    assert (proof.solvable, proof.positions) == (False, 11_831)
    assert solve(state, 11_830).solvable is None


def test_the_solver_sees_exactly_the_moves_of_the_rules():
    rng = Random(0)
    for seed in range(15):
        state = GAME.new(seed)
        for name in solve(state, 2000).moves:
            for board in (state, rng.choice(children(state))):
                here = position_of(board.board)
                reachable = {position_of(child.board) for child in children(board)}
                assert {*neighbours(here), here} == {*reachable, here}
            state = replayed(state, [name])


@pytest.mark.parametrize("seed", [1, 2, 4])
def test_verdicts_are_exact_about_the_move_limit(seed):
    state = GAME.new(seed)
    solution = solve(state, 20_000)
    assert solution.solvable
    state = replayed(state, solution.moves[:-3])
    shortest, frontier = 0, [state]
    while not any(reached.won for reached in frontier):
        shortest += 1
        frontier = {position_of(c.board): c for s in frontier for c in children(s)}.values()
    state.moves = 300 - shortest
    assert replayed(state, solve(state).moves).won
    state.moves += 1
    assert solve(state).solvable is False


def test_a_gap_in_a_partial_deal_is_proof_enough():
    deal = parse_deal(GAME.new(1).deal.replace("G5", ""), partial=True)
    assert solve(GAME.start(deal), 10).solvable is False


def test_search_plays_one_solution_whatever_it_remembers():
    state = GAME.new(1)
    solver._plan.cache_clear()
    end = played_by_search(state)
    assert end.won and solver._plan.cache_info().misses == 1
    moves = end.history.split()
    solver._plan.cache_clear()
    assert played_by_search(replayed(state, moves[:11])).history == end.history


def test_search_takes_over_from_another_player_without_wandering():
    state, rng = GAME.new(1), Random(1)
    for _ in range(3):
        state = rng.choice(children(state))
    assert solve(state, 20_000).solvable
    end = played_by_search(state)
    assert end.won and end.moves < 50


def test_search_collects_what_it_can_of_a_dead_deal():
    state = GAME.new(DEAD_SEED)
    assert solve(state).solvable is False
    end = played_by_search(state)
    assert end.board.collected() > state.board.collected()
    assert end.moves < 30


def run_solve(tmp_path, text, *options):
    app = typer.Typer()
    app.command()(solve_command)
    (tmp_path / "deal.txt").write_text(text)
    return CliRunner().invoke(app, [str(tmp_path / "deal.txt"), *options], catch_exceptions=False)


def test_the_command_tells_its_three_answers_apart(tmp_path):
    live, dead = GAME.new(1), GAME.new(DEAD_SEED)
    answer = json.loads(run_solve(tmp_path, live.deal, "--json").stdout)
    assert answer["solvable"] is True and replayed(live, answer["moves"]).won
    assert run_solve(tmp_path, live.deal).stdout.count("\n") == 1 + len(answer["moves"])
    for options, solvable, words in (
        ([], False, "No solution"),
        (["--budget=5"], None, "Undecided"),
    ):
        answer = json.loads(run_solve(tmp_path, dead.deal, "--json", *options).stdout)
        assert (answer["solvable"], answer["moves"]) == (solvable, [])
        assert run_solve(tmp_path, dead.deal, *options).stdout.startswith(words)


def test_the_command_refuses_bad_input(tmp_path):
    with pytest.raises(BadInput, match="missing"):
        run_solve(tmp_path, "R8 R9")
    with pytest.raises(BadInput, match="at least 1"):
        run_solve(tmp_path, "R8 R9", "--partial", "--budget=0")
