"""How the dashboard's pages slow as an arena's history grows tenfold.

    python -m benchmarks.pages [--requests 40]

It fills two Postgres databases by bulk SQL, serves both, and asks each for a page in turn.
All the versions share one ladder. Half are listed, and house:steady plays in every match.
"""

import argparse
import statistics
import time
from contextlib import ExitStack

from sqlalchemy import text

from cardarena_services.db.database import Database
from cardarena_services.db.schema import migrate
from cardarena_services.features.ladders.ladder_file import planned_ladders
from cardarena_services.features.ladders.preparation import prepare_ladders
from harness.dashboard import serving
from harness.servers import Postgres

SIZES = ((100, 100_000), (1_000, 1_000_000))
TABLES_A_MATCH = 100

# Made-up rows take ids from 1000 up, clear of the house's.
FILL = """
INSERT INTO owner (id, name, name_key, banned, created_at)
SELECT 1000 + n, 'owner' || n, 'owner' || n, false, now() FROM generate_series(0, {bots} - 1) n;

INSERT INTO bot (id, ladder_id, owner_id, name, name_key, created_at)
SELECT 1000 + n, 1, 1000 + n, 'bot', 'bot', now() FROM generate_series(0, {bots} - 1) n;

INSERT INTO bot_version (id, bot_id, number, kind, fingerprint, status, status_reason, max_tables,
    accepts_challenges, created_at, tables, forfeits, turns, spent_seconds, faulty_matches)
SELECT 1000 + n, 1000 + n / 2, 1 + mod(n, 2), 'hosted', n::text,
    (ARRAY['superseded', 'active'])[1 + mod(n, 2)], '', 0, true, now(), 2000, 3, 40000, 9, 0
FROM generate_series(0, {versions} - 1) n;

INSERT INTO rating (ranking_id, version_id, rating, deviation, tables, provisional, best_rank,
    worst_rank, beats_next, gain)
SELECT 1, id, 1200 + 600 * random(), 8, 2000, false, 1, 9, random(), 0
FROM bot_version WHERE id >= 1000 OR id = {steady};

INSERT INTO rating_point (version_id, at, rating, deviation, tables)
SELECT version_id, now() - (40 - n) * interval '1 hour', rating, 200.0 / n, 50 * n
FROM generate_series(1, 40) n, rating;

INSERT INTO match (id, game, seats, options, rules_version, ladder_id, ranking_id, purpose, queue,
    tables, rotated, status, attempt, due_at, worker, void_reason, created_at, finished_at)
SELECT n, 'kadi', 3, '{{}}', 1, 1, 1, 'ladder', 'network', {each}, false, 'finished', 1, now(),
    '', '', now(), now() FROM generate_series(1, {matches}) n;

INSERT INTO entrant (match_id, number, version_id, place_total, wins, forfeits, turns,
    spent_seconds, fault_kind, fault_reason, fault_table, worst_table, worst_margin)
SELECT id, n,
    (ARRAY[{steady}, 1000 + mod(id, {versions}), 1000 + floor(random() * {versions})])[n + 1],
    200, 33, (n > 0 AND random() < 0.05)::int, 2000, 0.5, 'timeout', 'the clock ran out', 0, 1,
    1 + 20 * random()
FROM match, generate_series(0, 2) n;

INSERT INTO played_table (match_id, number, deal, seating, places, scores, secret, actions)
SELECT id, n, n, '\\x000102', '\\x010203', '[0, 2, 5]', decode(md5(n::text), 'hex'),
    decode(repeat(md5(n::text), 6), 'hex')
FROM match, generate_series(0, {each} - 1) n;

INSERT INTO pair_total (ranking_id, first_id, second_id, games, first_wins, spread)
SELECT 1, a.version_id, b.version_id, {each} * count(*), {each} * count(*) * random(), 1
FROM entrant a JOIN entrant b ON a.match_id = b.match_id AND a.version_id <= b.version_id
GROUP BY a.version_id, b.version_id;

ANALYZE
"""
STEADY = """SELECT bot_version.id FROM bot_version JOIN bot ON bot.id = bot_id
WHERE ladder_id = 1 AND name = 'house:steady'"""

PAGES = {
    "ladder": "/ladders/kadi",
    "bot": "/ladders/kadi/bots/owner7/bot",
    "bot in every match": "/ladders/kadi/bots/house/house:steady",
    "match": "/matches/500",
}


def filled(postgres: Postgres, versions: int, tables: int) -> Database:
    database = Database(postgres.new_database())
    migrate(database)
    with database.writing() as session:
        prepare_ladders(session, planned_ladders(None))
        connection = session.connection()
        # The rows fit by construction, and checking a million references takes long.
        connection.exec_driver_sql("SET LOCAL session_replication_role = replica")
        sizes = {"bots": versions // 2, "versions": versions, "matches": tables // TABLES_A_MATCH}
        steady = connection.scalar(text(STEADY))
        connection.exec_driver_sql(FILL.format(**sizes, each=TABLES_A_MATCH, steady=steady))
    return database


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--requests", type=int, default=40)
    requests = parser.parse_args().requests
    with ExitStack() as held:
        postgres = Postgres()
        held.callback(postgres.close)
        postgres.start()
        sites = [held.enter_context(serving(filled(postgres, *size))) for size in SIZES]
        print(f"{'median ms':20}", *(f"{tables:>10,}" for _, tables in SIZES), "  ratio")
        for name, path in PAGES.items():
            times: list[list[float]] = [[] for _ in sites]
            for _ in range(requests):
                for site, taken in zip(sites, times, strict=True):
                    began = time.perf_counter()
                    site.get(path).raise_for_status()
                    taken.append(1000 * (time.perf_counter() - began))
            small, large = map(statistics.median, times)
            print(f"{name:20} {small:10.1f} {large:10.1f} {large / small:7.2f}")


if __name__ == "__main__":
    main()
