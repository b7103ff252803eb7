"""Turns a second on Kadi, ranked and stored on Postgres, with every service in its own process.

    python -m benchmarks.speed.full_stack [--rounds N] [--release COMMAND] [--kinds KIND...]

COMMAND is another install's `cardarena`, which gets an arena of its own and the same matches.
So that it can, the database is used here only as both have it.
"""

import argparse
import tempfile
import time
from collections.abc import Sequence
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path

from sqlalchemy import MetaData, Table, text

from benchmarks import comparing
from cardarena.compiled import rules_build
from cardarena_services.features.matches.models import Entrant, Match
from cardarena_services.runtime.peers import wake_matchmaking
from cardarena_services.runtime.settings import Settings
from harness.servers import Postgres
from harness.stack import Stack, only_ladders
from harness.support import CARDARENA, wait_until

RANDOM_BOT = "import random\n\n\ndef act(turn):\n    return random.choice(turn.legal)\n"
KINDS = ("house", "hosted", "connected")
AUTHORS = "abcdef"
WORK = {
    "house": [(480, ["rss"] * 8)],
    "authors": [(240, ["abc", "def"]), (480, ["ads", "bes", "cfs"])],
}
"""Stages, each with its tables and the lineups that play at once. s is `steady`, and r `random`.

Three bots that play at random take five times as many turns over a table."""


def set_up(
    stack: ExitStack, postgres: Postgres, kinds: Sequence[str], command: str = CARDARENA, **settings
) -> Stack:
    """A paused ladder for each kind, so that only the matches of WORK are played."""
    ladder = '[ladders.{}]\ngame = "kadi"\nhouse_bots = ["steady", "random"]\n'
    ladders = only_ladders() + "".join(map(ladder.format, kinds))
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
    arena = stack.enter_context(
        Stack(postgres, folder, ladders=ladders, settings=settings, command=command)
    )
    arena.start("house-worker#2")
    for kind in kinds:
        assert arena.operator("admin", "pause", kind).returncode == 0
    return arena


def enter_authors(arena: Stack, kinds: Sequence[str]) -> None:
    for name in AUTHORS:
        author = arena.user(f"author-{name}")
        bot = author.write("bot.py", RANDOM_BOT), "--name", name
        if "hosted" in kinds:
            author.ok("submit", "hosted", *bot)
        if "connected" in kinds:
            author.start("connect", "connected", *bot).wait_for("Connected")


def queue(arena: Stack, kind: str, tables: int, lineup: str) -> int:
    names = [{"s": "house:steady", "r": "house:random"}.get(each, each) for each in lineup]
    with arena.database.engine.begin() as connection:

        def insert(row: Match | Entrant) -> int:
            table = Table(row.__tablename__, MetaData(), autoload_with=connection)
            values = row.model_dump(
                include=set(table.columns.keys()), exclude_none=True, warnings=False
            )
            return connection.execute(table.insert().values(values)).inserted_primary_key[0]

        def one(query: str, **values: object) -> dict[str, object]:
            return dict(connection.execute(text(query), values).mappings().one())

        ladder = one(
            "SELECT l.id AS ladder_id, r.id AS ranking_id, game, seats, options, rules_version "
            "FROM ladder l JOIN ranking r ON r.ladder_id = l.id WHERE name = :kind",
            kind=kind,
        )
        how = {"queue": "house" if kind == "house" else "network", "rotated": kind != "connected"}
        match = insert(Match(**ladder, **how, purpose="ladder", tables=tables))
        for number, name in enumerate(names):
            version = one(
                "SELECT v.id AS version_id FROM bot_version v JOIN bot b ON b.id = v.bot_id "
                "WHERE name = :name AND ladder_id = :ladder",
                name=name,
                ladder=ladder["ladder_id"],
            )
            insert(Entrant(match_id=match, number=number, **version))
    return match


def stack_rate(arena: Stack, kind: str) -> float:
    """From waking Matchmaking to storing the last match. A match that is cut short is an error."""
    address = arena.environment("web")["CARDARENA_MATCHMAKING_ADDRESS"]
    stored = text(
        "SELECT tables, sum(turns), sum(forfeits) FROM match JOIN entrant ON match_id = id "
        "WHERE id = ANY(:ids) AND status = 'finished' GROUP BY id"
    )
    turns = seconds = 0

    def finished(ids: list[int]) -> Sequence[tuple[int, int, int]]:
        with arena.database.engine.connect() as connection:
            rows = connection.execute(stored, {"ids": ids}).all()
        return rows * (len(rows) == len(ids))

    for tables, lineups in WORK["house" if kind == "house" else "authors"]:
        ids = [queue(arena, kind, tables, lineup) for lineup in lineups]
        began = time.monotonic()
        wake_matchmaking(Settings(matchmaking_address=address, secret=arena.secret))
        for played, its_turns, forfeits in wait_until(partial(finished, ids), "the matches", 600):
            assert (played, forfeits) == (tables, 0)
            turns += int(its_turns)
        seconds += time.monotonic() - began
    return turns / seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--release", metavar="COMMAND")
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=KINDS)
    arguments = parser.parse_args()
    kinds, commands = arguments.kinds, filter(None, [CARDARENA, arguments.release])
    with closing(Postgres().start()) as postgres, ExitStack() as stack:
        arenas = [
            set_up(stack, postgres, kinds, command, match_budget_seconds=600)
            for command in commands
        ]
        for arena in arenas:
            enter_authors(arena, kinds)
        measures = {(kind, at): partial(stack_rate, at, kind) for kind in kinds for at in arenas}
        samples = comparing.interleaved(measures, arguments.rounds)
    comparing.print_row("Bots", f"Ours, {rules_build()}", "The other install", "Ratio")
    for kind in kinds:
        ours, *others = (samples[kind, arena] for arena in arenas)
        beside = [(comparing.rate(each), comparing.ratio(ours, each)) for each in others]
        comparing.print_row(kind, comparing.rate(ours), *(beside[0] if beside else ()))


if __name__ == "__main__":
    main()
