"""Spreads tasks over this machine's cores, each in a process that runs this module.

Not by multiprocessing, which would run the caller's script again in each process.
"""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import partial
from queue import Empty, SimpleQueue
from typing import IO, Any, Protocol, TypeVar

from cardarena.errors import CardarenaError
from cardarena.match.player import Player
from cardarena.sdk.bot.source import BotSource
from cardarena.sdk.process.bot_process import BotProcess
from cardarena.sdk.process.job_process import DIED, received, send, start_job, to_report
from cardarena.sdk.process.own_pipes import take_pipes
from cardarena.sdk.process.players import check_loads, player_for
from cardarena.sdk.process.systems import handling_endings

ResultT = TypeVar("ResultT", covariant=True)
OnProgress = Callable[[int], None]

_TASKS_AHEAD = 4
_PLAYERS_IN_ALL = 64
_FEWEST_PLAYERS_A_JOB = 12
_LOOK_SECONDS = 0.2
"""On Windows, Ctrl-C is not heard during a wait."""


def core_count() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Job:
    """Keeps bots loaded from one task to the next, dropping those that have waited longest."""

    def __init__(self, launch: partial[BotProcess], jobs: int) -> None:
        self.shared_folder: str = launch.keywords["reported"]
        self._launch, self._jobs = launch, jobs
        self._players: dict[tuple[BotSource, int, int], Player] = {}

    def players(self, lineup: Sequence[BotSource], game: str, repeat: int) -> list[Player]:
        """`repeat` counts the legs that have had the same deals, which must come in a row."""
        # A job meets the same deals again only `jobs` legs later, and then with other
        # processes, so no process sees a deal twice.
        shift = repeat // self._jobs
        keys = [(bot, lineup[:at].count(bot), shift) for at, bot in enumerate(lineup)]
        for key in keys:
            player = self._players.pop(key, None) or player_for(key[0], game, self._launch)
            self._players[key] = player
            check_loads(player)
        most = max(_PLAYERS_IN_ALL // self._jobs, _FEWEST_PLAYERS_A_JOB, len(keys))
        for key in list(self._players)[:-most]:
            self._players.pop(key).close()
        return [self._players[key] for key in keys]

    def dismiss(self, bot: BotSource) -> None:
        for key in [key for key in self._players if key[0] == bot]:
            self._players.pop(key).close()

    def interrupt(self) -> None:
        for player in list(self._players.values()):
            player.interrupt()

    def close(self) -> None:
        for player in self._players.values():
            player.close()


class Task(Protocol[ResultT]):
    """It is pickled, and so is its result."""

    def run(self, job: Job, on_progress: OnProgress) -> ResultT: ...


class Jobs:
    """Open one with `running_jobs`. A lone job works in this process."""

    def __init__(self, count: int, launch: partial[BotProcess]) -> None:
        self._job = Job(launch, count)
        self._processes: list[subprocess.Popen[bytes]] = []
        self._heard: SimpleQueue[tuple[int, Any]] = SimpleQueue()

    def run(
        self, tasks: Iterable[Task[ResultT]], on_progress: OnProgress, *, anywhere: bool = False
    ) -> Generator[ResultT, None, None]:
        """Results in the order given. After stopping early, run nothing more.

        Tasks go to the jobs in turn, so that even a bot that learns as it goes meets the same
        tables on every run. With `anywhere`, each goes to whichever job is free.
        """
        if not self._processes:
            yield from (task.run(self._job, on_progress) for task in tasks)
            return
        undealt, loads = iter(tasks), [0] * len(self._processes)
        done: dict[int, ResultT] = {}
        dealt = returned = 0
        while True:
            while dealt < returned + _TASKS_AHEAD * len(loads):
                job = loads.index(min(loads)) if anywhere else dealt % len(loads)
                if (anywhere and loads[job]) or (task := next(undealt, None)) is None:
                    break
                self._tell(job, (dealt, task))
                loads[job] += 1
                dealt += 1
            if returned == dealt:
                return
            if returned in done:
                yield done.pop(returned)
                returned += 1
                continue
            match self._hear():
                case _, int(progress):
                    on_progress(progress)
                case job, (number, result):
                    done[number] = result
                    loads[job] -= 1
                case _, error:
                    raise error or CardarenaError(DIED)

    def start_process(self) -> None:
        # There is a job for each core already, as on an arena, so numpy needs no threads.
        process = start_job(__name__, {"OPENBLAS_NUM_THREADS": "1", **os.environ})
        self._processes.append(process)
        number = len(self._processes) - 1
        self._tell(number, self._job)
        threading.Thread(target=self._listen, args=(number, process.stdout), daemon=True).start()

    def interrupt(self, number: int, _: object) -> None:
        """A signal handler. The bots go first, or leaving would wait for their clocks."""
        self._job.interrupt()
        raise KeyboardInterrupt if number == signal.SIGINT else SystemExit(128 + number)

    def close(self) -> None:
        self._job.close()
        for process in self._processes:
            assert process.stdin
            with suppress(OSError):
                process.stdin.close()
        for process in self._processes:
            process.wait()

    def _tell(self, job: int, message: object) -> None:
        with suppress(OSError):  # `_listen` reports a job that has died.
            send(self._processes[job].stdin, message)

    def _listen(self, job: int, pipe: IO[bytes]) -> None:
        try:
            for message in received(pipe):
                self._heard.put((job, message))
        finally:
            self._heard.put((job, None))

    def _hear(self) -> tuple[int, Any]:
        while True:
            with suppress(Empty):
                return self._heard.get(timeout=_LOOK_SECONDS)


@contextmanager
def running_jobs(count: int, launch: partial[BotProcess]) -> Iterator[Jobs]:
    with closing(Jobs(count, launch)) as jobs, handling_endings(jobs.interrupt):
        for _ in range(count if count > 1 else 0):
            jobs.start_process()
        yield jobs


def _serve() -> None:
    incoming, results = take_pipes()
    orders = received(incoming)
    if (job := next(orders, None)) is None:
        return
    tasks: SimpleQueue[tuple[int, Task[object]] | None] = SimpleQueue()
    unfinished: set[int] = set()

    def listen() -> None:
        try:
            for order in orders:
                unfinished.add(order[0])
                tasks.put(order)
        finally:
            if unfinished:
                job.interrupt()
                os._exit(1)
            tasks.put(None)

    threading.Thread(target=listen, daemon=True).start()
    with closing(job), suppress(BrokenPipeError):
        for number, task in iter(tasks.get, None):
            message: object
            try:
                message = number, task.run(job, lambda progress: send(results, progress))
            except Exception as error:
                message = to_report(error)
            unfinished.remove(number)
            send(results, message)


if __name__ == "__main__":
    _serve()
    sys.stdout.flush()
    os._exit(0)  # The caller is waiting, and tearing down the interpreter takes a while.
