import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text

from cardarena import CardarenaError
from cardarena_services.db.schema import migrate, open_database
from cardarena_services.features import all_tables
from cardarena_services.runtime.settings import Settings


def test_the_migrations_give_the_schema_that_the_models_describe(database):
    migrate(database)
    with database.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), all_tables()) == []


def test_a_database_newer_than_the_code_is_refused(database):
    with database.writing() as session:
        session.exec(text("UPDATE alembic_version SET version_num = '9999'"))
    url = database.engine.url.render_as_string(hide_password=False)

    for attempt in (lambda: migrate(database), lambda: open_database(Settings(database_url=url))):
        with pytest.raises(CardarenaError, match="from a newer cardarena"):
            attempt()


def test_a_service_will_not_start_before_the_migration(tmp_path):
    with pytest.raises(CardarenaError, match="run `cardarena migrate`"):
        open_database(Settings(database_url=f"sqlite:///{tmp_path / 'empty.db'}"))
