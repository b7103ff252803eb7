"""Who is given a match, and against whom."""

from collections import Counter
from dataclasses import replace
from itertools import count
from random import Random

import pytest

from cardarena_services.features.bots.models import BotKind
from cardarena_services.features.ladders.models import Ladder
from cardarena_services.features.matches.models import Queue
from cardarena_services.matchmaking.entrant import Entrant
from cardarena_services.matchmaking.lineups import match_size
from cardarena_services.matchmaking.planner import plan
from cardarena_services.matchmaking.pool import Pool
from cardarena_services.matchmaking.room import Room

HOUSE, HOSTED, CONNECTED = BotKind.HOUSE, BotKind.HOSTED, BotKind.CONNECTED
SETTLED = {"deviation": 3.0, "gain": 0.01}
NEW = {"rated_tables": 0, "table_seconds": None, "deviation": 400.0, "gain": 0.0}
_ids = count(1)


def bot(kind=CONNECTED, owner=None, **changes):
    number = next(_ids)
    usual = {"table_seconds": 0.005, "deviation": 20.0, "rated_tables": 300, "gain": 1.0}
    usual["played_tables"] = 5000
    owner = 0 if kind == HOUSE else owner or number
    return Entrant(number, owner, kind, **(usual | changes))


def pairings(bots, seats=3, seed=0, network=50, house=0, hosted=50, paused=False, played=()):
    """The bots are copied, as planning uses them up."""
    anchor = bot(HOUSE, anchor=True, **SETTLED)
    pool = Pool(Ladder(seats=seats, paused=paused), 1, [anchor, *map(replace, bots)])
    pool.tables_played = lambda lineups: {each: played(each) for each in lineups if played}
    return list(
        plan([pool], Room({Queue.HOUSE: house, Queue.NETWORK: network}, hosted), 5.0, Random(seed))
    )


def ids(lineup):
    return [each.version_id for each in lineup]


@pytest.mark.parametrize("seats", [1, 2, 4])
def test_one_owner_never_holds_two_seats_and_a_bot_plays_one_match_at_a_time(seats):
    bots = [bot(owner=1000 + at % 3) for at in range(12)]
    for seed in range(10):
        lineups = [each.lineup for each in pairings(bots, seats, seed)]
        for lineup in lineups:
            owners = [each.owner_id for each in lineup if not each.house]
            assert len(owners) == len(set(owners))
            assert len(lineup) == seats or seats == 1
        seated = [each.version_id for lineup in lineups for each in lineup if not each.house]
        assert sorted(seated) == ids(bots)


def test_a_new_version_goes_first_in_a_small_match_against_the_house():
    newcomer = bot(**NEW)
    (first,) = pairings([bot(gain=1e6), newcomer, bot()], network=1)
    assert first.lineup[0].version_id == newcomer.version_id
    assert all(each.house for each in first.lineup[1:])
    assert first.tables == 12


@pytest.mark.parametrize(("played", "tables"), [(12, 96), (1000, 249), (5000, 480)])
@pytest.mark.parametrize("kind", [HOSTED, CONNECTED])
def test_a_young_version_has_small_matches_so_that_it_soon_meets_every_lineup(kind, played, tables):
    (match,) = pairings([bot(kind, played_tables=played)])
    assert match.tables == tables


def test_a_slow_connection_gets_many_tables_at_once_but_a_thinking_house_bot_does_not():
    quick, thinker = bot(HOUSE), bot(HOUSE, table_seconds=0.5)
    assert match_size([bot(table_seconds=0.5), quick], 2, 5.0) == 48
    assert match_size([bot(), thinker], 2, 5.0) == 20


@pytest.mark.parametrize(
    ("author", "searches", "first"), [({}, False, 0), ({}, True, 1), (SETTLED, False, 1)]
)
def test_quick_house_bots_meet_first_on_a_ladder_where_an_author_waits(author, searches, first):
    def pool(used_seconds, *others):
        anchor = bot(HOUSE, anchor=True, **SETTLED)
        due = bot(HOUSE, used_seconds=used_seconds, searches=searches)
        return Pool(Ladder(seats=2, paused=False), 1, [anchor, due, *others])

    pools = [pool(10.0, bot(**author)), pool(2.0)]
    (match,) = plan(pools, Room({Queue.HOUSE: 1, Queue.NETWORK: 0}, 0), 5.0, Random(0))
    assert match.pool is pools[first]


