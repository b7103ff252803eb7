"""Breaks a busy arena again and again, then audits all that it stored.

FAULTS=200 FAULT_SEED=2 pytest -s tests/operations/test_faults.py
"""

import os
import statistics
import time
from collections import Counter
from random import Random

import pytest
from sqlmodel import col, func, select

from cardarena_services.db.database import now
from cardarena_services.features.bots.models import BotVersion
from cardarena_services.features.ladders.lookup import ladder_named
from cardarena_services.features.matches.models import (
    OPEN,
    Entrant,
    Match,
    MatchStatus,
    PlayedTable,
)
from cardarena_services.features.ratings.evidence import count_afresh
from cardarena_services.features.ratings.models import Ranking, Rating
from cardarena_services.features.ratings.refit import forget_ratings
from harness.ladders import LADDER, QUICK_HOUSE
from harness.servers import Postgres
from harness.stack import Stack
from harness.support import wait_until
from tests.arena.history import check_stored_whole
from tests.operations.faults import FAULTS, Play, drawn_faults

COUNT = int(os.environ.get("FAULTS", len(FAULTS)))
SEED = int(os.environ.get("FAULT_SEED", "1"))
LEASE_SECONDS = float(os.environ.get("FAULT_LEASE_SECONDS", "4"))

pytestmark = [pytest.mark.long, pytest.mark.timeout(180 + 40 * COUNT)]


@pytest.fixture(scope="module")
def arena(tmp_path_factory):
    postgres = Postgres()  # Its own, as it will be crashed.
    settings = {"lease_seconds": LEASE_SECONDS, "match_seconds": 0.1, "house_seconds": 0.5}
    folder = tmp_path_factory.mktemp("faults")
    try:
        with Stack(postgres.start(), folder, ladders=QUICK_HOUSE, settings=settings) as stack:
            yield stack
    finally:
        postgres.close()


@pytest.fixture(scope="module", autouse=True)
def recoveries(arena):
    """Runs the faults and lets play end. Gives each fault with the seconds until play resumed."""
    rng, taken = Random(SEED), []
    with Play(arena) as play:
        play.begin()
        began = now()
        wait_until(lambda: play.has_resumed(began), "play to begin")
        for number, name in enumerate(drawn_faults(COUNT, rng), 1):
            time.sleep(rng.uniform(0, 0.5))
            taken.append((name, suffer(play, name)))
            print(f"{number} {name}: {taken[-1][1]:.1f} s, load {os.getloadavg()[0]:.1f}")
        for bot in play.connected:
            assert bot.process.poll() is None, bot.output
        assert arena.operator("admin", "pause", LADDER).returncode == 0
        wait_until(lambda: not arena.all(Match, col(Match.status).in_(OPEN)), "the last matches")
    unfitted = Ranking.fitted_revision != Ranking.revision
    wait_until(lambda: not arena.all(Ranking, unfitted), "the last fit")
    return taken


def suffer(play, name):
    struck_at = now()
    FAULTS[name](play)
    over_at = now()
    wait_until(lambda: play.has_resumed(over_at), f"play to resume after {name!r}", pause=0.2)
    wait_until(lambda: play.arena.http.get("/healthz").is_success, "every part to answer")
    return (now() - struck_at).total_seconds()


def test_play_resumed_within_30_seconds_of_each_fault(recoveries):
    seconds = [taken for _, taken in recoveries]
    print(f"resumed in a median of {statistics.median(seconds):.1f} s, at worst {max(seconds):.1f}")
    assert [each for each in recoveries if each[1] > 30] == []


def test_every_match_is_stored_once_or_void_with_a_reason(arena):
    matches = arena.all(Match)
    with arena.database.reading() as session:
        counts = select(PlayedTable.match_id, func.count()).group_by(PlayedTable.match_id)
        stored = dict(session.exec(counts).all())
    finished = {match.id: match.tables for match in matches if match.status == MatchStatus.FINISHED}
    others = [match for match in matches if match.id not in finished]
    retried = sum(match.attempt > 1 for match in matches)
    print(f"{len(finished)} matches, {sum(stored.values())} tables, {retried} played again")
    print("void:", dict(Counter(match.void_reason for match in others)))

    assert stored == finished
    assert all(match.status == MatchStatus.VOID and match.void_reason for match in others)
    assert retried or len(FAULTS) > COUNT, "no fault struck a match"
    credited = Counter()
    for entrant in arena.all(Entrant):
        credited[entrant.version_id] += finished.get(entrant.match_id, 0)
    assert Counter({version.id: version.tables for version in arena.all(BotVersion)}) == credited


def test_no_bot_is_blamed(arena):
    assert arena.all(Entrant, Entrant.forfeits > 0) == []
    assert arena.all(BotVersion, BotVersion.status != "active") == []


def test_every_table_replays_and_a_refit_from_scratch_gives_the_published_ratings(arena):
    finished = arena.all(Match, Match.status == MatchStatus.FINISHED)
    for match in finished:
        check_stored_whole(arena, match)
    (ranking_id,) = {match.ranking_id for match in finished} - {None}
    published = arena.all(Rating)
    with arena.database.writing() as session:
        ranking = session.get_one(Ranking, ranking_id)
        count_afresh(session, ladder_named(session, LADDER), ranking)
        forget_ratings(session, ranking)
    afresh = {row.version_id: row for row in wait_until(lambda: arena.all(Rating), "a refit")}

    assert afresh.keys() == {row.version_id for row in published}
    for row in published:
        for figure in ("tables", "rating", "deviation"):
            again = getattr(afresh[row.version_id], figure)
            assert getattr(row, figure) == pytest.approx(again, abs=1e-4)
