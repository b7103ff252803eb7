"""An operator's game in the ladders file: brought, edited, failing and removed."""

import pytest

from cardarena import BadInput
from cardarena.games import OURS
from cardarena.v1.engine_pb2 import VoidTable
from cardarena_services.features.bots.models import BotVersion
from cardarena_services.features.ladders.ladder_file import planned_ladders
from cardarena_services.features.ladders.lookup import ladder_named
from cardarena_services.features.ladders.preparation import prepare_ladders
from cardarena_services.features.matches.game_failures import UNEXPLAINED, record_failures
from cardarena_services.features.matches.models import Match
from cardarena_services.features.matches.replays import NoteReader
from cardarena_services.features.refusals import NotFound
from cardarena_services.web.queries import matches
from cardarena_services.web.queries.ladders import facts_of
from harness.played import add_bot, add_match, house_version, queue_match
from tests.own_games import KUHN, edited

VISITOR = NoteReader(None, organiser=False)

HIGHER_STAKES = edited(KUHN, "stake = 2 if", "stake = 3 if")


def frames_of(session, match, table):
    return matches.frames(session, matches.TableAddress(VISITOR, match, table), None)


@pytest.fixture
def restart(database, tmp_path, monkeypatch):
    """Prepares the arena with this text as its game, or none. Gives the warnings."""
    starts = iter(range(100))

    def start(text, more=""):
        # A process imports a file once, so each start has its own.
        folder = tmp_path / f"start-{next(starts)}"
        (folder / "games").mkdir(parents=True)
        (folder / "games/kuhn.py").write_text(text or "")
        ladder = f'[ladders.course]\ngame = "games/kuhn.py"\n{more}' if text else ""
        (folder / "ladders.toml").write_text(ladder)
        monkeypatch.setenv("CARDARENA_GAMES", "")
        with database.writing() as session:
            return prepare_ladders(session, planned_ladders(folder / "ladders.toml"))

    return start


def played(database):
    lineup = {house_version(database, "random", "course"): "random"}
    lineup[add_bot(database, "ada", ladder="course")] = "random"
    return add_match(database, lineup, tables=20, ladder="course")


def test_a_path_is_relative_to_the_file_and_a_folders_games_get_standard_ladders(
    tmp_path, monkeypatch
):
    (tmp_path / "dropped").mkdir()
    for name in ("kuhn.py", "dropped/other.py"):
        (tmp_path / name).write_text(KUHN)
    file = tmp_path / "ladders.toml"
    file.write_text('[ladders.course]\ngame = "kuhn.py"\n[ladders.skat]\ngame = "openspiel:skat"')
    monkeypatch.setenv("CARDARENA_GAMES", str(tmp_path / "dropped"))
    plans = [(plan.name, plan.game.name, plan.rank_by) for plan in planned_ladders(file)]
    assert plans[len(OURS) :] == [
        ("other", "other", "score"),
        ("course", "kuhn", "score"),
        ("skat", "openspiel:skat", "score"),
    ]
    file.write_text('[ladders.course]\ngame = "gone.py"')
    with pytest.raises(BadInput, match=r"ladders.course.game: .*gone.py: there is no such file"):
        planned_ladders(file)


def test_a_broken_game_stops_the_start_rather_than_closing_its_ladder(tmp_path, monkeypatch):
    (tmp_path / "kuhn.py").write_text("def (")
    monkeypatch.setenv("CARDARENA_GAMES", str(tmp_path))
    with pytest.raises(BadInput, match=r"kuhn\.py failed to import: SyntaxError"):
        planned_ladders(None)


def test_an_edit_that_would_spoil_replays_needs_a_new_rules_version(database, restart):
    assert restart(KUHN) == []
    match = played(database)
    assert restart(KUHN) == []
    (warning,) = restart(KUHN + "# A comment.")
    assert "The latest 20 tables of the course ladder replay as before" in warning
    with pytest.raises(BadInput, match=r"without a new rules version.*newest_rules = 2"):
        restart(HIGHER_STAKES)

    newer = edited(HIGHER_STAKES, "    seats = 2", "    seats = newest_rules = 2")
    assert "no longer plays rules version 1" in restart(newer)[0]
    with database.reading() as session, pytest.raises(NotFound, match="changed or removed"):
        [frames_of(session, match, table) for table in range(20)]
    assert restart(edited(newer, "= 3 if", "= 1 + self.rules_version if")) == []
    with database.reading() as session:
        assert all(frames_of(session, match, table) for table in range(20))


def test_history_stays_readable_when_the_game_is_removed(database, restart):
    restart(KUHN)
    match = played(database)
    with database.reading() as session:
        ladder = ladder_named(session, "course")
    before = "".join(matches.history_lines(database, ladder, None, None, VISITOR))
    restart(None)
    assert "".join(matches.history_lines(database, ladder, None, None, VISITOR)) == before != ""
    with database.reading() as session:
        assert facts_of(ladder_named(session, "course")).title == "kuhn: course"
        with pytest.raises(NotFound, match="its result is kept"):
            frames_of(session, match, 0)


def test_bots_that_lie_with_the_rules_are_said_not_to_be_withheld(restart):
    game = edited(
        KUHN, "    seats = 2", "    seats, bots = 2, {'first': lambda turn: turn.legal[0]}"
    )
    (warning,) = restart(game, "withhold_house_code = true")
    assert "cannot withhold first" in warning


def fail(database, *lineup, last=0):
    match = queue_match(database, lineup)
    with database.writing() as session:
        void = VoidTable(reason="KeyError", last_entrant=last)
        return record_failures(session, session.get_one(Match, match), [void])


def statuses(database, *versions):
    with database.reading() as session:
        paused = ladder_named(session, "kadi").paused
        return paused, [session.get_one(BotVersion, each).status for each in versions]


def test_the_bot_that_failures_have_in_common_is_paused_and_then_the_ladder(database):
    house = house_version(database, "steady"), house_version(database, "random")
    cheat, rival = add_bot(database, "eve", "cheat"), add_bot(database, "ada")
    said = [fail(database, rival, cheat, house[0], last=1) for _ in range(3)]
    assert said == ["", "", "the bot cheat"]
    # Those three are explained, so they do not count against the bot that sat through them.
    assert fail(database, rival, *house) == ""
    assert statuses(database, cheat, rival) == (False, ["paused", "active"])
    assert [fail(database, *house) for _ in range(3)] == ["", "", "the kadi ladder"]
    assert statuses(database, cheat, rival) == (True, ["active", "active"])
    assert fail(database, cheat, *house) == ""


@pytest.mark.parametrize(("owners", "each"), [(UNEXPLAINED, 1), (3, 3)])
def test_failures_that_go_on_whoever_plays_pause_the_ladder(database, owners, each):
    house = house_version(database, "steady")
    bots = [add_bot(database, f"owner{number}") for number in range(owners)]
    said = [fail(database, bot, house) for bot in bots for _ in range(each)]
    assert said.index("the kadi ladder") == len(said) - 1
    assert statuses(database, *bots) == (True, ["active"] * owners)
