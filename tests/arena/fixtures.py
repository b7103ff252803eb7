"""Running arenas, for tests anywhere in the suite."""

import shutil

import pytest
from sqlmodel import col, select

from cardarena_services.db.database import Database
from cardarena_services.db.schema import migrate
from cardarena_services.features.accounts.models import Owner
from cardarena_services.features.bots.models import Bot, BotVersion, VersionStatus
from cardarena_services.features.bots.own_bots import retire_all
from cardarena_services.features.ladders.ladder_file import planned_ladders
from cardarena_services.features.ladders.preparation import prepare_ladders
from harness.servers import Postgres
from harness.stack import Stack, only_ladders
from tests.own_games import KUHN

PASSWORD = "the organiser's, and nobody else's"
SHARED_LADDERS = """
[ladders.blitz]
game = "kadi"
seats = 2
clock = { bank = 1.5, increment = 0.01, startup = 1 }

[ladders.contest]
game = "kadi"
hosted_only = true
withhold_house_code = true

[ladders.cup]
game = "kuhn.py"
"""
LOW_LIMITS = {
    "lease_seconds": 5,
    "behind_proxy": True,
    "signups_an_hour": 30,
    "uploads_an_hour": 2,
    "challenges_an_hour": 2,
    "failed_logins_a_minute": 60,
    "streams_an_owner": 2,
}


@pytest.fixture(scope="session")
def postgres():
    server = Postgres()
    try:
        yield server.start()
    finally:
        server.close()


@pytest.fixture(scope="session")
def shared_arena(postgres, tmp_path_factory):
    folder = tmp_path_factory.mktemp("arena")
    (folder / "kuhn.py").write_text(KUHN)
    settings = {"grace_seconds": 8, "match_seconds": 1, "organiser_password": PASSWORD}
    options = {"ladders": SHARED_LADDERS, "settings": settings}
    with Stack(postgres, folder, without=["house-worker"], **options) as stack:
        yield stack


@pytest.fixture
def arena(shared_arena):
    """Shared by the whole run, so leave its services up.

    It has no house worker, and its bots are retired after each test, so it rests between them.
    """
    yield shared_arena
    with shared_arena.database.writing() as session:
        in_play = col(BotVersion.status).in_((VersionStatus.ACTIVE, VersionStatus.TRIAL))
        hosting = select(Bot.owner_id).join(BotVersion).where(in_play, BotVersion.kind == "hosted")
        for owner in session.exec(select(Owner).where(col(Owner.id).in_(hosting))).all():
            retire_all(session, owner, "its test ended")


@pytest.fixture
def user(arena):
    """Signed up to the shared arena."""
    user = arena.user()
    yield user
    user.close()


@pytest.fixture(scope="session")
def breakable_arena(postgres, tmp_path_factory):
    """One Kadi ladder with short leases and low quotas. Start again any service that you kill."""
    options = {"ladders": only_ladders("kadi"), "settings": LOW_LIMITS, "without": ["house-worker"]}
    with Stack(postgres, tmp_path_factory.mktemp("arena"), **options) as stack:
        yield stack


@pytest.fixture(scope="session")
def migrated_postgres(postgres):
    """The name of a database to copy, which is quicker than migrating."""
    migrate(database := Database(postgres.new_database()))
    database.engine.dispose()
    return database.engine.url.database


@pytest.fixture(scope="session")
def migrated_sqlite(tmp_path_factory):
    file = tmp_path_factory.mktemp("migrated") / "arena.db"
    migrate(database := Database(f"sqlite:///{file}"))
    database.engine.dispose()
    return file


@pytest.fixture(params=["postgres", "sqlite"])
def database(request, tmp_path):
    """Migrated, with the standard ladders and no service running, on each kind in turn."""
    migrated = request.getfixturevalue(f"migrated_{request.param}")
    if request.param == "postgres":
        url = request.getfixturevalue("postgres").new_database(like=migrated)
    else:
        url = f"sqlite:///{shutil.copy(migrated, tmp_path)}"
    database = Database(url)
    with database.writing() as session:
        prepare_ladders(session, planned_ladders(None))
    yield database
    database.engine.dispose()
