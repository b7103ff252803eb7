"""The referee, driven by replies written out by hand."""

from collections import Counter
from dataclasses import dataclass

import pytest

import cardarena
from cardarena.match.batches import Choice, Reply, ask_of, reply_of
from cardarena.match.plan import plan_match
from cardarena.match.referee import Entrant, Referee
from cardarena.match.replay import Replay
from cardarena.match.spec import clock_of, fault, table_clock_of
from cardarena.v1.play_pb2 import Batch, FaultKind
from cardarena.v1.relay_pb2 import Ready
from tests.own_games import KUHN, edited

SECRET = bytes(range(16))


@dataclass
class Setup:
    game: cardarena.Game
    entrants: list
    tables: list

    def referee(self):
        return Referee(self.game, self.entrants, self.tables, "m")


def setup_for(name="kadi", tables=6, entrants=None, house=(), clock=None, **options):
    game = cardarena.load(name, **options)
    count = entrants or game.seats
    (leg,) = plan_match(game, count, tables, SECRET, rotate=False)
    lineup = [
        Entrant(clock, house=at in house, ready=Ready(wants_events=True)) for at in range(count)
    ]
    return Setup(game, lineup, leg)


def honest(ask, spent=0.0, excused=0.0):
    reply = Reply([Choice(turn.table, turn.number, turn.legal[0]) for turn in ask.turns])
    reply.spent_seconds, reply.excused_seconds = float(spent), float(excused)
    return reply


def run(setup, reply_to=honest):
    """Every step of the match."""
    referee = setup.referee()
    steps = [referee.step([])]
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
    steps = run(setup := setup_for(name, tables=2, entrants=entrants))

    assert sorted(result.plan.table for result in results(steps)) == [0, 1]
    for result in results(steps):
        replay = Replay.of(game, result, ["a", "b", "c", "d"])
        assert Replay.from_json(replay.to_json()).to_json() == replay.to_json()
    for entrant, part in enumerate(setup.entrants):
        told = [end for ask in asks_of(steps, entrant) for end in ask.ended]
        assert sorted(end.table for end in [*told, *part.untold]) == [0, 1]


@pytest.mark.parametrize("name", cardarena.game_names())
def test_turn_numbers_count_a_seats_own_turns_and_so_tell_nothing_of_others(name):
    steps = run(setup_for(name, tables=1))
    for entrant in range(cardarena.load(name).seats):
        numbers = [turn.number for ask in asks_of(steps, entrant) for turn in ask.turns]
        assert numbers == list(range(1, len(numbers) + 1))


@pytest.mark.parametrize("name", cardarena.game_names())
def test_a_bot_is_sent_each_event_once_as_its_seat_saw_it_and_never_the_secret(name):
    setup = setup_for(name, tables=1)
    steps = run(setup)
    (result,) = results(steps)
    *_, final = Replay.of(cardarena.load(name), result, "abcd").positions()
    for seat, entrant in enumerate(result.plan.seating):
        asks = asks_of(steps, entrant)
        sent = [event for ask in asks for turn in ask.turns for event in turn.events]
        assert sent == final.events(seat)[: len(sent)]
        assert not any(result.plan.secret in ask.packed().SerializeToString() for ask in asks)


def test_an_illegal_action_loses_one_table_and_the_others_play_on():
    def reply_to(ask):
        reply = honest(ask)
        for answer in reply.choices:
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
    crash = Reply([], fault(FaultKind.FAULT_KIND_CRASH, "gone"))
    steps = run(setup_for(), lambda ask: crash if ask.entrant == 0 else honest(ask))

    assert faults_of(steps, 0) == [FaultKind.FAULT_KIND_CRASH] * 6
    assert len(asks_of(steps, 0)) == 1
    assert len(results(steps)) == 6


def test_a_match_ends_even_if_everyone_forfeits():
    steps = run(setup_for(), lambda ask: Reply([]))
    assert all(len(result.forfeits) >= 2 for result in results(steps))
    assert len(results(steps)) == 6


def test_the_bank_gains_an_increment_a_turn_but_never_passes_its_opening():
    spending = iter([0.0, 7.0, 0.0])
    steps = run(
        setup_for(tables=1, clock=clock_of(10, 2)),
        lambda ask: honest(ask, spent=next(spending, 0.0) if ask.entrant == 0 else 0.0),
    )
    offered = [ask.time_left for ask in asks_of(steps, 0)]
    assert offered[:4] == [12, 12, 7, 9]


@pytest.mark.parametrize(
    ("house", "excused", "timeouts"), [((), 0, 6), ((), 50, 0), ((0,), 0, 0)], ids=str
)
def test_only_time_that_is_an_outside_bots_own_can_run_its_clock_out(house, excused, timeouts):
    slow = {"spent": 50, "excused": excused}
    steps = run(
        setup_for(house=house, clock=clock_of(10, 0.1)),
        lambda ask: honest(ask, **(slow if ask.entrant == 0 else {})),
    )
    assert faults_of(steps, 0) == [FaultKind.FAULT_KIND_TIMEOUT] * timeouts