def test_a_bot_meets_the_rivals_that_it_has_met_least():
    focus, stranger, *known = [bot(gain=2), *(bot() for _ in range(3))]

    def played(lineup):
        return 10 if stranger.version_id in lineup else 500

    met = Counter(
        pairings([focus, stranger, *known], 2, seed, network=1, played=played)[0]
        .lineup[1]
        .version_id
        for seed in range(50)
    )
    assert met[stranger.version_id] >= 45


def test_an_owner_with_many_bots_is_met_no_more_often_than_one_with_one():
    focus, single, many = bot(gain=2), bot(), [bot(owner=1000) for _ in range(20)]
    met = Counter(
        pairings([focus, single, *many], 2, seed, network=1)[0].lineup[1].owner_id
        for seed in range(150)
    )
    assert 35 < met[1000] < 65 and 35 < met[single.owner_id] < 65


def test_a_slow_bot_delays_no_quick_one_yet_slow_leaders_meet():
    slow = [bot(table_seconds=30.0) for _ in range(2)]
    quick = [bot() for _ in range(3)]
    lineups = [
        set(ids(each.lineup)) for seed in range(10) for each in pairings(slow + quick, 2, seed)
    ]
    assert not any(lineup & set(ids(slow)) and lineup & set(ids(quick)) for lineup in lineups)
    assert set(ids(slow)) in lineups


def test_waiting_earns_a_costly_bot_its_turn():
    starved = bot(table_seconds=5.0, idle_seconds=3600)
    (first,) = pairings([bot(), starved], network=1)
    assert first.lineup[0].version_id == starved.version_id


def test_when_all_is_settled_there_is_only_a_trickle():
    bots = [bot(**SETTLED, idle_seconds=120) for _ in range(5)]
    assert pairings(bots, house=1) == []
    bots[0].idle_seconds = 3600
    (trickle,) = pairings(bots, house=1)
    assert trickle.tables == 12


@pytest.mark.parametrize("asking", [{"just_connected": True}, {"tables_left": 7}])
def test_a_settled_bot_that_comes_to_play_is_given_a_match(asking):
    (match,) = pairings([bot(**SETTLED, **asking)])
    assert match.tables == asking.get("tables_left", match.tables)


def test_each_rotation_lasts_about_five_seconds_and_matches_keep_within_the_room():
    bots = [bot(HOSTED, table_seconds=0.04) for _ in range(9)]
    planned = pairings(bots, hosted=2)
    assert len(planned) == 2
    for each in planned:
        assert 4.5 < each.tables / 3 * sum(one.cost for one in each.lineup) <= 5
    assert pairings(bots, paused=True) == []


def test_a_known_bot_waits_a_while_for_the_rival_that_it_is_due_to_meet():
    rival, leader = bot(deviation=9.0, open_matches=1), bot(deviation=9.0)

    def played(lineup):
        return 10 if rival.version_id in lineup else 500

    assert pairings([leader, rival], seats=2, played=played) == []
    for impatient in ({"idle_seconds": 11}, {"deviation": 40.0}):
        (match,) = pairings([replace(leader, **impatient), rival], seats=2, played=played)
        assert match.lineup[1].anchor


def test_the_owner_who_has_had_least_time_goes_first_however_urgent_the_other():
    hog, modest = bot(gain=1e6, used_seconds=90.0), bot(used_seconds=5.0)
    (first,) = pairings([hog, modest], network=1)
    assert first.lineup[0].version_id == modest.version_id


def test_an_owners_many_new_bots_take_turns_with_anothers_one():
    many = [bot(HOSTED, owner=1000, **NEW) for _ in range(5)]
    planned = pairings([*many, bot(HOSTED, owner=2000, table_seconds=9.0)], hosted=8)
    assert [each.lineup[0].owner_id for each in planned] == [1000, 2000, 1000]


def test_one_owner_holds_at_most_half_the_slots_even_as_others_rival():
    many = [bot(HOSTED, owner=1000, gain=1e6) for _ in range(5)]
    others = [bot(HOSTED, table_seconds=0.2) for _ in range(8)]
    for seed in range(10):
        planned = pairings(many + others, seats=2, seed=seed, hosted=4)
        assert len(planned) == 4
        assert sum(any(one.owner_id == 1000 for one in each.lineup) for each in planned) <= 2
