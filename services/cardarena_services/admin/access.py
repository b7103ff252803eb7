"""Which database an admin command works on."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cardarena.errors import BadInput
from cardarena_services.up.folder import DEFAULT_PATH, DataFolder

if TYPE_CHECKING:
    from sqlmodel import Session

    from cardarena_services.store.database import Database

LadderName = Annotated[str, typer.Argument(metavar="LADDER")]


def choose_database(
    context: typer.Context,
    data: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR",
            help=f"The folder of `up`. Default: CARDARENA_DATABASE_URL, or {DEFAULT_PATH}.",
        ),
    ] = None,
) -> None:
    """Manage an arena's owners, ladders, seasons and data."""
    context.obj = data


def database_of(context: typer.Context) -> "Database":
    from cardarena_services.runtime.settings import load_settings
    from cardarena_services.store.schema import open_database

    settings = load_settings()
    if context.obj is not None or not settings.database_url:
        folder = DataFolder(context.obj or DEFAULT_PATH)
        if not folder.database.exists():
            raise BadInput(
                f"{folder.path} holds no arena: give --data DIR or set CARDARENA_DATABASE_URL"
            )
        settings = settings.model_copy(update={"database_url": folder.database_url})
    return open_database(settings)


@contextmanager
def transaction(context: typer.Context) -> "Iterator[Session]":
    with database_of(context).writing() as session:
        yield session
