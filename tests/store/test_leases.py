from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlmodel import select

from cardarena.house import house_bot
from cardarena.match.driver import Fixture, play_leg
from cardarena.match.house_player import HousePlayer
from cardarena.match.plan import plan_match
from cardarena.match.spec import game_of
from cardarena_services.store import leases
from cardarena_services.store.ladders import ladder_named, running_ranking
from cardarena_services.store.models.bots import Bot, BotVersion
from cardarena_services.store.models.matches import Entrant, Match, MatchStatus, PlayedTable
from cardarena_services.store.results import record_result


@pytest.fixture
def match_id(database):
    with database.writing() as session:
        ladder = ladder_named(session, "kadi")
        match = Match(
            **ladder.model_dump(include={"game", "seats", "options", "rules_version"}),
            ladder_id=ladder.id,
            ranking_id=running_ranking(session, ladder.id).id,
            purpose="ladder",
            queue="house",
            tables=3,
            rotated=False,
        )
        session.add(match)
        versions = session.exec(select(BotVersion.id).join(Bot).where(Bot.ladder_id == ladder.id))
        for number, version in enumerate(versions.all()[:3]):
            session.add(Entrant(match_id=match.id, number=number, version_id=version))
        return match.id


def claim(database, match_id, lease_seconds=600):
    with database.writing() as session:
        return leases.claim(session, match_id, "worker", lease_seconds)


def store(database, match):
    fixture = Fixture("m", game_of(match.spec()), None, bytes(16))
    (leg,) = plan_match(fixture.game, 3, 3, fixture.secret, rotate=False)
    outcome = play_leg(fixture, leg, [HousePlayer(house_bot("kadi", "steady")) for _ in range(3)])
    with database.writing() as session:
        return record_result(session, match, outcome, [""] * 3)


def sweep(database):
    with database.writing() as session:
        return [match.id for match in leases.sweep(session)]


def test_of_many_racing_workers_one_claims_and_one_stores(database, match_id):
    with ThreadPoolExecutor(6) as pool:
        (match,) = filter(None, pool.map(lambda _: claim(database, match_id), range(6)))
        assert sum(pool.map(lambda _: store(database, match), range(6))) == 1
    with database.reading() as session:
        assert len(session.exec(select(PlayedTable)).all()) == 3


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
