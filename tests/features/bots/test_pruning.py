from datetime import timedelta

from sqlmodel import select

from cardarena_services.db.database import now
from cardarena_services.features.accounts.owners import sign_up
from cardarena_services.features.bots.archives import read_upload
from cardarena_services.features.bots.models import Upload
from cardarena_services.features.bots.submissions import accept_upload
from cardarena_services.features.bots.versions import activate
from cardarena_services.features.pruning import prune_uploads
from cardarena_services.features.seasons.models import SeasonEntry
from cardarena_services.runtime.settings import Settings
from harness.played import open_season


def test_only_code_that_is_long_out_of_play_is_pruned_and_submitting_restores_it(database):
    def submit(session, text):
        code = read_upload(text.encode(), Settings(), "bot.py")
        return accept_upload(session, Settings(), owner, "kadi", "bot", code)

    def kept():
        with database.reading() as session:
            return set(session.exec(select(Upload.digest)))

    with database.writing() as session:
        owner, _ = sign_up(session, "ada")
        old, entered, playing = (submit(session, f"a = {at}") for at in range(3))
        activate(session, playing.version)
        season = open_season(session, entered.ladder, "spring", table_budget=100_000)
        session.flush()
        session.add(SeasonEntry(season_id=season.id, version_id=entered.version.id))

    assert prune_uploads(database, now() - timedelta(days=1)) == 0
    assert prune_uploads(database, now()) == 1
    assert kept() == {entered.version.fingerprint, playing.version.fingerprint}
    with database.writing() as session:
        assert not submit(session, "a = 0").is_new
    assert old.version.fingerprint in kept()
