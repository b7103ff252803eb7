"""Refitting 1,000 versions on Postgres, with a million tables behind them and with ten million.

python -m benchmarks.refit [--versions N]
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
from cardarena_services.features.ratings.evidence import add_evidence
from cardarena_services.features.ratings.rankings import running_ranking
from cardarena_services.features.ratings.refit import Refitter
from tests.arena.servers import Postgres
from tests.features.played import add_bot, house_version

SEATS = 4
MATCH_TABLES = 100
LADDER = "richman"
REFITS = 7


def fill(url: str, versions: int, tables: int) -> tuple[int, list[int]]:
    """The pair totals that random lineups would leave. No refit reads anything else."""
    database = Database(url)
    migrate(database)
    with database.writing() as session:
        prepare_ladders(session, planned_ladders(None))
        ranking_id = running_ranking(session, ladder_named(session, LADDER).id).id
    ids = [house_version(database, "steady", LADDER)]
    ids += [add_bot(database, f"owner{at}", ladder=LADDER) for at in range(1, versions)]
    rng = np.random.default_rng(0)
    strengths = rng.normal(0, 80, versions) / ELO_PER_LOGIT
    first, second = np.triu_indices(versions, 1)
    meetings = tables // MATCH_TABLES * SEATS * (SEATS - 1) // 2
    games = MATCH_TABLES * np.bincount(
        rng.integers(len(first), size=meetings), minlength=len(first)
    )
    wins = rng.binomial(games, 1 / (1 + np.exp(strengths[second] - strengths[first])))
    rows = [
        (ids[a], ids[b], played, won, 0.4 * played)
        for a, b, played, won in zip(first, second, games.tolist(), wins.tolist(), strict=True)
        if played
    ]
    rows += [(version, version, tables * SEATS // versions, 0, 0) for version in ids]
    columns = "ranking_id, revision, first_id, second_id, games, first_wins, spread"
    with database.writing() as session:
        cursor = session.connection().connection.cursor()
        with cursor.copy(f"COPY pair_total ({columns}) FROM STDIN") as copy:
            for row in rows:
                copy.write_row((ranking_id, 1, *row))
        session.exec(text(f"UPDATE ranking SET revision = 1 WHERE id = {ranking_id}"))
        session.exec(text("ANALYZE"))
    return ranking_id, ids


def time_refits(url: str, ranking_id: int, ids: list[int]) -> tuple[list[float], float]:
    """The first refit of a process, then one after each of a few matches, and its peak MB."""
    database = Database(url)
    refitter, seconds = Refitter(database), []
    for match in range(REFITS + 1):
        with database.writing() as session:
            placings = [Placing(deal, [1, 2, 3, 4]) for deal in range(8)]
            add_evidence(session, ranking_id, match_evidence(ids[match : match + SEATS], placings))
            session.exec(text("UPDATE ranking SET refit_after = now() - interval '1 minute'"))
        began = time.perf_counter()
        assert refitter.refit(ranking_id)
        seconds.append(time.perf_counter() - began)
    return seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--versions", type=int, default=1000)
    versions = parser.parse_args().versions
    figures = []
    with closing(Postgres().start()) as postgres:
        for tables in (1_000_000, 10_000_000):
            url = postgres.new_database()
            with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
                filled = pool.apply(fill, (url, versions, tables))
                (cold, *warm), megabytes = pool.apply(time_refits, (url, *filled))
            figures.append((cold, statistics.median(warm)))
            print(
                f"{tables:,} tables: {figures[-1][1]:.2f} s after a match, {cold:.2f} s after a "
                f"restart, {megabytes:.0f} MB at most",
                flush=True,
            )
    cold, warm = np.divide(figures[1], figures[0])
    print(
        f"Ten times the tables take {warm:.2f}× as long after a match, {cold:.2f}× after a restart"
    )


if __name__ == "__main__":
    main()
