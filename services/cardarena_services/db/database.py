"""Connections and transactions that behave alike on Postgres and SQLite."""

import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import copy
from datetime import UTC, datetime
from typing import Any, Self

from sqlalchemy import Connection, event, func, make_url, select, text
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError
from sqlmodel import Session, SQLModel, create_engine

from cardarena.errors import BadInput

# A process frozen in mid-transaction must not hold its locks for good.
_STALLED_SECONDS = 15
_POSTGRES_OPTIONS = {
    "application_name": "cardarena",
    "connect_timeout": 5,
    "options": f"-c idle_in_transaction_session_timeout={_STALLED_SECONDS}s",
}
# Silence counts from its last statement's start, so that a frozen process's transactions that
# queued for one lock do not each get the whole time in turn.
_END_STALLED = text("""
    SELECT pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE datname = current_database() AND application_name = 'cardarena'
        AND wait_event_type = 'Client' AND query_start < now() - make_interval(secs => :seconds)
        AND state_change < now() - make_interval(secs => :seconds) / 10
        AND pid IN (
            SELECT unnest(pg_blocking_pids(pid)) FROM pg_stat_activity
            WHERE wait_event_type = 'Lock'
        )
""")


def now() -> datetime:
    return datetime.now(UTC)


class Database:
    def __init__(self, url: str) -> None:
        try:
            parsed = make_url(url)
        except (ArgumentError, ValueError):
            raise BadInput(
                "the database URL must look like postgresql://USER:PASSWORD@HOST/NAME"
            ) from None
        backend = parsed.get_backend_name()
        if backend in ("postgres", "postgresql"):
            self.engine = create_engine(
                parsed.set(drivername="postgresql+psycopg"),
                pool_pre_ping=True,
                pool_size=4,
                max_overflow=6,
                connect_args=_POSTGRES_OPTIONS,
            )
        elif backend == "sqlite":
            if parsed.database in (None, "", ":memory:"):
                raise BadInput("a SQLite URL must name a file, as sqlite:///arena.db does")
            self.engine = create_engine(parsed, max_overflow=40, connect_args={"timeout": 30})
            event.listen(self.engine, "connect", _prepare_sqlite)
            event.listen(self.engine, "begin", _begin_sqlite)
        else:
            raise BadInput(f"the database must be Postgres or SQLite, not {backend}")
        self._writer = self.engine.execution_options(writes=True)
        self._prepare: Callable[[Session], None] = lambda _: None

    def reading_through(self, prepare: Callable[[Session], None]) -> Self:
        """With the same connections. Each session for reading is first given to `prepare`."""
        twin = copy(self)
        twin._prepare = prepare
        return twin

    @contextmanager
    def reading(self) -> Iterator[Session]:
        with Session(self.engine, expire_on_commit=False) as session:
            self._prepare(session)
            yield session

    @contextmanager
    def writing(self) -> Iterator[Session]:
        """Commits when the block ends. Keep it short: on SQLite it shuts out other writers."""
        with Session(self._writer, expire_on_commit=False) as session, session.begin():
            yield session

    def end_stalled_transactions(self, seconds: float = _STALLED_SECONDS) -> None:
        """Cut off any process of ours that has gone silent holding a lock that another wants.

        Postgres times out only an idle transaction, not one left halfway through a statement
        or a batch of them.
        """
        if self.engine.dialect.name == "postgresql":
            with self.engine.connect() as connection:
                connection.execute(_END_STALLED, {"seconds": seconds})


def take_lock(session: Session, name: str) -> None:
    """Wait for any other writing transaction that took this name to end."""
    if session.get_bind().dialect.name == "postgresql":
        session.connection().execute(select(func.pg_advisory_xact_lock(zlib.crc32(name.encode()))))


def insert_into(session: Session, model: type[SQLModel]) -> Any:
    """An INSERT that has `on_conflict_do_update`."""
    dialect = postgresql if session.get_bind().dialect.name == "postgresql" else sqlite
    return dialect.insert(model)


def _prepare_sqlite(connection: Any, _: object) -> None:
    connection.isolation_level = None
    for pragma in ("journal_mode=WAL", "synchronous=NORMAL", "foreign_keys=ON"):
        connection.execute(f"PRAGMA {pragma}")


def _begin_sqlite(connection: Connection) -> None:
    # A transaction that reads and then writes fails at once unless it began as a writer.
    writes = connection.get_execution_options().get("writes")
    connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")
