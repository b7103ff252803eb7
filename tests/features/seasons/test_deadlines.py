"""What an owner enters is what stood at their own deadline."""

from datetime import timedelta

import pytest
from sqlalchemy import update
from sqlmodel import select

from cardarena_services.db.database import now
from cardarena_services.features.accounts.owners import owner_named
from cardarena_services.features.bots import own_bots
from cardarena_services.features.bots.archives import read_upload
from cardarena_services.features.bots.models import Bot, BotVersion
from cardarena_services.features.bots.submissions import accept_upload
from cardarena_services.features.bots.versions import activate
from cardarena_services.features.ladders.lookup import ladder_named
from cardarena_services.features.organising import seasons
from cardarena_services.features.organising.organiser import Organiser
from cardarena_services.features.ratings.evidence import running_ranking
from cardarena_services.features.ratings.refit import Refitter
from cardarena_services.features.refusals import NotNow
from cardarena_services.features.seasons.final import advance_seasons
from cardarena_services.features.seasons.models import Extension, FrozenEntry, Season, SeasonEntry
from cardarena_services.runtime.settings import Settings
from harness.played import add_bot
from tests.features.seasons.contest import QUITS, Contest

TOMORROW = now() + timedelta(days=1)
quickly = pytest.mark.parametrize("database", ["sqlite"], indirect=True)


class Term:
    """Nothing notices a deadline until `entries` is asked for, as if Matchmaking were down."""

    def __init__(self, database):
        self.database, self.organiser = database, Organiser(database, "a test")
        seasons.open_season(self.organiser, "kadi", "term", TOMORROW, 100)

    def reach(self, deadline):
        with self.database.writing() as session:
            session.exec(update(deadline).values(closes_at=now()))

    def submit(self, owner, bot="bot"):
        code = read_upload(f"act = '{now()}'".encode(), Settings(), "bot.py")
        with self.database.writing() as session:
            found = owner_named(session, owner)
            return accept_upload(session, Settings(), found, "kadi", bot, code).version.id

    def judge(self, version, *, passes=True):
        with self.database.writing() as session:
            session.get(BotVersion, version).status = "rejected"
            if passes:
                activate(session, session.get(BotVersion, version))
        return version

    def retire(self, version):
        with self.database.writing() as session:
            own_bots.retire(session, session.get(Bot, session.get(BotVersion, version).bot_id))

    def told(self, owner):
        with self.database.reading() as session:
            (deadline,) = own_bots.account_of(session, owner_named(session, owner)).deadlines
        return deadline.bot, deadline.version, deadline.frozen

    def entries(self):
        with self.database.writing() as session:
            advance_seasons(session, [ladder_named(session, "kadi")])
            return set(session.exec(select(SeasonEntry.version_id)))


@quickly
@pytest.mark.parametrize("passes", [True, False])
def test_nothing_done_while_the_season_waits_for_a_trial_switches_an_entry(database, passes):
    _, entered = add_bot(database, "ada", "spare"), add_bot(database, "ada", "entered")
    earlier, term = add_bot(database, "bob"), Term(database)
    in_time = term.submit("bob")
    term.reach(Season)

    term.retire(entered)
    term.judge(term.submit("ada", "late"))
    assert term.told("ada") == ("entered", 1, True)
    for switch in (lambda: term.retire(in_time), lambda: term.submit("bob")):
        with pytest.raises(NotNow, match="still on trial"):
            switch()
    assert not term.entries()
    term.judge(in_time, passes=passes)
    term.retire(in_time)
    assert term.entries() == {entered, in_time if passes else earlier}


@quickly
def test_entries_freeze_before_any_rating_that_comes_after_the_deadline(database):
    entered, term = add_bot(database, "ada"), Term(database)
    with database.writing() as session:
        ranking = running_ranking(session, ladder_named(session, "kadi").id)
        ranking.revision, ranking.countings = ranking.revision + 1, 1
    term.reach(Season)
    Refitter(database).refit(ranking.id)
    with database.reading() as session:
        assert entered in session.exec(select(FrozenEntry.version_id)).all()


def test_the_final_waits_for_an_extension_while_the_others_stay_frozen(database):
    on_time, _, term = add_bot(database, "ada"), add_bot(database, "bob"), Term(database)
    with pytest.raises(NotNow, match="still open to everyone"):
        seasons.extend(term.organiser, "kadi", "bob", TOMORROW - timedelta(hours=1))
    seasons.extend(term.organiser, "kadi", "bob", TOMORROW + timedelta(hours=1))
    term.reach(Season)
    assert not term.entries()

    term.judge(term.submit("ada"))
    late = term.judge(term.submit("bob"))
    with database.writing() as session:
        own_bots.enter(session, owner_named(session, "bob"), "kadi", "bot", 2)
        with pytest.raises(NotNow, match="has passed"):
            own_bots.enter(session, owner_named(session, "ada"), "kadi", "bot", 2)
    assert (term.told("ada"), term.told("bob")) == (("bot", 1, True), ("bot", 2, False))
    term.reach(Extension)
    term.judge(term.submit("bob"))
    assert term.entries() == {on_time, late}


def test_an_extension_given_during_the_final_begins_it_again(database, tmp_path):
    contest = Contest(database, tmp_path, ["steady", QUITS], 400)
    contest.play_until(lambda result: result.rows[0].tables)
    organiser = Organiser(database, "a test")

    def extend(organiser):
        return seasons.extend(organiser, "cup", "late", TOMORROW)

    add_bot(database, "late", ladder="cup")
    assert "begins again" in organiser.foresee(extend) and contest.result().status == "final"
    extend(organiser)
    add_bot(database, "o1", "newer", ladder="cup")
    contest.schedule()
    assert contest.result().status == "open"
    seasons.freeze(organiser, "cup")
    rows = contest.play_out().rows
    assert {(row.owner, row.bot) for row in rows} == {(at, "bot") for at in ("o0", "o1", "late")}
    assert len({row.tables for row in rows}) == 1
