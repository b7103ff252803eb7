"""What every public call shares: the database off the event loop, and refusals."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import asynccontextmanager
from typing import Any, Concatenate, ParamSpec, TypeVar

import grpc
from sqlalchemy.exc import DBAPIError
from sqlalchemy.exc import TimeoutError as PoolTimeout
from sqlmodel import Session

from cardarena.errors import BadInput, CardarenaError
from cardarena_services.db.database import Database
from cardarena_services.features import refusals
from cardarena_services.runtime.logs import brief

logger = logging.getLogger(__name__)

P = ParamSpec("P")
T = TypeVar("T")
Work = Callable[Concatenate[Session, P], T]
Context = grpc.aio.ServicerContext[Any, Any]


class Unavailable(CardarenaError):
    """The caller should try again shortly."""


_STATUSES = (
    (refusals.NotFound, grpc.StatusCode.NOT_FOUND),
    (refusals.Taken, grpc.StatusCode.ALREADY_EXISTS),
    (refusals.Unauthenticated, grpc.StatusCode.UNAUTHENTICATED),
    (refusals.Forbidden, grpc.StatusCode.PERMISSION_DENIED),
    (refusals.OverLimit, grpc.StatusCode.RESOURCE_EXHAUSTED),
    (BadInput, grpc.StatusCode.INVALID_ARGUMENT),
    (Unavailable, grpc.StatusCode.UNAVAILABLE),
    (CardarenaError, grpc.StatusCode.FAILED_PRECONDITION),
)


@asynccontextmanager
async def refusing(context: Context) -> AsyncIterator[None]:
    """Ends the call with the status that fits an error raised in the block."""
    try:
        yield
    except CardarenaError as error:
        status = next(status for kind, status in _STATUSES if isinstance(error, kind))
        await context.abort(status, str(error))
    except (DBAPIError, PoolTimeout) as error:
        logger.warning("the database failed a call: %s", brief(error))
        await context.abort(grpc.StatusCode.UNAVAILABLE, "the arena's database is not answering")


class Transactions:
    """Runs each piece of work in a transaction of its own, on a thread."""

    def __init__(self, database: Database, threads: Executor | None = None) -> None:
        self._database, self._threads = database, threads

    def apart(self) -> "Transactions":
        """With a thread of its own, for work that must not queue behind a crowd's calls."""
        return Transactions(self._database, ThreadPoolExecutor(1))

    async def read(self, work: Work[P, T], *given: P.args, **named: P.kwargs) -> T:
        return await self._run(self._database.reading, lambda own: work(own, *given, **named))

    async def write(self, work: Work[P, T], *given: P.args, **named: P.kwargs) -> T:
        return await self._run(self._database.writing, lambda own: work(own, *given, **named))

    async def _run(self, opening: Callable[[], Any], work: Callable[[Session], T]) -> T:
        def run() -> T:
            with opening() as session:
                return work(session)

        return await asyncio.get_running_loop().run_in_executor(self._threads, run)
