"""Commands about the stored data as a whole."""

import sys
import tempfile
from contextlib import ExitStack
from datetime import timedelta
from pathlib import Path
from typing import IO, Annotated

import typer

from cardarena.errors import CardarenaError
from cardarena.text import counted
from cardarena_services.admin.access import database_of, folder_of, opened, written
from cardarena_services.db import backups, schema
from cardarena_services.db.database import Database, now
from cardarena_services.features.matches.queueing import live_workers
from cardarena_services.features.pruning import prune_replays, prune_uploads
from cardarena_services.runtime.settings import load_settings

Replace = Annotated[bool, typer.Option("--replace", help="Erase the arena that is there.")]
Days = Annotated[int, typer.Option(min=0, max=36500, help="Keep this many days' worth.")]
FileToWrite = Annotated[Path, typer.Argument(help="- for standard output.")]
FileToRead = Annotated[Path, typer.Argument(help="- for standard input.")]
DatabaseUrl = Annotated[str, typer.Argument(help="postgresql://USER:PASSWORD@HOST/NAME")]


def prune(context: typer.Context, days: Days) -> None:
    """Drop old replays, bot logs and unused uploads. Results, ratings and finals stay."""
    database, before = database_of(context), now() - timedelta(days=days)
    print(f"Pruned the replays of {counted(prune_replays(database, before), 'table')}.")
    print(f"Pruned {counted(prune_uploads(database, before), 'upload')}.")


def backup(context: typer.Context, file: FileToWrite) -> None:
    """Write the whole arena to a file, while it runs."""
    database = database_of(context)
    with written(file) as out:
        rows = backups.back_up(database, out)
    print(f"Backed up {counted(rows, 'row')}.", file=sys.stderr)


def restore(context: typer.Context, file: FileToRead, replace: Replace = False) -> None:
    """Load a backup into a stopped arena, on either kind of database."""
    with ExitStack() as stack:
        source = stack.enter_context(opened(file))
        folder = folder_of(context)
        if folder is not None:
            stack.enter_context(folder.claimed())
        target = Database(folder.database_url if folder else load_settings().database_url)
        _load(target, source, replace=replace)


def move(context: typer.Context, url: DatabaseUrl, replace: Replace = False) -> None:
    """Copy this arena, whole, into another database. The original is left as it is."""
    with ExitStack() as stack:
        source = database_of(context)
        if folder := folder_of(context):
            stack.enter_context(folder.claimed())
        copy = stack.enter_context(tempfile.TemporaryFile())
        backups.back_up(source, copy)
        copy.seek(0)
        _load(Database(url), copy, replace=replace)


def _load(target: Database, source: IO[bytes], *, replace: bool) -> None:
    if schema.is_current(target) and target.engine.name != "sqlite":
        with target.reading() as session:
            if live_workers(session):
                raise CardarenaError("workers are using that database: stop the services first")
    print(f"Loaded {counted(backups.restore(target, source, replace=replace), 'row')}.")
