"""What every kind of local play starts from: a game, bots that load, a seed and a clock."""

import os
import secrets
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from cardarena.errors import BadInput
from cardarena.kit.chance import secret_from
from cardarena.kit.game import Game
from cardarena.match.spec import BANK_SECONDS, INCREMENT_SECONDS, clock_of, table_clock_of
from cardarena.sdk.bot.contents import has_breakpoint
from cardarena.sdk.bot.source import BotSource, find_bot
from cardarena.sdk.process.jobs import core_count
from cardarena.v1.play_pb2 import Clock
from cardarena.workbench.given import GivenBot, GivenBots, as_file, name_of
from cardarena.workbench.keeping import RunFolder, Stage, model_settings
from cardarena.workbench.legs import Needs, needs_of
from cardarena.workbench.planner import Planner
from cardarena.workbench.prompts import Prompts

MOST_TABLES = 10_000_000
_TURNS_IN_A_SLOW_BANK = 10


class Clocks(NamedTuple):
    """The options that set the clock, in seconds, as given."""

    bank: float | None = None
    increment: float | None = None
    table: float | None = None

    def chosen(self, seconds_a_turn: float) -> Clock:
        bank, increment, table = self
        if table is not None:
            if (bank, increment) != (None, None):
                raise BadInput("--table-clock takes the place of --bank and --increment")
            if not 0 < table <= 86400:
                raise BadInput("--table-clock must be a number of seconds above 0")
            return table_clock_of(table)
        if bank is None:
            bank = max(BANK_SECONDS, _TURNS_IN_A_SLOW_BANK * seconds_a_turn)
        if increment is None:
            increment = max(INCREMENT_SECONDS, seconds_a_turn)
        if not (0 <= bank <= 86400 and 0 <= increment <= 3600):
            raise BadInput("--bank and --increment must be numbers of seconds")
        return clock_of(bank, increment)


class Run(NamedTuple):
    """A match, duel or tournament. `bots` leaves out one that only fills seats."""

    bots: int
    tables: int
    folder: RunFolder | None


@dataclass(frozen=True)
class Setup:
    bots: list[BotSource]
    seed: int
    planner: Planner
    jobs: int
    slow: bool
    """Whether a bot waits on a service."""
    debug: bool
    stages: Sequence[Stage] = ()
    folder: RunFolder | None = None

    @property
    def labels(self) -> list[str]:
        return [bot.label for bot in self.bots]


def named(bots: GivenBots) -> list[tuple[str, GivenBot]]:
    if isinstance(bots, Mapping):
        return [(str(label), bot) for label, bot in bots.items()]
    if isinstance(bots, str) or not isinstance(bots, Sequence):
        raise BadInput("give the bots in a list, or in a dict by name")
    return [(os.fspath(bot) if _is_text(bot) else name_of(bot), bot) for bot in bots]


def check_count(name: str, count: object, least: int = 1, most: int = MOST_TABLES) -> None:
    if not isinstance(count, int) or not least <= count <= most:
        raise BadInput(f"{name} must be a whole number from {least} to {most:,}, not {count!r}")


@contextmanager
def set_up(
    game: Game[Any, Any],
    bots: Sequence[tuple[str, GivenBot]],
    seed: int | None,
    jobs: int | None,
    clocks: Clocks,
    run: Run | None = None,
    debug: bool | None = False,
) -> Iterator[Setup]:
    """With `debug` None, it is on if a bot has a breakpoint."""
    check_count("jobs", 1 if jobs is None else jobs, most=256)
    if not bots:
        raise BadInput("give at least one bot")
    if not isinstance(seed, int | None):
        raise BadInput(f"the seed must be a whole number, not {seed!r}")
    with TemporaryDirectory(prefix="cardarena-") as folder:
        sources = [
            replace(find_bot(os.fspath(bot)), label=label)
            if _is_text(bot)
            else as_file(bot, label, Path(folder, f"function_{at}.py"))
            for at, (label, bot) in enumerate(bots)
        ]
        if debug is None and (debug := any(map(has_breakpoint, sources))):
            print("A bot has a breakpoint, so there is one job and no clock.", file=sys.stderr)
        # A breakpoint at import would stop a trial load that nobody can see.
        needs = Needs() if debug else needs_of(sources, game.name)
        clock = clocks.chosen(needs.seconds_a_turn)
        # A bot that waits on a service gains nothing from cores, and each would add requests.
        slow = needs.seconds_a_turn > 0
        jobs = jobs or (1 if slow else core_count())
        seed = run.folder.seed if run and run.folder and seed is None else seed
        seed = secrets.randbelow(10**9) if seed is None else seed
        planner = Planner(game, secret_from(seed), None if debug else clock, needs.most_at_once)
        setup = Setup(sources, seed, planner, jobs, slow, bool(debug))
        with _as_run(setup, run, clocks) if run else nullcontext(setup) as ready:
            yield ready


@contextmanager
def _as_run(setup: Setup, run: Run, clocks: Clocks) -> Iterator[Setup]:
    """Says what models would cost, and opens any folder that keeps the run."""
    game, folder = setup.planner.game, run.folder
    stage = Stage(run.bots, run.tables, setup.planner.most_at_once)
    prompts = Prompts(game) if any(map(model_settings, setup.bots)) else None
    made: dict[str, object] = {"seed": setup.seed, "clock": clocks._asdict()}
    made |= {"prompt_hash": prompts.digest} if prompts else {}
    with (
        folder.opened(game, setup.bots, stage, made) if folder else nullcontext(setup.bots) as bots
    ):
        if prompts:
            prompts.tell_cost(bots, run.tables * (1 if game.solo else game.seats / len(bots)))
        planner = replace(setup.planner, kept_in=folder.path.absolute() if folder else None)
        stages = folder.stages if folder else [stage]
        yield replace(setup, bots=bots, planner=planner, stages=stages, folder=folder)


def _is_text(bot: GivenBot) -> bool:
    return isinstance(bot, str | os.PathLike)
