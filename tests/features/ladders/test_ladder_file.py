from dataclasses import replace

import pytest

from cardarena import BadInput, game_names
from cardarena.house import house_bots
from cardarena_services.features.bots.models import BotVersion
from cardarena_services.features.ladders.ladder_file import planned_ladders
from cardarena_services.features.ladders.lookup import enabled_ladders, ladder_named
from cardarena_services.features.ladders.preparation import prepare_ladders
from cardarena_services.features.matches.models import Match
from cardarena_services.matchmaking.pool import read_pools
from harness.played import house_version, queue_match
from harness.support import ROOT

MATGO = """[ladders.matgo]
game = "gostop"
seats = 2
options = { rules = "standard" }
clock = { bank = 30, increment = 0.5 }
"""


def plans(tmp_path, text, encoding="utf-8"):
    path = tmp_path / "ladders.toml"
    path.write_bytes(text.encode(encoding))
    return planned_ladders(path)


def prepare(database, planned):
    with database.writing() as session:
        prepare_ladders(session, planned)
        return [ladder.name for ladder in enabled_ladders(session)]


def test_a_ladder_is_added_and_taken_away_by_the_settings(database, tmp_path):
    assert prepare(database, plans(tmp_path, MATGO)) == [*game_names(), "matgo"]
    with database.reading() as session:
        matgo = ladder_named(session, "Matgo")
    assert (matgo.seats, matgo.options["rules"], matgo.bank_seconds) == (2, "standard", 30)
    assert prepare(database, plans(tmp_path, "")) == game_names()


def test_only_the_named_house_bots_play_and_the_first_anchors_if_steady_is_not_one(
    database, tmp_path
):
    def seated(names):
        prepare(database, plans(tmp_path, f"[ladders.kadi]\nhouse_bots = {names}"))
        with database.reading() as session:
            ladder = ladder_named(session, "kadi")
            (pool,) = read_pools(session, [ladder], [], {})
            return {each.version_id for each in pool.active}, pool.anchor.version_id

    ids = random, steady = [house_version(database, name) for name in ("random", "steady")]
    assert seated(["House:Random", "steady"]) == (set(ids), steady)
    assert seated(["random"]) == ({random}, random)


def test_a_ladders_rules_cannot_change_under_its_ratings(database, tmp_path):
    with pytest.raises(BadInput, match=r"ladders\.kadi: its ratings were earned at `kadi seats=3`"):
        prepare(database, plans(tmp_path, "[ladders.kadi]\nseats = 4\n"))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_like_a_clean_one(tmp_path, encoding):
    saved = MATGO.replace("game", "Game").replace("gostop", "GoStop").replace("\n", "\r\n\r\n")
    assert str(plans(tmp_path, saved, encoding)[-1].game) == str(plans(tmp_path, MATGO)[-1].game)


def test_every_ladder_in_the_example_file_is_valid(tmp_path):
    head, _, commented = (ROOT / "deploy/ladders.toml").read_text().partition("\n# [")
    text = f"{head}\n[" + commented.replace("\n# ", "\n")
    assert {"kadi-slow", "kadi-announce", "matgo"} <= {plan.name for plan in plans(tmp_path, text)}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[ladder.x]", "unknown key 'ladder'"),
        ("[[ladders]]", "write each one as a table"),
        ("[ladders.x]", "ladders.x.game: say which game"),
        ("[ladders.x]\ngame = 'poker'", "ladders.x.game: unknown game 'poker'"),
        ("[ladders.kadi]\ngame = 'kaboom'", "must play kadi"),
        ("[ladders.kadi]\nseat = 3", "ladders.kadi.seat: unknown key 'seat': choose from game"),
        ("[ladders.kadi]\nseats = 9", "ladders.kadi.seats: kadi seats 2 to 5, not 9"),
        ("[ladders.kadi]\nseats = '3'", "ladders.kadi.seats: must be a valid integer"),
        ("[ladders.kadi.options]\nhand_size = 9", "ladders.kadi.options: option hand_size must"),
        ("[ladders.kadi.clock]\nbank = -1", "ladders.kadi.clock.bank: must be greater than 0"),
        ("[ladders.kadi]\nclock = { table = 9, bank = 5 }", "ladders.kadi.clock: table takes the"),
        ("[ladders.kadi]\nclock = 5", "ladders.kadi.clock: must be a table"),
        ("[ladders.kadi]\nhouse_bots = ['wise']", "house_bots: unknown kadi house bot 'wise'"),
        ("[ladders.kadi]\nhouse_bots = []", "ladders.kadi.house_bots: name at least one"),
        ("[ladders.kadi]\nhouse_bots = 'steady'", "house_bots: must be a valid list"),
        ("[ladders.kadi]\nrank_by = 'chips'", "rank_by: must be 'place' or 'score'"),
        ("[ladders.kaboom]\nrank_by = 'score'", "rank_by: kaboom cannot be ranked by score"),
        ("[ladders.kadi\n", "is not valid TOML"),
    ],
)
def test_a_mistake_is_reported_by_its_key(tmp_path, text, words):
    with pytest.raises(BadInput) as error:
        plans(tmp_path, text)
    assert words in str(error.value)


def test_a_changed_house_bot_is_a_new_version_and_the_old_ones_matches_are_void(
    database, monkeypatch
):
    old, steady = house_version(database, "beginner"), house_version(database, "steady")
    stale, sound = (queue_match(database, [first, steady, steady]) for first in (old, steady))
    bots = house_bots("kadi")
    monkeypatch.setitem(bots, "beginner", replace(bots["beginner"], version=99))

    prepare(database, planned_ladders(None))

    with database.reading() as session:
        assert session.get(BotVersion, old).status == "superseded"
        assert [session.get(Match, each).status for each in (stale, sound)] == ["void", "queued"]
