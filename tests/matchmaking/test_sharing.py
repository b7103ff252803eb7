"""Slots that are kept free, the time that owners have had, and ladders that cannot play."""

from itertools import count, permutations, repeat

import pytest

from cardarena_services.features.bots.models import BotKind
from cardarena_services.features.ladders.lookup import ladder_named
from cardarena_services.features.matches.models import Match, Purpose, Queue
from cardarena_services.features.matches.queueing import OpenMatch, open_matches
from cardarena_services.matchmaking.entrant import Entrant
from cardarena_services.matchmaking.pool import PlayableLadders
from cardarena_services.matchmaking.room import Room, Usage
from harness.played import add_bot, queue_match

SLOTS = {Queue.HOUSE: 1, Queue.NETWORK: 32}


def fill(room, purpose, owners, hosted):
    """How many more matches it takes."""
    taken = 0
    while room.has_place(purpose, owner := next(owners), hosted=hosted):
        room.take(purpose, [owner], hosted=hosted)
        taken += 1
    return taken


@pytest.mark.parametrize("hosted", [False, True])
def test_trials_finals_and_challenges_have_room_whatever_came_first(hosted):
    for order in permutations(set(Purpose) - {Purpose.KNOCKOUT}):
        room, owners = Room(SLOTS, 4), count()
        taken = {purpose: fill(room, purpose, owners, hosted) for purpose in order}
        assert min(taken[Purpose.TRIAL], taken[Purpose.FINAL], taken[Purpose.CHALLENGE]) >= 4
        assert sum(taken.values()) <= 32


def test_a_ladder_slows_down_beside_a_final_but_plays_on():
    room, owners = Room(SLOTS, 4), count()
    assert [fill(room, each, owners, True) for each in (Purpose.FINAL, Purpose.LADDER)] == [4, 1]


def test_one_owner_has_a_quarter_of_the_hosted_slots_and_few_others_once_those_are_full():
    room = Room(SLOTS, 4)
    assert fill(room, Purpose.LADDER, repeat(1), True) == 1
    assert fill(room, Purpose.LADDER, repeat(2), False) == 10
    assert fill(room, Purpose.LADDER, count(10), True) == 3
    assert fill(room, Purpose.LADDER, repeat(3), False) == 2


def test_an_owner_has_one_trial_at_a_time():
    room = Room(SLOTS, 4)
    room.take(Purpose.TRIAL, [1], hosted=True)
    assert [room.has_place(Purpose.TRIAL, owner, hosted=True) for owner in (1, 2)] == [False, True]


def open_match(queue, *owner_ids, purpose=Purpose.LADDER):
    return OpenMatch(Match(ladder_id=1, queue=queue, purpose=purpose), owner_ids=list(owner_ids))


def test_time_is_charged_to_whom_a_match_was_made_for_and_fades():
    usage = Usage(1.0)
    owners = [Entrant(0, owner, BotKind.HOSTED) for owner in (1, 2, 3)]
    final = open_match(Queue.NETWORK, 3, purpose=Purpose.FINAL)
    usage.begin([open_match(Queue.NETWORK, 1, 2), open_match(Queue.NETWORK, 1), final])
    usage.pass_time(10, 1)
    assert [usage.of(each, 1) for each in owners] == [20, 0, 0]
    usage.begin([])
    usage.pass_time(600, 1)
    assert usage.of(owners[0], 1) == 10


def test_a_round_whose_transaction_fails_does_not_stop_the_next(database):
    usage = Usage(1.0)
    queue_match(database, [add_bot(database, "ada")])
    with pytest.raises(ConnectionError), database.writing() as session:
        (match,) = under_way = open_matches(session)
        usage.begin(under_way)
        raise ConnectionError
    usage.pass_time(10, 1)
    assert usage.of(Entrant(0, match.owner_ids[0], BotKind.HOSTED), 1) == 10


@pytest.mark.parametrize("share", [0.03, 1.0])
def test_after_a_burst_the_house_plays_for_its_share_of_the_time(share):
    usage, played = Usage(share), []
    for _ in range(3600):
        played.append(usage.house_may_play)
        usage.begin([open_match(Queue.HOUSE)] * played[-1])
        usage.pass_time(1, 1)
    assert all(played[:180])
    assert sum(played[300:]) / 3300 == pytest.approx(share, abs=0.002)


@pytest.mark.parametrize("broken", [{"game": "removed"}, {"rules_version": 99}])
def test_a_ladder_whose_game_cannot_load_is_left_out_and_logged_once(database, caplog, broken):
    with database.writing() as session:
        ladder_named(session, "kaboom").sqlmodel_update(broken)
    ladders = PlayableLadders()
    for _ in range(2):
        with database.reading() as session:
            names = [ladder.name for ladder in ladders.read(session)]
        assert "kadi" in names and "kaboom" not in names
    assert caplog.text.count("the kaboom ladder cannot be played") == 1
