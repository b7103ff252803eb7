"""The referee, driven by replies written out by hand."""

from collections import Counter

import pytest

import cardarena
from cardarena.match.plan import plan_match
from cardarena.match.referee import Referee
from cardarena.match.replay import Replay
from cardarena.match.spec import clock_of, duration, fault, seconds, spec_of
from cardarena.v1.engine_pb2 import Entrant, Reply, Setup
from cardarena.v1.play_pb2 import Answer, FaultKind

SECRET = bytes(range(16))


def setup_for(name="kadi", tables=6, entrants=None, house=(), clock=None, **options):
    game = cardarena.load(name, **options)
    count = entrants or game.seats
    (leg,) = plan_match(game, count, tables, SECRET, rotate=False)
    lineup = [Entrant(house=at in house, wants_events=True) for at in range(count)]
    return Setup(match="m", game=spec_of(game), clock=clock, entrants=lineup, tables=leg)


def honest(ask, pick=0, **more):
    answers = [
        Answer(table=t.table, number=t.number, action=t.legal[pick]) for t in ask.batch.turns
    ]
    return Reply(answers=answers, **more)


def run(setup, reply_to=honest):
    """Every step of the match."""
    referee = Referee(setup)
    steps = [referee.step()]
    while steps[-1].asks:
        steps.append(referee.step([reply_to(ask) for ask in steps[-1].asks]))
    return steps


def results(steps):
    return [result for step in steps for result in step.results]


def asks_of(steps, entrant):
    return [ask for step in steps for ask in step.asks if ask.entrant == entrant]


def faults_of(steps, entrant):
    return [
        forfeit.fault.kind
        for result in results(steps)
        for forfeit in result.forfeits
        if result.plan.seating[forfeit.position] == entrant
    ]


@pytest.mark.parametrize("name", cardarena.game_names())
def test_every_table_ends_once_is_told_to_each_entrant_and_replays(name):
    game = cardarena.load(name)
    entrants = 3 if game.solo else game.seats
    steps = run(setup_for(name, tables=2, entrants=entrants))

    assert sorted(result.plan.table for result in results(steps)) == [0, 1]
    for result in results(steps):
        replay = Replay.of(game, result, ["a", "b", "c", "d"])
        assert Replay.from_json(replay.to_json()).to_json() == replay.to_json()
    for entrant, summary in enumerate(steps[-1].summaries):
        told = [end for ask in asks_of(steps, entrant) for end in ask.batch.ended]
        assert sorted(end.table for end in [*told, *summary.ended]) == [0, 1]


@pytest.mark.parametrize("name", cardarena.game_names())
def test_turn_numbers_count_a_seats_own_turns_and_so_tell_nothing_of_others(name):
    steps = run(setup_for(name, tables=1))
    for entrant in range(len(steps[-1].summaries)):
        numbers = [turn.number for ask in asks_of(steps, entrant) for turn in ask.batch.turns]
        assert numbers == list(range(1, len(numbers) + 1))


@pytest.mark.parametrize("name", cardarena.game_names())
def test_a_bot_is_sent_each_event_once_as_its_seat_saw_it_and_never_the_secret(name):
    setup = setup_for(name, tables=1)
    steps = run(setup)
    (result,) = results(steps)
    *_, final = Replay.of(cardarena.load(name), result, "abcd").positions()
    for seat, entrant in enumerate(result.plan.seating):
        asks = asks_of(steps, entrant)
        sent = [event for ask in asks for turn in ask.batch.turns for event in turn.events]
        assert sent == final.events(seat)[: len(sent)]
        assert not any(result.plan.secret in ask.SerializeToString() for ask in asks)


def test_an_illegal_action_loses_one_table_and_the_others_play_on():
    def reply_to(ask):
        reply = honest(ask)
        for answer in reply.answers:
            if (ask.entrant, answer.table) == (1, 2):
                answer.action = "\x1b[2Jfold"
        return reply

    steps = run(setup_for(), reply_to)

    assert faults_of(steps, 1) == [FaultKind.FAULT_KIND_ILLEGAL_ACTION]
    (spoiled,) = [result for result in results(steps) if result.forfeits]
    by_entrant = dict(zip(spoiled.plan.seating, spoiled.places, strict=True))
    assert by_entrant[1] == 3
    assert min(by_entrant[0], by_entrant[2]) == 1
    assert "\x1b" not in spoiled.forfeits[0].fault.reason
    Replay.of(cardarena.load("kadi"), spoiled, "abc").verify()


