"""Spreads a local match's legs over this machine's cores."""

import multiprocessing
import os
import signal
import threading
import traceback
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from typing import Any

from cardarena.errors import CardarenaError
from cardarena.match.driver import MatchTerms, Outcome, play_leg
from cardarena.match.player import Player
from cardarena.match.spec import game_of
from cardarena.sdk.players import Launch, check_loads, player_for
from cardarena.sdk.source import BotSource
from cardarena.v1.engine_pb2 import Setup

_LEGS_AHEAD = 4
_ENDING_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def core_count() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@dataclass(frozen=True)
class Assignment:
    """One leg. Legs that share deals must be handed out in a row, with `repeat` counting up."""

    setup: Setup
    """Its entrants are left out: `lineup` gives them."""
    lineup: tuple[int, ...]
    """For each entrant, an index into the bots."""
    secret: bytes
    repeat: int


class _Job:
    """Plays legs one after another, keeping each bot loaded between them."""

    def __init__(self, bots: Sequence[BotSource], launch: Launch, jobs: int) -> None:
        self._bots, self._launch, self._jobs = bots, launch, jobs
        self._players: dict[tuple[int, int], Player] = {}

    def play(self, assignment: Assignment, on_tables: Callable[[int], None]) -> Outcome:
        setup = assignment.setup
        # A job meets the same deals again only `jobs` legs later, and then with other
        # processes, so no process sees a deal twice.
        shift = assignment.repeat // self._jobs
        players = [self._player(bot, shift, setup.game.name) for bot in assignment.lineup]
        clock = setup.clock if setup.HasField("clock") else None
        terms = MatchTerms(setup.match, game_of(setup.game), clock, assignment.secret)
        return play_leg(
            terms,
            list(setup.tables),
            players,
            after_step=lambda step: on_tables(len(step.results)) if step.results else None,
        )

    def interrupt(self, number: int, _: object) -> None:
        """A signal handler. The bots go first, or leaving would wait for their clocks."""
        for player in self._players.values():
            player.interrupt()
        _leave(number, None)

    def close(self) -> None:
        for player in self._players.values():
            player.close()

    def _player(self, bot: int, shift: int, game: str) -> Player:
        if (bot, shift) not in self._players:
            self._players[bot, shift] = player_for(self._bots[bot], game, self._launch)
            check_loads(self._players[bot, shift])
        return self._players[bot, shift]


def _leave(number: int, _: object) -> None:
    raise KeyboardInterrupt if number == signal.SIGINT else SystemExit(128 + number)


@contextmanager
def _handling(handler: Callable[[int, Any], None] | signal.Handlers) -> Iterator[None]:
    """Handle the signals that end a command, bar any that it was started ignoring."""
    ours = _ENDING_SIGNALS if threading.current_thread() is threading.main_thread() else ()
    heeded = [number for number in ours if signal.getsignal(number) != signal.SIG_IGN]
    before = {number: signal.signal(number, handler) for number in heeded}
    try:
        yield
    finally:
        for number, previous in before.items():
            signal.signal(number, previous)


def _serve(pipe: Connection, job: _Job) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, job.interrupt)
    with closing(job), suppress(EOFError, ConnectionError):
        while True:
            assignment = pipe.recv()
            try:
                pipe.send(job.play(assignment, pipe.send))
            except CardarenaError as error:
                pipe.send(error)
            except Exception:
                pipe.send(RuntimeError(traceback.format_exc()))


def play_assignments(
    bots: Sequence[BotSource],
    assignments: Iterable[Assignment],
    *,
    jobs: int,
    launch: Launch,
    on_tables: Callable[[int], None],
) -> Generator[Outcome, None, None]:
    """Outcomes in the order given. Close the iterator to stop early; the input may be endless.

    Legs go to the jobs in turn, not to whichever is free, so that even a bot
    that learns as it goes meets the same tables on every run.
    """
    if jobs == 1:
        with closing(_Job(bots, launch, 1)) as job, _handling(job.interrupt):
            for assignment in assignments:
                yield job.play(assignment, on_tables)
        return
    context = multiprocessing.get_context("spawn")
    pipes, processes = [], []
    try:
        for _ in range(jobs):
            ours, theirs = context.Pipe()
            process = context.Process(target=_serve, args=(theirs, _Job(bots, launch, jobs)))
            # A job inherits this, so Ctrl-C cannot catch it half started.
            with _handling(signal.SIG_IGN):
                process.start()
            theirs.close()
            pipes.append(ours)
            processes.append(process)
        with _handling(_leave):
            yield from _deal_out(pipes, iter(assignments), on_tables)
    finally:
        # A job that is still starting misses the signal, and finds its pipe closed instead.
        for pipe, process in zip(pipes, processes, strict=True):
            process.terminate()
            pipe.close()
        for process in processes:
            process.join()


def _deal_out(
    pipes: list[Connection], assignments: Iterator[Assignment], on_tables: Callable[[int], None]
) -> Iterator[Outcome]:
    waiting: dict[Any, deque[Assignment]] = {pipe: deque() for pipe in pipes}
    done: dict[Any, deque[Outcome]] = {pipe: deque() for pipe in pipes}
    busy: set[Any] = set()
    dealt = returned = 0
    while True:
        while dealt < returned + _LEGS_AHEAD * len(pipes) and (leg := next(assignments, None)):
            waiting[pipes[dealt % len(pipes)]].append(leg)
            dealt += 1
        if returned == dealt:
            return
        for pipe in pipes:
            if pipe not in busy and waiting[pipe]:
                pipe.send(waiting[pipe].popleft())
                busy.add(pipe)
        if ready := done[pipes[returned % len(pipes)]]:
            returned += 1
            yield ready.popleft()
            continue
        for source in wait(busy):
            match _receive(source):
                case int(tables):
                    on_tables(tables)
                case Outcome() as outcome:
                    done[source].append(outcome)
                    busy.remove(source)
                case error:
                    raise error


def _receive(pipe: Any) -> Any:
    try:
        return pipe.recv()
    except (EOFError, ConnectionError):
        raise CardarenaError("a job's process died: was the machine out of memory?") from None
