"""One job's share of a VectorEnv's tables, in this process or in `python -m cardarena.rl.shard`.

Not by multiprocessing, which would run the caller's script again in each process.
"""

import os
import pickle
import sys
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardarena.errors import CardarenaError
from cardarena.games import load
from cardarena.kit.options import OptionValue
from cardarena.rl.observing import Observer, final_rewards, sign_of
from cardarena.rl.rivals import Found, Rivals
from cardarena.rl.stepping import EVERY_SEAT, Tables
from cardarena.sdk.process.job_process import DIED, send, start_job, to_report
from cardarena.sdk.process.own_pipes import take_pipes


class Plan(NamedTuple):
    game: str
    seats: int
    options: dict[str, OptionValue]
    tables: int
    opponents: list[Found]
    skip_forced: bool
    score_rewards: bool


class Shard:
    """`arrays` are the whole environment's, of which it reads and writes its `rows`."""

    def __init__(self, plan: Plan, rows: range, arrays: dict[str, NDArray[Any]]) -> None:
        self._plan, self._rows = plan, rows
        self._arrays = {name: array[rows.start : rows.stop] for name, array in arrays.items()}
        self._game = load(plan.game, plan.seats, None, **plan.options)
        self._observer = Observer(self._game)
        self._rivals = Rivals(self._game, plan.opponents, len(rows))

    def obey(self, secret: bytes | None) -> None:
        """Deal from a secret, or else play the actions."""
        rewards, done = self._arrays["rewards"], self._arrays["done"]
        rewards.fill(0)
        done.fill(False)
        if secret is not None:
            self._deal(secret)
        else:
            self._tables.play(self._arrays["actions"].tolist())
        tables = self._tables
        self._let_rivals_play()
        for at, state in tables.ended:
            done[at] = True
            if not self._plan.score_rewards:
                rewards[at] = final_rewards(state)
        if gains := tables.gains:
            rewards.put(list(gains), list(gains.values()))
            rewards *= sign_of(self._game) / (1 if self._game.solo else self._game.score_scale)
        tables.ended, tables.gains = [], {}
        self._arrays["seats"][:] = tables.seats()
        observations, masks = self._arrays["observations"], self._arrays["masks"]
        self._observer.write(self._seen, tables.states, observations, masks)

    def close(self) -> None:
        self._rivals.close()

    def _deal(self, secret: bytes) -> None:
        plan = self._plan
        learners = [row % plan.seats if plan.opponents else EVERY_SEAT for row in self._rows]
        self._rivals.start(secret)
        self._seen = self._observer.rows()
        switches = plan.skip_forced, self._rivals.needs_logs, plan.score_rewards
        self._tables = Tables(self._game, secret, self._rows.start, learners, self._seen, *switches)

    def _let_rivals_play(self) -> None:
        tables, first, count = self._tables, self._rows.start, self._plan.tables
        while waiting := tables.waiting:
            tables.waiting = []
            deals, states = tables.deals, tables.states
            asked = [(at, deals[at] * count + first + at, states[at]) for at in waiting]
            for at, action in zip(waiting, self._rivals.answer(asked), strict=True):
                tables.apply(at, action)


class ShardProcess:
    """Its arrays are the files of `folder`. One `wait` follows its start and each order."""

    def __init__(self, plan: Plan, rows: range, folder: Path) -> None:
        import cloudpickle

        start = cloudpickle.dumps((plan, rows, folder))
        self._process = start_job(__name__, {"OPENBLAS_NUM_THREADS": "1", **os.environ})
        self.order((sys.path, start))

    def order(self, message: object) -> None:
        with suppress(OSError):  # `wait` reports a job that has died.
            send(self._process.stdin, message)

    def wait(self) -> None:
        assert self._process.stdout
        try:
            error = pickle.load(self._process.stdout)
        except EOFError:
            error = CardarenaError(DIED)
        if error:
            raise error

    def close(self) -> None:
        self._process.communicate()


def _serve() -> None:
    orders, results = take_pipes()
    try:
        sys.path[:], start = pickle.load(orders)
        plan, rows, folder = pickle.loads(start)
        arrays = {file.stem: np.asarray(np.load(file, "r+")) for file in folder.iterdir()}
        with closing(Shard(plan, rows, arrays)) as shard:
            send(results, None)
            while orders.peek(1):
                shard.obey(pickle.load(orders))
                send(results, None)
    except Exception as error:
        with suppress(OSError):
            send(results, to_report(error))


if __name__ == "__main__":
    _serve()
