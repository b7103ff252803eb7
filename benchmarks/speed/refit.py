"""Refitting on Postgres, with 1,000 active versions and ever more that have left.

python -m benchmarks.speed.refit [--active N]
"""

import argparse
import multiprocessing
import resource
import statistics
import time
from contextlib import closing

import numpy as np
from sqlalchemy import text

from cardarena.ranking.evidence import Placing, match_evidence
from cardarena.ranking.scale import ELO_PER_LOGIT
from cardarena_services.db.database import Database
from cardarena_services.db.schema import migrate
from cardarena_services.features.ladders.ladder_file import planned_ladders
from cardarena_services.features.ladders.lookup import ladder_named
from cardarena_services.features.ladders.preparation import prepare_ladders
from cardarena_services.features.ratings.evidence import add_evidence, running_ranking
from cardarena_services.features.ratings.refit import Refitter
from cardarena_services.features.ratings.totals import lineup_text, pack_sums
from harness.played import house_version
from harness.servers import Postgres

LADDER, SEATS = "richman", 4
MATCH_TABLES, MATCHES_A_VERSION = 100, 10
FIRST_ID = 1000
REFITS = 7

_BOTS = """
INSERT INTO owner (id, name, name_key, banned, created_at)
SELECT n, 'o' || n, 'o' || n, false, now() FROM generate_series({first}, {first} + {active} - 1) n;
INSERT INTO bot (id, ladder_id, owner_id, name, name_key, created_at)
SELECT id, {ladder}, id, 'bot', 'bot', now() FROM owner WHERE id >= {first};
INSERT INTO bot_version (id, bot_id, number, kind, fingerprint, status, status_reason, max_tables,
    accepts_challenges, created_at, tables, forfeits, turns, spent_seconds, faulty_matches)
SELECT {first} + n, {first} + n % {active}, 1 + n / {active}, 'hosted', n,
    CASE WHEN n < {versions} - {active} THEN 'superseded' ELSE 'active' END,
    '', 0, true, now(), 0, 0, 0, 0, 0
FROM generate_series(0, {versions} - 1) n
"""


def lineups_of(versions: int, active: int, anchor: int, rng: np.random.Generator) -> np.ndarray:
    """Owners resubmit in turn. Each version meets the anchor, then those active when it came."""
    own = np.repeat(np.arange(versions), MATCHES_A_VERSION)
    back = 1 + np.sort(rng.integers(active - SEATS + 1, size=(len(own), SEATS - 1)), axis=1)
    back += np.arange(SEATS - 1)
    rivals = np.where(own[:, None] < back, own[:, None] - back + active, own[:, None] - back)
    lineups = FIRST_ID + np.column_stack([own, rivals])
    lineups[::MATCHES_A_VERSION, 1] = anchor
    return np.unique(np.sort(lineups, axis=1), axis=0)


def fill(url: str, versions: int, active: int) -> int:
    """The totals and ratings that such a history would leave. No refit reads anything else."""
    database = Database(url)
    migrate(database)
    with database.writing() as session:
        prepare_ladders(session, planned_ladders(None))
        ladder = ladder_named(session, LADDER).id
        ranking = running_ranking(session, ladder).id
    anchor, rng = house_version(database, "steady", LADDER), np.random.default_rng(0)
    strengths = rng.normal(0, 80, FIRST_ID + versions) / ELO_PER_LOGIT
    strengths[anchor] = 0
    lineups = lineups_of(versions, active, anchor, rng)
    gaps = strengths[lineups][:, :, None] - strengths[lineups][:, None, :]
    shares = ((1 / (1 + np.exp(-gaps))).sum(axis=2) - 0.5) / (SEATS - 1)
    luck = rng.normal(0, 0.4 / MATCH_TABLES**0.5, shares.shape)
    totals = MATCH_TABLES * (shares + luck - luck.mean(axis=1, keepdims=True))
    scatter = MATCH_TABLES * 0.16 * (np.eye(SEATS) - 1 / SEATS)
    tables = MATCH_TABLES * np.bincount(lineups.ravel())
    rows = {
        "lineup_total (id, ranking_id, lineup, tables, sums, revision)": (
            (-at, ranking, lineup_text(lineup), MATCH_TABLES, pack_sums(sums), 0)
            for at, lineup in enumerate(lineups.tolist())
            for sums in [np.vstack([[MATCH_TABLES] * SEATS, totals[at], scatter])]
        ),
        "lineup_keeper (version_id, lineup_id)": (
            (version, -at)
            for at, lineup in enumerate(lineups.tolist())
            for version in lineup
            if version != anchor
        ),
        "pair_total (ranking_id, first_id, second_id, games, first_wins, spread)": (
            (ranking, at, at, tables[at], 0, 0) for at in np.flatnonzero(tables).tolist()
        ),
        "rating (ranking_id, version_id, rating, deviation, strength, tables, provisional, gain)": (
            (
                ranking,
                at,
                1500 + ELO_PER_LOGIT * strengths[at],
                9,
                strengths[at],
                tables[at],
                False,
                0,
            )
            for at in np.flatnonzero(tables).tolist()
        ),
    }
    with database.writing() as session:
        cursor = session.connection().connection.cursor()
        cursor.execute("SET LOCAL session_replication_role = replica")
        cursor.execute(
            _BOTS.format(first=FIRST_ID, active=active, versions=versions, ladder=ladder)
        )
        for columns, values in rows.items():
            with cursor.copy(f"COPY {columns} FROM STDIN") as copy:
                for row in values:
                    copy.write_row(row)
        cursor.execute("ANALYZE")
    return ranking


def time_refits(url: str, ranking_id: int, last_id: int) -> tuple[list[float], float]:
    """The first refit of a process, then one after each of a few matches, and its peak MB."""
    database = Database(url)
    refitter, seconds = Refitter(database), []
    for match in range(REFITS + 1):
        with database.writing() as session:
            placings = [Placing(deal, [1, 2, 3, 4]) for deal in range(8)]
            lineup = range(last_id - match - SEATS, last_id - match)
            add_evidence(session, ranking_id, match_evidence(lineup, placings))
            session.exec(text("UPDATE ranking SET refit_after = now() - interval '1 minute'"))
        began = np.array([time.perf_counter(), time.process_time()])
        assert refitter.refit(ranking_id)
        seconds.append([time.perf_counter(), time.process_time()] - began)
    return seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--active", type=int, default=1000)
    active = parser.parse_args().active
    with closing(Postgres().start()) as postgres:
        for versions in (2 * active, 20 * active):
            url = postgres.new_database()
            with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
                ranking_id = pool.apply(fill, (url, versions, active))
                (cold, *warm), megabytes = pool.apply(
                    time_refits, (url, ranking_id, FIRST_ID + versions)
                )
            wall, cpu = map(statistics.median, zip(*warm, strict=True))
            print(
                f"{versions:,} versions: {wall:.2f} s after a match ({cpu:.2f} s of CPU), "
                f"{cold[0]:.2f} s after a restart ({cold[1]:.2f}), {megabytes:.0f} MB at most",
                flush=True,
            )


if __name__ == "__main__":
    main()
