from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest
from sqlmodel import select

from cardarena_services.features.matches import leases
from cardarena_services.features.matches.models import Match, MatchStatus, PlayedTable
from harness.played import claim, house_version, play_and_store, queue_match
from harness.support import wait_until

BOTS = ("random", "beginner", "steady")


@pytest.fixture
def match_id(database):
    return queue_match(database, [house_version(database, name) for name in BOTS])


def store(database, match):
    return play_and_store(database, match, BOTS)


def sweep(database):
    with database.writing() as session:
        return [match.id for match in leases.sweep(session)]


def test_of_many_racing_workers_one_claims_and_one_stores(database, match_id):
    with ThreadPoolExecutor(6) as pool:
        (match,) = filter(None, pool.map(lambda _: claim(database, match_id), range(6)))
        assert sum(pool.map(lambda _: store(database, match), range(6))) == 1
    with database.reading() as session:
        assert len(session.exec(select(PlayedTable)).all()) == 3


@pytest.mark.parametrize("database", ["postgres"], indirect=True)
def test_a_worker_frozen_halfway_through_a_batch_loses_its_locks(database, match_id):
    frozen = database.engine.raw_connection()
    with pytest.raises(psycopg.OperationalError), frozen.driver_connection.pipeline():
        frozen.driver_connection.execute("SELECT id FROM match FOR UPDATE").fetchall()
        with ThreadPoolExecutor(1) as pool:
            rival = pool.submit(claim, database, match_id)
            wait_until(lambda: database.end_stalled_transactions(0) or rival.done(), "the lock")
    frozen.invalidate()

    assert rival.result().attempt == 1


def test_only_the_attempt_that_holds_the_lease_stores(database, match_id):
    lapsed = claim(database, match_id, lease_seconds=0)
    assert not store(database, lapsed)
    assert sweep(database) == [match_id]
    current = claim(database, match_id)

    assert sweep(database) == []
    assert not store(database, lapsed)
    assert store(database, current)


def test_a_match_that_keeps_losing_its_worker_is_voided_with_the_reason(database, match_id):
    for _ in range(leases.MAX_ATTEMPTS):
        assert claim(database, match_id, lease_seconds=0)
        sweep(database)

    assert claim(database, match_id) is None
    with database.reading() as session:
        match = session.get(Match, match_id)
    assert (match.status, match.void_reason) == (MatchStatus.VOID, "its worker was lost")
