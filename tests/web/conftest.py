from random import Random
from types import SimpleNamespace

import pytest

from cardarena.kit.chance import secret_from
from cardarena.match import plan
from cardarena_services.db.database import Database
from cardarena_services.db.schema import migrate
from cardarena_services.features.ladders.ladder_file import planned_ladders
from cardarena_services.features.ladders.preparation import prepare_ladders
from cardarena_services.web.play import seating
from harness.dashboard import serving
from harness.quick import not_quick
from tests.web.site import History


def _prepared(folder):
    database = Database(f"sqlite:///{folder / 'arena.db'}")
    migrate(database)
    with database.writing() as session:
        prepare_ladders(session, planned_ladders(None))
    return database


def _history(folder, games=None):
    not_quick("plays a history for Web")
    return History(_prepared(folder), games)


@pytest.fixture(autouse=True)
def _the_same_deals_every_run(monkeypatch):
    """For a Web that runs in this process."""
    monkeypatch.setattr(plan, "secrets", SimpleNamespace(token_bytes=Random(1).randbytes))


@pytest.fixture(scope="module")
def empty_database(tmp_path_factory):
    return _prepared(tmp_path_factory.mktemp("empty"))


@pytest.fixture(scope="module")
def site(empty_database):
    with serving(empty_database, tables_an_address=100) as client:
        yield client


@pytest.fixture
def deal(monkeypatch):
    """Fixes the next tables' cards."""
    return lambda seed: monkeypatch.setattr(seating, "fresh_secret", lambda: secret_from(seed))


@pytest.fixture(scope="session")
def history(tmp_path_factory):
    """Shared, so leave it as it is."""
    return _history(tmp_path_factory.mktemp("history"))


@pytest.fixture
def own_history(tmp_path):
    return _history(tmp_path, ["kadi"])


@pytest.fixture(scope="session")
def web(history):
    with serving(history.database, public_server="arena.test:50051", upload_mb=1) as client:
        yield client
