"""How long a final of hosted entries takes to know its top three, on a real arena.

python -m benchmarks.speed.large_final [--entries N] [--game NAME] [--seats N]
    [--budget TABLES] [--level] [--first-round]

The top three are `house:steady` with more and more random lapses, and the rest play at random.
With --level all do, so that the final plays its whole budget. The ladder plays on beside it.
It reads /proc, so it needs Linux.
"""

import argparse
import os
import tempfile
import time
from contextlib import ExitStack, closing
from pathlib import Path

from sqlmodel import col, select

from cardarena.compiled import rules_build
from cardarena.ranking.final import in_doubt
from cardarena_services.db.database import now
from cardarena_services.features.accounts.owners import sign_up
from cardarena_services.features.bots.archives import read_upload
from cardarena_services.features.bots.submissions import accept_upload
from cardarena_services.features.bots.versions import activate
from cardarena_services.features.ladders.lookup import ladder_named
from cardarena_services.features.matches.models import Match
from cardarena_services.features.ratings.models import Ranking, Rating
from cardarena_services.features.seasons.models import Season, SeasonStatus
from cardarena_services.runtime.settings import Settings
from harness.played import open_season
from harness.servers import Postgres
from harness.stack import Stack, only_ladders
from harness.support import wait_until

LEADERS_LAPSES = (0.0, 0.45, 0.7)
BOT = """from cardarena.house import house_bot

steady = house_bot("{game}", "steady").act


def act(turn):
    return turn.rng.choice(turn.legal) if turn.rng.random() < {lapses} else steady(turn)
"""


def begin_final(arena: Stack, game: str, entries: int, budget: int, *, level: bool) -> list[int]:
    """Gives the versions, truly best first. They skip their trials, which are no part of it."""
    versions, settings, leaders = [], Settings(), () if level else LEADERS_LAPSES
    with arena.database.writing() as session:
        for at, lapses in enumerate([*leaders, *[1.0] * (entries - len(leaders))]):
            code = read_upload(BOT.format(game=game, lapses=lapses).encode(), settings, "bot.py")
            owner, _ = sign_up(session, f"owner{at}")
            version = accept_upload(session, settings, owner, "cup", "bot", code).version
            activate(session, version)
            versions.append(version.id)
        ladder = ladder_named(session, "cup")
        terms = {"table_budget": budget, "closes_at": now(), "allows_house_code": True}
        open_season(session, ladder, "large", **terms)
    return versions


def cpu_seconds() -> float:
    """That the whole machine has spent."""
    user, nice, system = map(int, Path("/proc/stat").read_text().split()[1:4])
    ticks = user + nice + system
    return ticks / os.sysconf("SC_CLK_TCK")


def watch(arena: Stack, versions: list[int], *, first_round: bool) -> None:
    began, cpu_before, seen = time.monotonic(), cpu_seconds(), 0

    def next_round() -> list[Rating]:
        own = col(Rating.ranking_id).in_(select(Ranking.id).where(Ranking.final))
        ratings = sorted(arena.all(Rating, own), key=lambda each: -each.rating)
        return ratings if sum(each.tables for each in ratings) > seen else []

    while True:
        standings = wait_until(next_round, "a round", 3600, pause=1)
        seen, top = sum(each.tables for each in standings), standings[:3]
        doubted = {each.version_id for each in in_doubt(standings)}
        print(
            f"{time.monotonic() - began:.0f} s, {cpu_seconds() - cpu_before:.0f} s of CPU, "
            f"load {os.getloadavg()[0]:.1f}: {top[0].tables} tables each; the top three are truly "
            f"{[versions.index(each.version_id) + 1 for each in top]}, rated "
            f"{[round(each.rating) for each in standings[:4]]} with the fourth, and above the next "
            f"by {[round(each.beats_next or 0, 4) for each in top]}",
            flush=True,
        )
        if first_round or doubted.isdisjoint(each.version_id for each in top):
            return


def await_close(arena: Stack) -> None:
    began, closed = time.monotonic(), Season.status == SeasonStatus.CLOSED
    (season,) = wait_until(lambda: arena.all(Season, closed), "the final", 3600, pause=0.2)
    matches = arena.all(Match, Match.ranking_id == season.ranking_id)
    tables = sum(match.tables for match in matches)
    print(f"{time.monotonic() - began:.1f} s for {tables} tables in {len(matches)} matches")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entries", type=int, default=100)
    parser.add_argument("--game", default="kaboom")
    parser.add_argument("--seats", type=int, default=2)
    parser.add_argument("--budget", type=int, default=100_000)
    parser.add_argument("--level", action="store_true")
    parser.add_argument("--first-round", action="store_true", help="Stop after it.")
    arguments = parser.parse_args()
    ladders = f'{only_ladders()}[ladders.cup]\ngame = "{arguments.game}"\nseats = {arguments.seats}'
    print(f"The rules are {rules_build()}.")
    with ExitStack() as stack:
        postgres = stack.enter_context(closing(Postgres().start()))
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        arena = stack.enter_context(
            Stack(postgres, folder, ladders=ladders, without=["house-worker"])
        )
        terms = arguments.game, arguments.entries, arguments.budget
        versions = begin_final(arena, *terms, level=arguments.level)
        if arguments.level:
            await_close(arena)
        else:
            watch(arena, versions, first_round=arguments.first_round)


if __name__ == "__main__":
    main()
