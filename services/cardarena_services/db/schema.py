"""Keeps the database's schema and the code in step, through Alembic."""

import time
from pathlib import Path

from sqlalchemy import Connection, inspect, text
from sqlalchemy.exc import DBAPIError

from cardarena.errors import CardarenaError
from cardarena_services.db.database import Database, take_lock
from cardarena_services.runtime.logs import brief
from cardarena_services.runtime.settings import Settings

MIGRATIONS = Path(__file__).parent / "migrations"
_PATIENCE_SECONDS = 10


def _known_revisions() -> list[str]:
    """Each migration's file is named for its revision, and they sort in order."""
    return sorted(path.name[:4] for path in (MIGRATIONS / "versions").glob("[0-9]*.py"))


def check_known(revision: str) -> None:
    if revision not in _known_revisions():
        raise CardarenaError(
            f"the data has schema {revision}, from a newer cardarena than this: upgrade first"
        )


def revision_of(connection: Connection) -> str | None:
    """None for an empty database."""
    if not inspect(connection).has_table("alembic_version"):
        return None
    revision: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    if revision is not None:
        check_known(revision)
    return revision


def is_current(database: Database) -> bool:
    """Waits a little for a database that is still starting."""
    give_up_at = time.monotonic() + _PATIENCE_SECONDS
    while True:
        try:
            with database.engine.connect() as connection:
                return revision_of(connection) == _known_revisions()[-1]
        except DBAPIError as error:
            if database.engine.name == "sqlite" or time.monotonic() > give_up_at:
                raise CardarenaError(f"cannot open the database: {brief(error)}") from None
            time.sleep(0.5)


def upgrade(connection: Connection, revision: str) -> None:
    # Imported late: it is slow to load, and no running service needs it.
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, revision)


def migrate(database: Database) -> None:
    """Safe to run twice, and from two places at once."""
    if not is_current(database):
        with database.writing() as session:
            take_lock(session, "migration")
            upgrade(session.connection(), "head")


def open_database(settings: Settings) -> Database:
    """Refuses one whose schema is not this code's."""
    database = Database(settings.required("database_url"))
    if not is_current(database):
        raise CardarenaError("the database's schema is out of date: run `cardarena migrate`")
    return database
