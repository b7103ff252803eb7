"""A whole arena in one file, which either kind of database can load.

The file is gzipped JSON Lines: a header with the schema's revision, then for each table an
object that names its columns and a list for each row. Tables are reflected, not taken from
today's models, so a backup of any earlier schema loads and is then migrated.
"""

import base64
import gzip
import json
import zlib
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from typing import IO, Any

import sqlalchemy as sa

from cardarena.errors import BadInput, CardarenaError
from cardarena_services.db import schema
from cardarena_services.db.database import Database, take_lock

FORMAT = "cardarena-backup"
_PASSING = ("alembic_version", "presence", "quota_use", "sign_in", "worker_beat")
_ROWS_AT_ONCE = 2000
_BYTES_AT_ONCE = 8 * 1024 * 1024


def back_up(database: Database, out: IO[bytes]) -> int:
    """Of one moment, while the arena plays on. Gives the number of rows."""
    rows = 0
    with database.engine.connect() as connection, gzip.open(out, "wt", compresslevel=3) as text:
        if connection.dialect.name == "postgresql":
            connection.execution_options(isolation_level="REPEATABLE READ")
        _be_patient(connection)
        print(json.dumps({"format": FORMAT, "schema": schema.revision_of(connection)}), file=text)
        for table in _tables(connection).sorted_tables:
            if table.name in _PASSING:
                continue
            print(json.dumps({"table": table.name, "columns": table.columns.keys()}), file=text)
            at_once = 1 if table.name == "upload" else _ROWS_AT_ONCE
            every_row = sa.select(table).order_by(*table.primary_key)
            for row in connection.execute(every_row, execution_options={"yield_per": at_once}):
                print(json.dumps(tuple(row), default=_as_text), file=text)
                rows += 1
    return rows


def restore(database: Database, source: IO[bytes], *, replace: bool) -> int:
    """All or nothing. Without `replace`, the database must have no owner but the house."""
    try:
        with gzip.open(source, "rt") as text, database.writing() as session:
            header = json.loads(text.readline(1000))
            if not isinstance(header, dict) or header.get("format") != FORMAT:
                raise ValueError("it has no backup's header")
            schema.check_known(header["schema"])
            take_lock(session, "migration")
            connection = session.connection()
            _be_patient(connection)
            _empty(connection, replace=replace)
            schema.upgrade(connection, header["schema"])
            rows = _load(connection, text)
            schema.upgrade(connection, "head")
            return rows
    except (ValueError, KeyError, EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise BadInput(
            f"this is not a whole cardarena backup, and nothing was changed: {error}"
        ) from None


def _be_patient(connection: sa.Connection) -> None:
    """A slow pipe at the file's end must not be taken for a frozen process."""
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = 0")


def _tables(connection: sa.Connection) -> sa.MetaData:
    tables = sa.MetaData()
    tables.reflect(connection)
    for table in tables.tables.values():
        for column in table.columns:
            if isinstance(column.type, sa.JSON):
                column.type.none_as_null = True
    return tables


def _empty(connection: sa.Connection, *, replace: bool) -> None:
    found = _tables(connection)
    if found.tables and "played_table" not in found.tables:
        raise CardarenaError("the database holds tables that are not an arena's")
    if found.tables and not replace:
        owner = found.tables["owner"]
        if connection.scalar(sa.select(sa.func.count()).where(owner.c.name != "house")):
            raise CardarenaError("the database already has owners: --replace erases them first")
    found.drop_all(connection)


def _load(connection: sa.Connection, lines: IO[str]) -> int:
    tables, rows = _tables(connection).tables, 0
    for table, batch in _batches(tables, lines):
        connection.execute(table.insert(), batch)
        rows += len(batch)
    if connection.dialect.name == "postgresql":
        for table in tables.values():
            if (serial := table.autoincrement_column) is not None:
                sequence = sa.func.pg_get_serial_sequence(f'"{table.name}"', serial.name)
                connection.execute(sa.select(sa.func.setval(sequence, sa.func.max(serial))))
    return rows


def _batches(tables: Any, lines: IO[str]) -> Iterator[tuple[sa.Table, list[dict[str, Any]]]]:
    table: Any = None
    readers: dict[str, Callable[[Any], Any]] = {}
    batch: list[dict[str, Any]] = []
    size = 0
    for line in lines:
        item = json.loads(line)
        if batch and (
            isinstance(item, dict) or len(batch) >= _ROWS_AT_ONCE or size > _BYTES_AT_ONCE
        ):
            yield table, batch
            batch, size = [], 0
        if isinstance(item, dict):
            table = tables[item["table"]]
            readers = {name: _reader(table.columns[name]) for name in item["columns"]}
            continue
        cells = zip(readers.items(), item, strict=True)
        batch.append({name: None if cell is None else read(cell) for (name, read), cell in cells})
        size += len(line)
    if batch:
        yield table, batch


def _as_text(value: bytes | datetime) -> str:
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    # SQLite keeps times in UTC, without saying so.
    return (value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC)).isoformat()


def _reader(column: sa.Column[Any]) -> Callable[[Any], Any]:
    if isinstance(column.type, sa.LargeBinary):
        return base64.b64decode
    return datetime.fromisoformat if isinstance(column.type, sa.DateTime) else lambda cell: cell
