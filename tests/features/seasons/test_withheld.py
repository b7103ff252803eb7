"""What a season withholds from its entrants: the house bots, mirrored deals and the seeding."""

import pytest
from sqlmodel import select

from cardarena_services.features.accounts.owners import find_owner, sign_up
from cardarena_services.features.bots import own_bots
from cardarena_services.features.bots.archives import read_upload
from cardarena_services.features.bots.connecting import describe_ladder
from cardarena_services.features.bots.house_code import why_withheld
from cardarena_services.features.bots.models import BotVersion
from cardarena_services.features.bots.submissions import accept_upload
from cardarena_services.features.bots.versions import activate
from cardarena_services.features.ladders.lookup import ladder_named
from cardarena_services.features.matches.models import Match, Purpose
from cardarena_services.features.organising import seasons
from cardarena_services.features.organising.organiser import Organiser
from cardarena_services.features.people.tables import willing_bots
from cardarena_services.features.refusals import NotNow
from cardarena_services.features.seasons.hiding import public_side
from cardarena_services.features.seasons.knockout import begin_knockout, ties_of
from cardarena_services.features.seasons.models import Season
from cardarena_services.matchmaking.pool import read_pools
from cardarena_services.matchmaking.queueing import queue_match as queue_lineup
from cardarena_services.runtime.settings import Settings
from harness.played import add_bot, house_version, queue_match
from harness.support import zip_of
from tests.features.seasons.contest import DRAWS, Contest

ACT = "\ndef act(turn):\n    return turn.legal[0]\n"
CLONE = "from cardarena.games.kadi.house import BOTS"


def why(files):
    return why_withheld(read_upload(zip_of(files), Settings()).archive)


@pytest.mark.parametrize(
    "line",
    [
        CLONE,
        "from cardarena.games.holdem import equity, house",
        "import cardarena.games.gostop.house.playout as w",
        "from cardarena.house import Search, house_search",
        "from cardarena import house",
        "from cardarena.house.climbing import *",
        "def later(): from cardarena.house import house_bot",
    ],
)
def test_an_import_of_a_house_player_is_found_with_its_place(line):
    assert "(bot.py, line 1)" in why({"bot.py": line + ACT})
    assert "(brain.py, line 1)" in why({"bot.py": "import brain" + ACT, "brain.py": line})
    assert not why({"bot.py": ACT, "train.py": line})


@pytest.mark.parametrize(
    "line",
    [
        "from cardarena.house.search import Search, lead",
        "from cardarena.house import Search",
        "from cardarena.games.holdem import equity",
        "import house_bot, cardarena",
        f"if __name__ == '__main__':\n    {CLONE}",
        f"# {CLONE}",
        "(" * 5000,
    ],
    ids=range(7),
)
def test_search_with_ones_own_policy_and_code_that_never_runs_are_let_through(line):
    assert not why({"bot.py": line + ACT})


def test_an_import_in_a_try_counts_only_until_the_bot_has_been_tried_without_it():
    copes = read_upload(zip_of({"bot.py": f"try: {CLONE}\nexcept OSError: pass{ACT}"}), Settings())
    assert not why_withheld(copes.archive)
    assert "(bot.py, line 1)" in why_withheld(copes.archive, untried=True)


def upload(database, name, text):
    code = read_upload(zip_of({"bot.py": text + ACT}), Settings())
    with database.writing() as session:
        owner = find_owner(session, "ada") or sign_up(session, "ada")[0]
        version = accept_upload(session, Settings(), owner, "kadi", name, code).version
        activate(session, version)
        return version.id


def test_an_earlier_upload_that_imports_them_is_set_aside_and_forfeits_nothing(database):
    organiser = Organiser(database, "a test")
    upload(database, "own", CLONE)
    own, clone = upload(database, "own", ""), upload(database, "clone", CLONE)
    queued = queue_match(database, [clone, own, house_version(database, "steady")])

    def facts():
        with database.reading() as session:
            told = describe_ladder(session, ladder_named(session, "kadi")).withhold_house_code
            statuses = [session.get(BotVersion, each).status for each in (own, clone)]
            return told, *statuses, session.get(Match, queued).status

    seasons.open_season(organiser, "kadi", "term", None, 100, house_code=True)
    assert facts() == (False, "active", "active", "queued")
    assert "1 upload" in seasons.set_house_code(organiser, "kadi", allowed=False).text
    assert facts() == (True, "active", "rejected", "void")
    with database.reading() as session:
        assert (
            "set aside for season term, as it imports"
            in session.get(BotVersion, clone).status_reason
        )
    with (
        pytest.raises(NotNow, match="version 1 cannot be your entry"),
        database.writing() as session,
    ):
        own_bots.enter(session, find_owner(session, "ada"), "kadi", "own", 1)


def test_in_a_season_the_ladder_deals_afresh_and_its_bots_sit_with_no_person(database):
    add_bot(database, "ada")

    def mirrored_and_willing():
        with database.writing() as session:
            (pool,) = read_pools(session, [ladder_named(session, "kadi")], [], {})
            lineup = [next(each for each in pool.active if each.hosted), pool.anchor, pool.anchor]
            rotated = queue_lineup(session, pool, lineup, 6, Purpose.LADDER).rotated
        with public_side(database).reading() as session:
            return rotated, bool(willing_bots(session, "kadi"))

    assert mirrored_and_willing() == (True, True)
    seasons.open_season(Organiser(database, "a test"), "kadi", "term", None, 100)
    assert mirrored_and_willing() == (False, False)


def test_while_the_standings_are_hidden_a_knockout_is_drawn_by_lot(database, tmp_path):
    contest = Contest(database, tmp_path, [DRAWS] * 3, 48)
    seasons.hide(Organiser(database, "a test"), "cup", None)
    contest.play_out()
    assert all(match.rotated for match in contest.finished())
    byes = set()
    # Any of the three is left out of this many draws once in 10^10 runs.
    for _ in range(60):
        with database.writing() as session, session.begin_nested() as trial:
            begin_knockout(session, season := session.exec(select(Season)).one(), 3, 10)
            byes.add(ties_of(session, season)[0].first_id)
            trial.rollback()
    assert byes == set(contest.ids)