def test_a_crash_loses_every_open_table_and_ends_the_asking():
    crash = Reply(fault=fault(FaultKind.FAULT_KIND_CRASH, "gone"))
    steps = run(setup_for(), lambda ask: crash if ask.entrant == 0 else honest(ask))

    assert faults_of(steps, 0) == [FaultKind.FAULT_KIND_CRASH] * 6
    assert len(asks_of(steps, 0)) == 1
    assert len(results(steps)) == 6


def test_a_match_ends_even_if_everyone_forfeits():
    steps = run(setup_for(), lambda ask: Reply())
    assert all(len(result.forfeits) >= 2 for result in results(steps))
    assert len(results(steps)) == 6


def test_the_bank_gains_an_increment_a_turn_but_never_passes_its_opening():
    spending = iter([0.0, 7.0, 0.0])
    steps = run(
        setup_for(tables=1, clock=clock_of(10, 2)),
        lambda ask: honest(ask, spent=duration(next(spending, 0.0) if ask.entrant == 0 else 0.0)),
    )
    offered = [seconds(ask.batch.time_left) for ask in asks_of(steps, 0)]
    assert offered[:4] == [12, 12, 7, 9]


@pytest.mark.parametrize(
    ("house", "excused", "timeouts"), [((), 0, 6), ((), 50, 0), ((0,), 0, 0)], ids=str
)
def test_only_time_that_is_an_outside_bots_own_can_run_its_clock_out(house, excused, timeouts):
    slow = {"spent": duration(50), "excused": duration(excused)}
    steps = run(
        setup_for(house=house, clock=clock_of(10, 0.1)),
        lambda ask: honest(ask, **(slow if ask.entrant == 0 else {})),
    )
    assert faults_of(steps, 0) == [FaultKind.FAULT_KIND_TIMEOUT] * timeouts


def test_an_outside_bot_is_asked_only_when_the_house_has_nothing_left():
    steps = run(setup_for(tables=30, house=(1, 2)))
    assert len(asks_of(steps, 0)[0].batch.turns) >= 29


def test_a_table_is_taken_up_where_it_was_left():
    setup = setup_for(tables=1)
    (whole,) = results(run(setup))
    setup.tables[0].played.extend(whole.boards[0].actions[:20])
    assert results(run(setup))[0].boards == whole.boards


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda setup: setup.tables[0].seating.pop(), "must seat 3"),
        (lambda setup: setup.tables[0].seating.append(7), "different, known entrants"),
        (lambda setup: setattr(setup.tables[1], "table", 0), "same number"),
        (lambda setup: setattr(setup.tables[0], "secret", b"short"), "16 bytes"),
    ],
)
def test_a_bad_setup_is_refused(spoil, words):
    setup = setup_for()
    spoil(setup)
    with pytest.raises(cardarena.BadInput, match=words):
        Referee(setup)


@pytest.mark.parametrize("rotate", [True, False])
def test_seating_is_balanced_and_neighbours_vary(rotate):
    legs = plan_match(cardarena.load("richman"), 4, 240, SECRET, rotate=rotate)
    plans = [plan for leg in legs for plan in leg]

    seats = Counter(pair for plan in plans for pair in enumerate(plan.seating))
    assert set(seats.values()) == {60}
    assert {plan.seating[(plan.seating[:].index(0) + 1) % 4] for plan in plans} == {1, 2, 3}
    assert set(Counter(plan.secret for plan in plans).values()) == {4 if rotate else 1}
    assert all(len({plan.secret for plan in leg}) == len(leg) for leg in legs)


def test_time_per_turn_leaves_out_latency_but_not_thinking():
    thinking = iter([0.0, 0.05, 0.0, 0.5])
    steps = run(
        setup_for(tables=1),
        lambda ask: honest(
            ask,
            spent=duration(0.1 + (next(thinking, 0.0) if ask.entrant == 0 else 0.0)),
            excused=duration(0.25),
        ),
    )
    assert seconds(steps[-1].summaries[0].spent) == pytest.approx(0.55)
