"""What an author waits for, and what a table costs to keep.

python -m benchmarks.speed.laptop
"""

import argparse
import statistics
import subprocess
import sys
import time
from contextlib import closing
from functools import partial

from sqlalchemy import text

import cardarena
from benchmarks import comparing
from cardarena.ranking.final import SOLO_ENTRANTS
from cardarena_services.db.database import Database
from cardarena_services.db.schema import migrate
from cardarena_services.features import all_tables
from cardarena_services.features.ladders.ladder_file import planned_ladders
from cardarena_services.features.ladders.lookup import ladder_named
from cardarena_services.features.ladders.preparation import prepare_ladders
from harness.played import claim, house_version, play_and_store, queue_match
from harness.servers import Postgres
from harness.support import CARDARENA

TABLES_A_GAME = 480


def seconds_for(*command: str) -> float:
    began = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - began


def bytes_a_table(postgres: Postgres, game: str) -> float:
    """How much the whole database grows, indexes and all, in matches of 120 tables."""
    database = Database(postgres.new_database())
    migrate(database)
    with database.writing() as session:
        prepare_ladders(session, planned_ladders(None))
        seats = ladder_named(session, game).seats
    entrants = seats if seats > 1 else SOLO_ENTRANTS
    names = ["steady", "beginner", "random", *["steady"] * entrants][:entrants]
    ids = [house_version(database, name, game) for name in names]
    size = " + ".join(f"pg_total_relation_size('\"{name}\"')" for name in all_tables().tables)
    sizes = []
    for seed in range(TABLES_A_GAME // 120 + 1):
        play_and_store(
            database, claim(database, queue_match(database, ids, 120, game)), names, seed
        )
        with database.reading() as session:
            sizes.append(session.exec(text(f"SELECT {size}")).scalar())
    database.engine.dispose()
    return (sizes[-1] - sizes[0]) / TABLES_A_GAME


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    comparing.require_compiled()
    starts = {
        "help": partial(seconds_for, CARDARENA, "--help"),
        "python": partial(seconds_for, sys.executable, "-c", "import typer"),
    }
    took = comparing.interleaved(starts, 15)
    print(
        f"--help: {statistics.median(took['help']):.2f} s, "
        f"{comparing.ratio(took['help'], took['python'])} importing typer alone"
    )
    with closing(Postgres().start()) as postgres:
        sizes = {game: round(bytes_a_table(postgres, game)) for game in cardarena.game_names()}
    print(f"Bytes a table: {sizes}, mean {statistics.mean(sizes.values()):.0f}")


if __name__ == "__main__":
    main()
