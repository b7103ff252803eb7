"""Turns a second on Kadi, ranked and stored on Postgres, with every service in its own process.

python -m benchmarks.speed.full_stack [--rounds N] [--no-peers]

With CARDARENA_COMPILE=0 it measures plain Python.
"""

import argparse
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path

from sqlalchemy import text, update
from sqlmodel import col, func, select

from benchmarks import comparing
from cardarena.compiled import rules_build
from cardarena.match.spec import game_of
from cardarena_services.db.database import now
from cardarena_services.features.bots.models import Bot, BotKind, BotVersion, VersionStatus
from cardarena_services.features.ladders.lookup import ladder_named
from cardarena_services.features.ladders.models import Ladder
from cardarena_services.features.matches.models import OPEN, Entrant, Match, PlayedTable, Purpose
from cardarena_services.features.matches.replays import replay_of
from cardarena_services.features.ratings.evidence import count_afresh
from cardarena_services.features.ratings.rankings import running_ranking
from cardarena_services.runtime.peers import wake_matchmaking
from cardarena_services.runtime.settings import Settings
from harness.servers import Postgres
from harness.stack import Stack, only_ladders
from harness.support import wait_until

RANDOM_BOT = "import random\n\n\ndef act(turn):\n    return random.choice(turn.legal)\n"
# Enough of each for two matches at once, as one alone keeps only one core busy.
HOUSE_WORKERS = ("house-worker", "house-worker#2")
AUTHORS = 6
LADDERS = {"house": ["house", "house-b"], "hosted": ["hosted"], "connected": ["connected"]}
KINDS = tuple(LADDERS)
PLAY_SECONDS = 8
GROWN_TABLES = 1_920
"""Until a version has played this many, its matches may be kept small."""
GROWING_SECONDS = 1_200
TABLES_SAMPLED = 24
STORED_TABLES = 1_000_000


def set_up(stack: ExitStack, postgres: Postgres, kinds: Sequence[str], **settings: str) -> Stack:
    """Paused ladders for each kind. Only the house's have `random`; the others, authors."""
    names = [name for kind in kinds for name in LADDERS[kind]]
    ladders = only_ladders() + "".join(f'[ladders.{name}]\ngame = "kadi"\n' for name in names)
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
    options = {"ladders": ladders, "without": ["house-worker"], "settings": settings}
    arena = stack.enter_context(Stack(postgres, folder, **options))
    with arena.database.writing() as session:
        session.exec(update(Ladder).values(paused=True))
        for version, bot, ladder in session.exec(
            select(BotVersion, Bot, Ladder).select_from(BotVersion).join(Bot).join(Ladder)
        ):
            wanted = bot.name == "house:random" and ladder.name in LADDERS["house"]
            if bot.name != "house:steady" and not wanted:
                version.status = VersionStatus.RETIRED
    for worker in HOUSE_WORKERS:
        arena.start(worker)
        arena.wait_for(worker)
    return arena


def grow(arena: Stack, kinds: Sequence[str]) -> None:
    """Enters the authors' bots, and plays until no version is young."""
    for author in (arena.user() for _ in range(AUTHORS)):
        bot = author.write("bot.py", RANDOM_BOT), "--name", "random"
        if "hosted" in kinds:
            author.ok("submit", "hosted", *bot)
        if "connected" in kinds:
            author.start("connect", "connected", *bot).wait_for("Connected")
    for kind in kinds:
        wait_until(partial(grown_after_play, arena, kind), f"{kind} bots to play", GROWING_SECONDS)


def grown_after_play(arena: Stack, kind: str) -> bool:
    play_for(arena, kind, PLAY_SECONDS)
    return fewest_tables(arena, kind) >= GROWN_TABLES


def fewest_tables(arena: Stack, kind: str) -> int:
    with arena.database.reading() as session:
        versions = select(func.min(BotVersion.tables)).join(Bot).join(Ladder)
        playing = (BotVersion.kind == BotKind(kind)) & (BotVersion.status != VersionStatus.RETIRED)
        return session.exec(versions.where(playing, col(Ladder.name).in_(LADDERS[kind]))).one()


