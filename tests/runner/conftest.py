from contextlib import ExitStack, closing

import pytest

from tests.runner.hosting import Runner


@pytest.fixture(scope="package")
def operators_folder(tmp_path_factory):
    """Readable by bots, but for the data folder inside it."""
    folder = tmp_path_factory.mktemp("operator")
    (folder / "data").mkdir()
    (folder / "data" / "arena.db").write_text("decoy")
    (folder / "openings.txt").write_text("for every bot")
    (folder / "shortcut").symlink_to(folder / "data")
    return folder


@pytest.fixture(scope="package")
def runner(tmp_path_factory, operators_folder):
    settings = {
        "bot_read_paths": operators_folder,
        "bot_hidden_paths": operators_folder / "data",
        "bot_scratch_mb": 8,
    }
    with closing(Runner(tmp_path_factory.mktemp("runner"), **settings)) as runner:
        assert not runner.hosting.refusal
        yield runner


@pytest.fixture(scope="package")
def unconfined(tmp_path_factory):
    """Shows that what the sandbox stops would otherwise succeed."""
    settings = {"landlock": False, "trust_bots": True, "bot_output_mb": 1000}
    with closing(Runner(tmp_path_factory.mktemp("runner"), **settings)) as runner:
        assert runner.hosting.unconfined
        yield runner


@pytest.fixture
def new_runner(tmp_path):
    with ExitStack() as stack:
        yield lambda **options: stack.enter_context(closing(Runner(tmp_path, **options)))
