"""What an author meets on a real arena, started with `cardarena up` and the example ladders.

python -m benchmarks.speed.settling [--data DIR] [first-run] [idle] [newcomer] [copies] [slow]

The parts run in that order. With --data, a later run goes on from an earlier one's arena.
It reads /proc, so it needs Linux.
"""

import argparse
import os
import tempfile
import time
from pathlib import Path

import numpy as np
from scipy.stats import chi2
from sqlmodel import select

from cardarena import game_names
from cardarena.ranking.field import Totals
from cardarena.ranking.fit import fit_ratings
from cardarena_services.db.database import Database
from cardarena_services.features.bots.models import Bot, BotVersion
from cardarena_services.features.ladders.lookup import ladder_named
from cardarena_services.features.ratings.evidence import running_ranking
from cardarena_services.features.ratings.fields import roll_of
from cardarena_services.features.ratings.totals import KeptTotals
from cardarena_services.up.folder import DataFolder
from harness.local_arena import LocalArena
from harness.support import ROOT, wait_until
from harness.user import User

BUSY_SECONDS = IDLE_SECONDS = 300
COPIES, COPY_TABLES = 5, 900


class Trial:
    def __init__(self, arena: LocalArena, folder: Path, data: DataFolder, began: float) -> None:
        self.arena, self.folder, self.data, self.began = arena, folder, data, began
        self.ready_seconds = time.monotonic() - began
        self.database = Database(data.database_url)
        self.games = game_names()

    def author(self) -> User:
        return User(self.arena.server, Path(tempfile.mkdtemp(dir=self.folder))).sign_up()

    def row(self, ladder: str, owner: str) -> dict:
        rows = self.arena.get(f"/api/v1/ladders/{ladder}").json()["rows"]
        return next((row for row in rows if row["owner"] == owner), {})

    def wait(self, condition, what: str, seconds: float):
        """Asking too often would take the time that is being measured."""
        return wait_until(lambda: time.sleep(0.5) or condition(), what, seconds)

    def stats(self) -> list[list[str]]:
        pids = [self.arena.process.pid, *self.arena.services()]
        return [Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split() for pid in pids]

    def megabytes(self) -> float:
        return sum(int(stat[21]) for stat in self.stats()) * os.sysconf("SC_PAGE_SIZE") / 2**20

    def cpu_seconds(self) -> float:
        return sum(int(stat[11]) + int(stat[12]) for stat in self.stats()) / os.sysconf(
            "SC_CLK_TCK"
        )

    def first_run(self) -> str:
        for game in game_names():
            self.wait(lambda game=game: len(self.arena.rows(game)) > 1, f"ratings in {game}", 600)
        return (
            f"ready in {self.ready_seconds:.1f} s, all ladders rated after "
            f"{time.monotonic() - self.began:.0f} s, holding {self.megabytes():.0f} MB"
        )

    def idle(self) -> str:
        def stored_bytes() -> int:
            with self.database.engine.connect() as connection:
                pragmas = ("page_count", "page_size")
                return np.prod(
                    [connection.exec_driver_sql(f"PRAGMA {p}").scalar() for p in pragmas]
                )

        time.sleep(max(0, self.began + BUSY_SECONDS - time.monotonic()))
        cpu, size = self.cpu_seconds(), stored_bytes()
        time.sleep(IDLE_SECONDS)
        share = (self.cpu_seconds() - cpu) / IDLE_SECONDS
        return (
            f"{share:.1%} of a core, {self.megabytes():.0f} MB, "
            f"and the database grew {stored_bytes() - size:,} bytes in {IDLE_SECONDS} s"
        )

    def newcomer(self) -> str:
        return "; ".join(self._time_to_25(game) for game in self.games)

    def _time_to_25(self, game: str) -> str:
        author = self.author()
        author.ok("new", game, "starter")
        began, bot = time.monotonic(), author.start("connect", game, "starter", "--name", "new")

        def done() -> dict | None:
            row = self.row(game, author.name)
            return (
                row
                if row and (row["high"] - row["low"] <= 50 or time.monotonic() - began > 180)
                else None
            )

        row, seconds = self.wait(done, "a rating", 300), time.monotonic() - began
        bot.process.terminate()
        bot.finish()
        margin = (row["high"] - row["low"]) / 2
        return f"{game} ±{margin:.0f} in {seconds:.0f} s, {row['tables']} tables"

    def copies(self) -> str:
        """A chi-squared test that all the ratings are equal, using the fit's own covariance."""
        name, authors = f"copy{os.getpid()}", [self.author() for _ in range(COPIES)]
        for author in authors:
            author.ok("new", "kadi", "starter")
        connect = "connect", "kadi", "starter", "--name", name, "--tables", COPY_TABLES
        for bot in [author.start(*connect) for author in authors]:
            assert bot.process.wait(1200) == 0, bot.output
        with self.database.reading() as session:
            ranking = running_ranking(session, ladder_named(session, "kadi").id)
            roll, kept = roll_of(session, ranking, ()), KeptTotals(ranking)
            kept.keep(session, roll.tables, roll.house)
            versions = session.exec(select(BotVersion.id).join(Bot).where(Bot.name == name)).all()
        fit = fit_ratings(Totals(kept.sums), roll.field)
        places = [fit.ids.index(each) for each in versions]
        contrast = np.diff(np.eye(COPIES), axis=0)
        gaps = contrast @ fit.ratings[places]
        covariance = contrast @ fit.covariance[np.ix_(places, places)] @ contrast.T
        chance = chi2.sf(gaps @ np.linalg.solve(covariance, gaps), COPIES - 1)
        return f"ratings {np.round(fit.ratings[places]).tolist()}, p = {chance:.2f}"

    def slow(self) -> str:
        author, began = self.author(), time.monotonic()
        bot = ROOT / "examples/async_bot.py"
        author.start("connect", "kadi-slow", bot, "--name", "slow", MODEL_SECONDS="3")
        row = self.wait(lambda: self.row("kadi-slow", author.name), "a rating", 1800)
        author.close()
        return f"rated after {time.monotonic() - began:.0f} s, on {row['tables']} tables"


def main() -> None:
    every_part = ["first-run", "idle", "newcomer", "copies", "slow"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=every_part)
    parser.add_argument("--data", type=Path)
    parser.add_argument("--game", action="append", help="For the newcomer. Default: each.")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder, began = Path(scratch), time.monotonic()
        data = DataFolder(arguments.data or folder / "data")
        options = "--data", str(data.path), "--ladders", str(ROOT / "deploy/ladders.toml")
        with LocalArena(User("", folder), *options) as arena:
            trial = Trial(arena, folder, data, began)
            trial.games = arguments.game or trial.games
            for part in arguments.parts:
                said = getattr(trial, part.replace("-", "_"))()
                print(f"{part}: {said} (load {os.getloadavg()[0]:.1f})", flush=True)


if __name__ == "__main__":
    main()
