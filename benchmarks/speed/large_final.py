"""How long a final of hosted entries takes to know its top three, on a real arena.

python -m benchmarks.speed.large_final [--entries N] [--game NAME] [--seats N]

The top three are `house:steady` with more and more random lapses, and the rest play at random.
It reads /proc, so it needs Linux.
"""

import argparse
import os
import tempfile
import time
from contextlib import ExitStack, closing
from pathlib import Path

from cardarena.compiled import rules_build
from cardarena.ranking.final import in_doubt
from cardarena_services.features.accounts.owners import sign_up
from cardarena_services.features.bots.archives import read_upload
from cardarena_services.features.bots.submissions import accept_upload
from cardarena_services.features.bots.versions import activate
from cardarena_services.features.ladders.lookup import ladder_named
from cardarena_services.features.ratings.models import Rating
from cardarena_services.features.seasons.lifecycle import freeze_entries, open_season
from cardarena_services.runtime.settings import Settings
from harness.servers import Postgres
from harness.stack import Stack, only_ladders
from harness.support import wait_until

BUDGET = 100_000
LEADERS_LAPSES = (0.0, 0.45, 0.7)
BOT = """from cardarena.house import house_bot

steady = house_bot("{game}", "steady").act


def act(turn):
    return turn.rng.choice(turn.legal) if turn.rng.random() < {lapses} else steady(turn)
"""


def begin_final(arena: Stack, game: str, entries: int) -> list[int]:
    """Gives the versions, truly best first. They skip their trials, which are no part of it."""
    versions, settings = [], Settings()
    with arena.database.writing() as session:
        for at, lapses in enumerate([*LEADERS_LAPSES, *[1.0] * (entries - 3)]):
            code = read_upload(BOT.format(game=game, lapses=lapses).encode(), settings, "bot.py")
            owner, _ = sign_up(session, f"owner{at}")
            version = accept_upload(session, settings, owner, "cup", "bot", code).version
            activate(session, version)
            versions.append(version.id)
        ladder = ladder_named(session, "cup")
        open_season(session, ladder, "large", table_budget=BUDGET)
        freeze_entries(session, ladder)
    return versions


def cpu_seconds(arena: Stack) -> float:
    """Of the services, and the bots' processes that have ended."""
    stats = (Path(f"/proc/{each.pid}/stat").read_text() for each in arena.processes.values())
    ticks = sum(int(field) for stat in stats for field in stat.rpartition(")")[2].split()[11:15])
    return ticks / os.sysconf("SC_CLK_TCK")


def watch(arena: Stack, versions: list[int]) -> None:
    began, cpu_before, seen = time.monotonic(), cpu_seconds(arena), 0

    def next_round() -> list[Rating]:
        ratings = sorted(arena.all(Rating), key=lambda each: -each.rating)
        return ratings if sum(each.tables for each in ratings) > seen else []

    while True:
        standings = wait_until(next_round, "a round", 3600, pause=1)
        seen, top = sum(each.tables for each in standings), standings[:3]
        doubted = {each.version_id for each in in_doubt(standings)}
        print(
            f"{time.monotonic() - began:.0f} s, {cpu_seconds(arena) - cpu_before:.0f} s of CPU, "
            f"load {os.getloadavg()[0]:.1f}: {top[0].tables} tables each; the top three are truly "
            f"{[versions.index(each.version_id) + 1 for each in top]}, rated "
            f"{[round(each.rating) for each in standings[:4]]} with the fourth, and above the next "
            f"by {[round(each.beats_next or 0, 4) for each in top]}",
            flush=True,
        )
        if doubted.isdisjoint(each.version_id for each in top):
            return


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entries", type=int, default=100)
    parser.add_argument("--game", default="kaboom")
    parser.add_argument("--seats", type=int, default=2)
    arguments = parser.parse_args()
    ladders = f'{only_ladders()}[ladders.cup]\ngame = "{arguments.game}"\nseats = {arguments.seats}'
    print(f"The rules are {rules_build()}.")
    with ExitStack() as stack:
        postgres = stack.enter_context(closing(Postgres().start()))
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        arena = stack.enter_context(
            Stack(postgres, folder, ladders=ladders, without=["house-worker"])
        )
        watch(arena, begin_final(arena, arguments.game, arguments.entries))


if __name__ == "__main__":
    main()
