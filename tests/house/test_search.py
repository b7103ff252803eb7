from random import Random

import pytest

import cardarena
from cardarena import BadInput, IllegalAction, Turn
from cardarena.house import house_bot, house_search
from cardarena.house.search import Search, Standing, lead
from cardarena.kit.chance import Chance

GAMES = ["kadi", "kaboom", "gostop", "richman", "oogaah"]


def first_legal(state, rng):
    return state.legal()[0]


def opening(name="richman", seed=0):
    return Turn.at(cardarena.load(name).new(seed), Random(seed))


def lighter(name, playouts):
    house = house_search(name)
    parts = ("rivals", "candidates", "plausible", "value", "caution")
    return Search(house.policy, playouts, **{part: getattr(house, part) for part in parts})


class Ends:
    """A value that keeps the states in which playouts ended."""

    def __init__(self):
        self.states = []

    def __call__(self, state, seat):
        self.states.append(state)
        return lead(state, seat)


def first_play(state):
    return next(line.detail for line in state.log if line.kind == "play")


@pytest.mark.parametrize("name", GAMES)
def test_it_plays_a_round_legally_and_cannot_see_hidden_cards(name):
    game, search = cardarena.load(name), lighter(name, 12)
    state = game.new(1)
    assert house_bot(name, "search").searches
    while not state.over and state.round == 0:
        twin = game.disguise(state, state.seat, Chance(b"", "twin", len(state.log)))
        why = search.explain(Turn.at(state, Random(0)))
        assert why == search.explain(Turn.at(twin, Random(0)))
        assert why.action == max(why.votes, key=lambda vote: vote.weight).action
        state.apply(game.action_ids[why.action])


@pytest.mark.parametrize("name", GAMES)
def test_house_policies_use_only_what_their_seat_knows(name):
    game, search, rng = cardarena.load(name), house_search(name), Random(0)
    for seed in range(5):
        state = game.new(seed)
        while not state.over and state.round == 0:
            twin = game.disguise(state, state.seat, Chance(b"", "twin", len(state.log)))
            for policy in (search.rivals, search.policy):
                action = policy(state, rng)
                assert action == policy(twin, rng)
            state.apply(action)


@pytest.mark.parametrize("playouts", [0, 1, 30, 100])
def test_it_keeps_to_its_budget_and_stops_at_the_end_of_the_round(playouts):
    ends, turn = Ends(), opening()
    assert Search(first_legal, playouts, value=ends).act(turn) in turn.legal
    assert len(ends.states) <= playouts
    assert bool(ends.states) == (playouts >= len(turn.legal))
    assert all(state.round == 1 and not state.over for state in ends.states)


def test_moves_are_compared_on_the_same_samples():
    ends = Ends()
    Search(first_legal, 20, candidates=lambda state: state.legal()[:2], value=ends).act(opening())
    favourite, challenger = (
        [state.secret for state in ends.states[start::2]] for start in range(2)
    )
    assert favourite == challenger
    assert len(set(favourite)) == 10


def test_it_finds_the_best_move_and_spends_most_on_it():
    turn = opening()
    search = Search(
        first_legal, 300, value=lambda state, seat: float(turn.legal.index(first_play(state)))
    )
    why = search.explain(turn)
    samples = {vote.action: int(vote.behaviour.split()[0]) for vote in why.votes[1:]}
    assert why.action == turn.legal[-1]
    assert samples[why.action] > 5 * samples[turn.legal[1]]


def test_caution_keeps_noise_from_overruling_the_policy():
    def overruled(caution):
        noise = Random(0)
        search = Search(
            first_legal,
            20,
            candidates=lambda state: state.legal()[:2],
            value=lambda state, seat: noise.random(),
            caution=caution,
        )
        turns = [opening(seed=seed) for seed in range(30)]
        return sum(search.act(turn) != turn.legal[0] for turn in turns)

    assert overruled(2.0) <= 3 < 10 <= overruled(0.0)


def test_forced_and_pruned_decisions_cost_no_playouts():
    ends, turn = Ends(), opening()
    assert Search(first_legal, candidates=lambda state: [], value=ends).act(turn) == turn.legal[0]
    turn.legal = turn.legal[-1:]
    assert Search(first_legal, value=ends).act(turn) == turn.legal[0]
    assert not ends.states


def test_rivals_and_plausible_shape_the_playouts():
    ends, turn, rival_seats, accepted = Ends(), opening(), set(), set()

    def rivals(state, rng):
        rival_seats.add(state.seat)
        return state.legal()[0]

    def plausible(state):
        if state.secret[0] % 4:
            accepted.add(state.secret)
        return state.secret in accepted

    def two(state):
        return state.legal()[:2]

    Search(first_legal, 30, rivals=rivals, plausible=plausible, candidates=two, value=ends).act(
        turn
    )
    assert rival_seats == {0, 1, 2, 3} - {turn.seat}
    assert {state.secret for state in ends.states} == accepted
    assert Search(first_legal, 4, plausible=lambda state: False, candidates=two).act(turn)


@pytest.mark.parametrize("name", ["kadi", "richman"])
def test_values_favour_the_winner_whichever_way_scores_run(name):
    state, rng = cardarena.load(name).new(3), Random(0)
    while not state.over:
        state.apply(house_search(name).rivals(state, rng))
    places = state.places()
    assert places.count(1) == 1
    assert lead(state, places.index(1)) > 0 > lead(state, places.index(max(places)))
    assert Standing(5)(state, places.index(1)) == 1
    assert 0.5 < Standing(5, 5)(state, places.index(1)) < 1


def test_mistakes_are_named():
    turn = opening()
    with pytest.raises(IllegalAction, match=r"one of state\.legal\(\), not '"):
        Search(lambda state, rng: turn.legal[0]).act(turn)
    with pytest.raises(BadInput, match="0 or more playouts"):
        Search(first_legal, -1)
    with pytest.raises(BadInput, match="shenzhen has no search by playouts"):
        house_search("shenzhen")
    with pytest.raises(BadInput, match="chess"):
        house_search("chess")