def play_for(arena: Stack, kind: str, seconds: float) -> list[Match]:
    """Let one kind's ladders play, then wait for their last match."""

    def pause(paused: bool) -> list[int]:
        with arena.database.writing() as session:
            ladders = [ladder_named(session, name) for name in LADDERS[kind]]
            for ladder in ladders:
                ladder.paused = paused
            # Starting from nothing keeps house bots from settling, which would end the play.
            # Authors' bots take far longer to, and would play only newcomers' first matches.
            if kind == "house" and not paused:
                for ladder in ladders:
                    its_matches = update(Match).where(Match.ladder_id == ladder.id)
                    session.exec(its_matches.values(ranking_id=None))
                    count_afresh(session, ladder, running_ranking(session, ladder.id))
            return [ladder.id for ladder in ladders]

    began, ladder_ids = now(), pause(False)
    address = arena.environment("web")["CARDARENA_MATCHMAKING_ADDRESS"]
    wake_matchmaking(Settings(matchmaking_address=address, secret=arena.secret))
    wait_until(lambda: (now() - began).total_seconds() > seconds, "the time to pass")
    pause(True)
    wait_until(lambda: not arena.all(Match, col(Match.status).in_(OPEN)), "the last match", 300)
    return arena.all(Match, col(Match.ladder_id).in_(ladder_ids), Match.created_at > began)


def turns_asked(arena: Stack, match: Match, kind: str) -> float:
    """Only turns that reached a bot of this kind: the SDK answers forced ones itself."""
    with arena.database.reading() as session:
        parts = select(Entrant).join(BotVersion).where(BotVersion.kind == BotKind(kind))
        entrants = session.exec(parts.where(Entrant.match_id == match.id)).all()
        some = select(PlayedTable).where(PlayedTable.match_id == match.id).limit(TABLES_SAMPLED)
        tables = session.exec(some).all() if kind != "house" else []
    numbers = {entrant.number for entrant in entrants}
    choices = [
        len(state.legal()) > 1
        for table in tables
        for state in replay_of(game_of(match.spec()), table, "abc").positions()
        if not state.over and table.seating[state.seat] in numbers
    ]
    assert match.purpose == Purpose.LADDER and not any(each.forfeits for each in entrants)
    return sum(each.turns for each in entrants) * (sum(choices) / len(choices) if choices else 1)


def stack_rate(arena: Stack, kind: str) -> float:
    """From queueing the first match to storing the last."""
    matches = play_for(arena, kind, PLAY_SECONDS)
    span = max(each.finished_at for each in matches) - min(each.created_at for each in matches)
    return sum(turns_asked(arena, match, kind) for match in matches) / span.total_seconds()


def add_history(arena: Stack) -> None:
    """Copies of its largest match, until there are a million tables."""
    with arena.database.writing() as session:
        match = session.exec(select(Match).order_by(col(Match.tables).desc())).first()
        first = session.exec(select(func.max(Match.id))).one() + 1
        last = first + STORED_TABLES // match.tables
        for model, key in ((Match, "id"), (Entrant, "match_id"), (PlayedTable, "match_id")):
            table = model.__table__
            others = ", ".join(f'"{name}"' for name in table.columns.keys() if name != key)  # noqa: SIM118
            session.exec(
                text(
                    f'INSERT INTO "{table.name}" ({key}, {others}) SELECT copy, {others} '
                    f'FROM generate_series({first}, {last}) AS copy, "{table.name}" '
                    f"WHERE {key} = {match.id} ORDER BY copy"
                )
            )
        session.exec(text(f"SELECT setval('match_id_seq', {last})"))
    with arena.database.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as direct:
        for statement in ("VACUUM ANALYZE", "CHECKPOINT"):
            direct.exec_driver_sql(statement)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--no-peers", action="store_true", help="Only our own baselines.")
    arguments = parser.parse_args()
    with closing(Postgres().start()) as postgres, ExitStack() as stack:
        arena, old = set_up(stack, postgres, KINDS), set_up(stack, postgres, KINDS[:1])
        grow(arena, KINDS)
        grow(old, KINDS[:1])
        add_history(old)
        measures = {
            "a million tables stored": partial(stack_rate, old, "house"),
            **{kind: partial(stack_rate, arena, kind) for kind in KINDS},
        }
        rows = [("a million tables stored", "house")]
        if not arguments.no_peers:
            measures |= {
                peer: partial(comparing.peer_rate, peer, 2)
                for peer in ("connectx", "connectx_http")
            }
            rows += [
                ("house", "connectx"),
                ("hosted", "connectx"),
                ("connected", "connectx_http"),
            ]
        samples = comparing.interleaved(measures, arguments.rounds)
    comparing.print_row(f"Ours, {rules_build()}", "Rate", "Beside", "Its rate", "Ratio")
    for ours, theirs in rows:
        rates = [comparing.rate(samples[name]) for name in (ours, theirs)]
        ratio = comparing.ratio(samples[ours], samples[theirs])
        comparing.print_row(ours, rates[0], theirs, rates[1], ratio)
    print(", ".join(f"{kind}: {comparing.rate(samples[kind])}" for kind in KINDS))


if __name__ == "__main__":
    main()
