"""How much one owner's badly behaved bots slow down twenty well-behaved owners.

python -m benchmarks.speed.fairness [--rounds N] [--final TABLES]

The same class enters a fresh arena twice, once beside that owner. Its bots are quick until the
class arrives, so that Matchmaking has sized their matches for quick play.
"""

import argparse
import statistics
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import grpc
from sqlmodel import col, select

from benchmarks import comparing
from cardarena.match.spec import seconds
from cardarena_services.features.accounts.models import Owner
from cardarena_services.features.bots.models import Bot, BotVersion, VersionStatus
from cardarena_services.features.matches.models import Entrant, Match, Purpose
from cardarena_services.features.ratings.models import Rating
from cardarena_services.features.seasons.models import Season, SeasonStatus
from cardarena_services.runtime.periodic import Periodic
from harness.ladders import LADDER, QUICK_HOUSE
from harness.raw_bot import RawBot
from harness.servers import Postgres
from harness.stack import Stack
from harness.support import wait_until

OWNERS, OF_EACH_KIND = 20, 5
SECONDS_BETWEEN_OWNERS = 1.0
HOSTED = """import random, time

def act(turn):
    if time.time() > {turns_at}:
        {deed}
    return random.choice(turn.legal)
"""
DEEDS = {
    "sleeping": "time.sleep(0.5)",
    "spinning": "end = time.process_time() + 0.08\n        while time.process_time() < end: pass",
}
WARM_UP_SECONDS = 45


def upload(arena: Stack, user, name: str, code: str) -> None:
    signed = {"Authorization": f"Bearer {user.token}"}
    address = f"/api/v1/me/bots/{LADDER}/{name}?filename=bot.py"
    arena.http.put(address, content=code, headers=signed).raise_for_status()


class BadOwner(ExitStack):
    def __init__(self, arena: Stack, turns_at: float) -> None:
        super().__init__()
        self.arena, self.user, self._turns_at = arena, arena.user(), turns_at
        self._stopped = threading.Event()
        self.callback(self._stopped.set)
        for number in range(OF_EACH_KIND):
            for kind, deed in DEEDS.items():
                code = HOSTED.format(turns_at=turns_at, deed=deed)
                upload(arena, self.user, f"{kind}{number}", code)
            for kind in ("stalling", "flapping"):
                threading.Thread(target=self._connect, args=(kind, number), daemon=True).start()

    def crowd_the_trials(self) -> None:
        for number in range(OF_EACH_KIND):
            code = HOSTED.format(turns_at=0, deed=DEEDS["sleeping"])
            upload(self.arena, self.user, f"late{number}", code)

    def _connect(self, kind: str, number: int) -> None:
        hello = {"ladder": LADDER, "bot": f"{kind}{number}", "instance": "same"}
        while not self._stopped.is_set():
            with (
                suppress(grpc.RpcError),
                RawBot(self.arena.server, self.user.token, **hello) as bot,
            ):
                for answered, batch in enumerate(bot.batches()):
                    if time.time() > self._turns_at:
                        if kind == "flapping" and answered:
                            break
                        if kind == "stalling":
                            self._stopped.wait(seconds(batch.time_left))
                    bot.answer(batch)
            self._stopped.wait(2)


def enter_class(arena: Stack) -> dict[str, list[float]]:
    """Each owner's seconds to a trial's verdict, and to a rating that is not provisional."""
    users = [arena.user() for _ in range(OWNERS)]
    sent_at: dict[str, float] = {}
    reached: dict[str, dict[str, float]] = {"verdict": {}, "rating": {}}

    def look() -> None:
        with arena.database.reading() as session:
            rows = session.exec(
                select(Owner.name, BotVersion.status, Rating.provisional)
                .select_from(Owner)
                .join(Bot)
                .join(BotVersion)
                .outerjoin(Rating)
                .where(col(Owner.name).in_(list(sent_at)))
            ).all()
        for name, status, provisional in rows:
            for goal, met in (("verdict", status != "trial"), ("rating", provisional is False)):
                if met:
                    reached[goal].setdefault(name, time.monotonic() - sent_at[name])

    def enter(number: int) -> None:
        time.sleep(number * SECONDS_BETWEEN_OWNERS)
        sent_at[users[number].name] = time.monotonic()
        upload(arena, users[number], "good", HOSTED.format(turns_at=0, deed="pass"))

    with Periodic("looking", 0.2, look), ThreadPoolExecutor(OWNERS) as pool:
        list(pool.map(enter, range(OWNERS)))
        wait_until(lambda: len(reached["rating"]) == OWNERS, "every rating", 1800, pause=0.5)
    return {goal: list(times.values()) for goal, times in reached.items()}


def play_final(arena: Stack, tables: int, bad_owner: str) -> dict[str, list[float]]:
    """Its seconds, and those that the bad owner's entry spent on its own turns."""
    for command in (("open", LADDER, "cup", "--budget", tables), ("close", LADDER)):
        done = arena.operator("admin", "season", *command)
        assert done.returncode == 0, done.stderr
    closed = Season.status == SeasonStatus.CLOSED
    (season,) = wait_until(lambda: arena.all(Season, closed), "the final", 3600, pause=0.5)
    began = min(match.created_at for match in arena.all(Match, Match.purpose == Purpose.FINAL))
    with arena.database.reading() as session:
        own = select(Entrant.spent_seconds).join(Match).join(BotVersion).join(Bot).join(Owner)
        spent = session.exec(own.where(Match.purpose == Purpose.FINAL, Owner.name == bad_owner))
        return {"final": [(season.closed_at - began).total_seconds()], "own": [sum(spent)]}


def one_run(postgres: Postgres, final_tables: int, *, bad: bool) -> dict[str, list[float]]:
    settings = {"max_bots": 5 * OF_EACH_KIND}
    options = {"ladders": QUICK_HOUSE, "settings": settings, "without": ["house-worker"]}
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        arena = stack.enter_context(Stack(postgres, folder, **options))
        name = ""
        if bad:
            turns_at = time.time() + WARM_UP_SECONDS
            owner = stack.enter_context(BadOwner(arena, turns_at))
            wait_until(lambda: time.time() > turns_at, "the bots to turn")
            assert not arena.all(BotVersion, BotVersion.status != VersionStatus.ACTIVE)
            owner.crowd_the_trials()
            name = owner.user.name
        times = enter_class(arena)
        return times | (play_final(arena, final_tables, name) if final_tables else {})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=1)
    parser.add_argument("--final", type=int, default=0, metavar="TABLES")
    arguments = parser.parse_args()
    with closing(Postgres()) as postgres:
        postgres.start()
        comparing.print_row("Seconds to", "Alone", "Beside the bad owner", "Ratio")
        for _ in range(arguments.rounds):
            alone, beside = (one_run(postgres, arguments.final, bad=bad) for bad in (False, True))
            for goal in ("verdict", "rating"):
                for summary in (statistics.median, max):
                    first, second = summary(alone[goal]), summary(beside[goal])
                    cells = f"{first:.1f}", f"{second:.1f}", f"{second / first:.2f}"
                    comparing.print_row(f"a {goal}, {summary.__name__}", *cells)
            if arguments.final:
                (first,), (second,), (own,) = alone["final"], beside["final"], beside["own"]
                share = f"{(second - first) / own:.2f} of the {own:.0f} s that its entry played"
                comparing.print_row("a final's end", f"{first:.0f}", f"{second:.0f}", share)


if __name__ == "__main__":
    main()
