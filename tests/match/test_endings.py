"""What the referee tells a bot that asks how rounds end."""

from collections import defaultdict
from random import Random

import pytest

import cardarena
from cardarena.kit.chance import Chance
from cardarena.match.batches import Choice, Reply, ask_of
from cardarena.match.endings import ENDINGS_A_TURN
from cardarena.match.referee import Entrant
from cardarena.match.replay import Replay
from cardarena.match.spec import fault_name, table_clock_of
from cardarena.v1.relay_pb2 import Ready
from tests.match.test_referee import asks_of, honest, results, run, setup_for
from tests.own_games import AUCTION

SHORT = {"holdem": {"hands": 30}}


def listening(name, tables=2, clock=None, **options):
    """Only the last entrant does not ask."""
    setup = setup_for(name, tables, **options)
    for at in range(max(1, len(setup.entrants) - 1)):
        setup.entrants[at] = Entrant(clock, ready=Ready(wants_endings=True))
    return setup


def at_random(seed=1):
    rng = Random(seed)
    return lambda ask: Reply([Choice(t.table, t.number, rng.choice(t.legal)) for t in ask.turns])


def heard(steps, entrant):
    """By table, as they cross a network."""
    endings = defaultdict(list)
    for ask in asks_of(steps, entrant):
        for turn in ask_of(ask.packed()).turns:
            endings[turn.table] += turn.endings
    return endings


def check_endings(game, table, endings):
    seat = 0 if game.solo else list(table.plan.seating).index(0)
    untold = list(endings)
    for state in Replay.of(game, table, "abcdefghi").positions():
        while untold and untold[0].round <= state.round + state.over:
            ending = untold.pop(0)
            twin = game.disguise(state, seat, Chance(b"other", "cards"))
            assert (ending.view, ending.scores) == (game.packed_view(twin, seat), twin.scores())
    assert [each.round for each in endings] == list(range(1, state.round + 2)) and not untold
    assert [each.last for each in endings] == [False] * state.round + [True]
    assert [event for each in endings for event in each.events] == state.events(seat)


@pytest.mark.parametrize("name", cardarena.game_names())
def test_every_round_is_heard_once_with_nothing_hidden(name):
    setup = listening(name, **SHORT.get(name, {}))
    steps = run(setup, at_random())
    for table in results(steps):
        endings = heard(steps, 0)[table.plan.table]
        check_endings(setup.game, table, endings)
        assert len({each.events[0].kind for each in endings}) == 1
    assert len(results(steps)) == 2
    if not setup.game.solo:
        assert not any(heard(steps, len(setup.entrants) - 1).values())


def test_a_game_of_ones_own_keeps_its_secret_moves(own_game):
    setup = listening(own_game(AUCTION, "auction").name)
    for (ending,) in heard(run(setup), 0).values():
        moves = [event.detail for event in ending.events if event.kind == "move"]
        assert ending.last and sorted(moves) == ["", "pass"]


@pytest.mark.parametrize(
    "options", [{"stack": 1}, {"seats": 4, "stack": 60, "carry_stacks": True}], ids=str
)
def test_a_seat_with_no_turns_still_hears_every_hand_a_few_at_a_time(options):
    setup = listening("holdem", tables=4, hands=60, **options)

    def two_gamble(ask):
        place = -1 if ask.entrant < 2 else 0
        return Reply([Choice(turn.table, turn.number, turn.legal[place]) for turn in ask.turns])

    steps = run(setup, two_gamble)
    for table in results(steps):
        endings = heard(steps, 0)[table.plan.table]
        check_endings(setup.game, table, endings)
        assert [each.events[0].amount for each in endings] == [each.round for each in endings]
    turns = [turn for ask in asks_of(steps, 0) for turn in ask.turns]
    assert max(len(turn.endings) for turn in turns) == ENDINGS_A_TURN


@pytest.mark.parametrize(
    ("spent", "answer", "kinds"),
    [(0.5, "ok", []), (1.5, "ok", ["timeout"]), (0, "check", ["illegal_action"])],
)
def test_the_last_ending_is_on_the_clock_and_is_answered_like_any_turn(spent, answer, kinds):
    def reply_to(ask):
        (turn,) = ask.turns
        reply = honest(ask, spent if turn.legal == ["ok"] else 0)
        if turn.legal == ["ok"]:
            reply.choices[0].action = answer
        return reply

    setup = listening("holdem", tables=1, clock=table_clock_of(1), hands=3)
    (table,) = results(run(setup, reply_to))
    assert [fault_name(each.fault.kind) for each in table.forfeits] == kinds
    Replay.of(setup.game, table, "ab").verify()
