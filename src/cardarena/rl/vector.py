"""Many tables, stepped in one call. It needs only numpy."""

import os
import weakref
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cardarena.errors import BadInput, IllegalAction
from cardarena.games import load
from cardarena.kit.chance import SECRET_BYTES, secret_from
from cardarena.kit.options import OptionValue
from cardarena.rl.observing import Observer
from cardarena.rl.rivals import Opponent, Policy, found
from cardarena.rl.shard import Plan, Shard, ShardProcess
from cardarena.sdk.process.jobs import core_count

__all__ = ["Policy", "Step", "VectorEnv"]


class Step(NamedTuple):
    """A row for each table. Where `done`, `rewards` are of the old deal and the rest of the new."""

    observations: NDArray[np.float32]
    """`encode(view)` for the seat to act."""
    masks: NDArray[np.int8]
    seats: NDArray[np.int64]
    """The seat to act. Among opponents, the learner keeps one seat at each table."""
    rewards: NDArray[np.float32]
    """A column for each seat, with the rewards of TableEnv."""
    done: NDArray[np.bool_]


class VectorEnv:
    """The same seed and actions give the same run, with any number of jobs.

    Without `opponents` the learner plays every seat. Given several, each other seat draws one
    at each deal. `score_rewards` gives each change in a seat's score, in place of the result.
    `jobs=None` uses every core. With `copy=False`, the next step writes over a step's arrays.
    """

    def __init__(
        self,
        game: str | os.PathLike[str],
        tables: int = 256,
        seed: int | None = None,
        *,
        seats: int | None = None,
        opponents: Opponent | Sequence[Opponent] | None = None,
        skip_forced: bool = False,
        score_rewards: bool = False,
        jobs: int | None = 1,
        copy: bool = True,
        **options: OptionValue,
    ) -> None:
        jobs = core_count() if jobs is None else jobs
        for name, count in (("tables", tables), ("jobs", jobs)):
            if not isinstance(count, int | np.integer) or count < 1:
                raise BadInput(f"{name} must be a whole number from 1, not {count!r}")
        self.game = load(game, seats, None, **options)
        self.tables = tables = int(tables)
        observer = Observer(self.game)
        self.observation_size, self.action_count = observer.size, observer.places.size
        self._copy, self._dealt = copy, False
        self._next_secret = os.urandom(SECRET_BYTES) if seed is None else secret_from(seed)
        pool = [] if opponents is None else found(opponents)
        name, score_rewards = self.game.name, score_rewards or self.game.solo
        plan = Plan(name, self.game.seats, options, tables, pool, skip_forced, score_rewards)
        with ExitStack() as stack:
            self._start_jobs(plan, min(jobs, tables), stack)
            self._closer = weakref.finalize(self, stack.pop_all().close)

    def reset(self, seed: int | None = None) -> Step:
        """Deal every table afresh. A seed fixes these deals and all that follow."""
        secret = self._next_secret if seed is None else secret_from(seed)
        self._next_secret = secret_from(int.from_bytes(secret))
        return self._run(secret)

    def step(self, actions: ArrayLike) -> Step:
        """An action for each table, by its place in the mask. If one is illegal, nothing moves."""
        if not self._dealt:
            raise BadInput("call reset() before step()")
        chosen = np.asarray(actions)
        if chosen.shape != (self.tables,) or chosen.dtype.kind not in "iu":
            raise BadInput(
                f"step takes {self.tables} whole numbers, one for each table, "
                f"not {chosen.dtype} of shape {chosen.shape}"
            )
        known = chosen.astype(np.int64).clip(0, self.action_count - 1)
        legal = self._step.masks[self._rows, known] & (known == chosen)
        if not legal.all():
            table = int(legal.argmin())
            raise IllegalAction(f"action {chosen[table]} is not in the mask of table {table}")
        self._actions[:] = known
        return self._run(None)

    def close(self) -> None:
        """End its jobs and its opponents' processes."""
        self._closer()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _start_jobs(self, plan: Plan, jobs: int, stack: ExitStack) -> None:
        tables = plan.tables
        arrays: dict[str, NDArray[Any]] = {
            "observations": np.zeros((tables, self.observation_size), np.float32),
            "masks": np.zeros((tables, self.action_count), np.int8),
            "seats": np.zeros(tables, np.int64),
            "rewards": np.zeros((tables, plan.seats), np.float32),
            "done": np.zeros(tables, np.bool_),
            "actions": np.zeros(tables, np.int64),
        }
        shares = [range(tables * job // jobs, tables * (job + 1) // jobs) for job in range(jobs)]
        self._processes: list[ShardProcess] = []
        if jobs > 1:
            folder = Path(stack.enter_context(TemporaryDirectory(ignore_cleanup_errors=True)))
            for name, array in arrays.items():
                np.save(folder / name, array)
                arrays[name] = np.asarray(np.load(folder / f"{name}.npy", "r+"))
            for rows in shares[1:]:
                self._processes.append(ShardProcess(plan, rows, folder))
                stack.callback(self._processes[-1].close)
        self._shard = Shard(plan, shares[0], arrays)
        stack.callback(self._shard.close)
        for process in self._processes:
            process.wait()
        self._rows, self._actions = np.arange(tables), arrays.pop("actions")
        self._step = Step(**arrays)

    def _run(self, secret: bytes | None) -> Step:
        if not self._closer.alive:
            raise BadInput("this environment is closed")
        try:
            for process in self._processes:
                process.order(secret)
            self._shard.obey(secret)
            for process in self._processes:
                process.wait()
        except BaseException:
            # Some tables have moved and others have not.
            self.close()
            raise
        self._dealt = True
        arrays: Sequence[NDArray[Any]] = self._step
        return Step._make(array.copy() for array in arrays) if self._copy else self._step