@pytest.mark.parametrize("tables", [1, 2, 24])
def test_with_a_clock_for_each_table_a_pace_fares_alike_however_many_are_open(tables):
    def forfeited_at(seconds_a_turn):
        def reply_to(ask):
            return honest(ask, spent=seconds_a_turn * len(ask.turns) * (ask.entrant == 0))

        steps = run(setup_for("holdem", tables, clock=table_clock_of(3), hands=40), reply_to)
        last = {turn.table: turn for ask in asks_of(steps, 0) for turn in ask.turns}
        for turn in last.values():
            assert turn.time_left == pytest.approx(3 - seconds_a_turn * (turn.number - 1))
        return {turn.number for turn in last.values()}, faults_of(steps, 0)

    assert forfeited_at(0.01)[1] == []
    assert forfeited_at(0.4) == ({8}, [FaultKind.FAULT_KIND_TIMEOUT] * tables)


def test_a_table_whose_clock_runs_out_is_the_only_one_lost():
    late = iter([3.5])

    def reply_to(ask):
        alone = ask.entrant == 0 and len(ask.turns) == 1
        return honest(ask, spent=next(late, 0) if alone else 0)

    steps = run(setup_for(clock=table_clock_of(3)), reply_to)
    assert faults_of(steps, 0) == [FaultKind.FAULT_KIND_TIMEOUT]
    assert len(results(steps)) == 6


@pytest.mark.parametrize("name", ["holdem", "kadi"])
def test_a_batch_and_its_reply_cross_a_network_whole(name):
    for ask in asks_of(run(setup_for(name, tables=2, clock=table_clock_of(3))), 0)[:20]:
        sent, reply = ask.packed(), honest(ask, spent=1.5, excused=0.25).packed()
        assert ask_of(Batch.FromString(sent.SerializeToString())).packed() == sent
        assert [turn.time_left.seconds for turn in sent.turns] == [3] * len(ask.turns)
        assert reply_of(reply).packed() == reply


def with_views_of(own_game, size):
    padded = edited(KUHN, "view = {", f"view = {{'pad': 'x' * {size}, ")
    return setup_for(own_game(padded, "padded").name, tables=10)


def test_large_views_go_in_batches_that_any_grpc_client_takes(own_game):
    steps = run(with_views_of(own_game, 1_000_000))
    sizes = [ask.packed().ByteSize() for step in steps for ask in step.asks]
    assert 3_000_000 < max(sizes) < 4 * 2**20
    assert len(results(steps)) == 10 and not any(each.forfeits for each in results(steps))


def test_a_view_that_fits_no_message_is_refused_by_its_size(own_game):
    voids = [void for step in run(with_views_of(own_game, 20_000_000)) for void in step.voids]
    assert len(voids) == 10 and voids[0].reason.startswith("a view of 20.0 MB")


def test_an_outside_bot_is_asked_only_when_the_house_has_nothing_left():
    steps = run(setup_for(tables=30, house=(1, 2)))
    assert len(asks_of(steps, 0)[0].turns) >= 29


def test_a_table_is_taken_up_where_it_was_left():
    setup = setup_for(tables=1)
    (whole,) = results(run(setup))
    setup = setup_for(tables=1)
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
        setup.referee()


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
    run(
        setup := setup_for(tables=1),
        lambda ask: honest(
            ask,
            spent=0.1 + (next(thinking, 0.0) if ask.entrant == 0 else 0.0),
            excused=0.25,
        ),
    )
    assert setup.entrants[0].spent_seconds == pytest.approx(0.55)


@pytest.mark.parametrize("clock", [clock_of(1, 0), table_clock_of(1)], ids=["bank", "table"])
@pytest.mark.parametrize("name", ["holdem", "kadi"])
def test_a_turn_that_lapses_is_checked_or_folded_or_else_random_and_no_forfeit(name, clock):
    def away(ask):
        if ask.entrant:
            return honest(ask)
        reply = Reply([Choice(turn.table, turn.number, "") for turn in ask.turns])
        reply.spent_seconds, reply.may_lapse = 25.0, True
        return reply

    setup = setup_for(name, 4, clock=clock, seats=2)
    tables = results(run(setup, away))

    assert len(tables) == 4 and not any(table.forfeits for table in tables)
    made = [
        (setup.game.actions[action], state.legal().index(action))
        for table in tables
        for position, _, state, action in Replay.of(setup.game, table, "ab").decisions()
        if table.plan.seating[position] == 0
    ]
    if name == "holdem":
        assert {action for action, _ in made} <= {"check", "fold"}
    else:
        assert len({index for _, index in made}) > 2
