"""Which database an admin command works on."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Annotated

import typer

from cardarena.errors import BadInput, CardarenaError
from cardarena.files import writing
from cardarena_services.db.database import Database
from cardarena_services.db.schema import open_database
from cardarena_services.features.organising.organiser import Action, ActionOf, Done, Organiser, P
from cardarena_services.runtime.settings import load_settings
from cardarena_services.up.folder import DEFAULT_PATH, DataFolder

LadderName = Annotated[str, typer.Argument(metavar="LADDER")]
Yes = Annotated[bool, typer.Option("--yes", help="Without it, this first says what it would do.")]


def folder_of(context: typer.Context) -> DataFolder | None:
    """None if the database is named by its URL."""
    if context.obj is None and load_settings().database_url:
        return None
    return DataFolder(context.obj or DEFAULT_PATH)


def database_of(context: typer.Context) -> Database:
    settings = load_settings()
    if folder := folder_of(context):
        if not folder.database.exists():
            raise BadInput(
                f"{folder.path} holds no arena: give --data DIR or set CARDARENA_DATABASE_URL"
            )
        settings = settings.model_copy(update={"database_url": folder.database_url})
    return open_database(settings)


def organiser_of(context: typer.Context) -> Organiser:
    return Organiser(database_of(context), "the command line")


def do(context: typer.Context, action: ActionOf[P], *given: P.args, **named: P.kwargs) -> None:
    _tell(action(organiser_of(context), *given, **named))


def _tell(done: Done) -> None:
    print(done.token or done.code or done.text)
    if done.warning:
        print(f"Warning: {done.warning}.", file=sys.stderr)


def do_foreseen(context: typer.Context, action: Action, *, yes: bool) -> None:
    organiser = organiser_of(context)
    if not yes:
        print(organiser.foresee(action), file=sys.stderr)
        if not (sys.stdin.isatty() and typer.confirm("Go on?", err=True)):
            raise CardarenaError("nothing was changed: --yes does it without asking")
    _tell(action(organiser))


@contextmanager
def written(file: Path) -> Iterator[IO[bytes]]:
    """The file appears only once it is whole, readable by its owner alone. - is standard output."""
    if str(file) == "-":
        yield sys.stdout.buffer
        return
    if file.is_dir():
        raise BadInput(f"{file} is a folder: name a file to write")
    with writing(file, private=True) as out:
        yield out


@contextmanager
def opened(file: Path) -> Iterator[IO[bytes]]:
    """- is standard input."""
    if str(file) == "-":
        yield sys.stdin.buffer
        return
    try:
        source = file.open("rb")
    except OSError as error:
        raise BadInput(f"cannot read {file}: {error.strerror}") from None
    with source:
        yield source
