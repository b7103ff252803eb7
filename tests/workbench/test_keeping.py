"""`--out`, with bots that are programs."""

import json

import pytest
from playwright.sync_api import expect

import cardarena
from cardarena import BadInput

COUNTING = """
    def act(turn):
        with open("../asked", "a") as file:
            file.write("x")
        return turn.rng.choice(turn.legal)
"""
HOUSE = ["house:random", "house:beginner", "house:steady"]


def replays_in(folder):
    return {file.name: file.read_text() for file in (folder / "replays").iterdir()}


@pytest.mark.parametrize(
    ("command", "tables"),
    [("match", "--tables"), ("duel", "--max-tables"), ("tournament", "--tables")],
)
def test_a_run_is_the_same_kept_or_not_plays_nothing_twice_and_can_grow(command, tables, laptop):
    laptop.write("mine/bot.py", COUNTING)

    def play(count, *more):
        given = "holdem", "mine", "house:steady", "--option", "hands=2", tables, count, "--json"
        report = json.loads(laptop.ok(command, *given, *more))
        bots = [bot | {"seconds_per_turn": 0} for bot in report["bots"]]
        return report | {"seconds": 0, "bots": bots}, (laptop.folder / "asked").stat().st_size

    out = laptop.folder / "mine/results"  # Inside the bot, of which it is no part.
    plain, asked = play(10, "--seed", 1)
    assert play(10, "--seed", 1, "--out", out) == (plain, 2 * asked)
    assert play(10, "--out", out) == (plain, 2 * asked)
    first = replays_in(out)
    more, _ = play(16, "--out", out)
    assert (len(first), len(replays_in(out)), more["tables"]) == (10, 16, 16)
    assert first.items() <= replays_in(out).items()
    assert json.loads((out / "result.json").read_text())["tables"] == 16


def test_a_bot_joins_a_tournament_and_only_its_own_tables_are_played(tmp_path):
    settings = {"options": {"hands": 2}, "out": tmp_path, "jobs": 1}
    cardarena.run_tournament("holdem", HOUSE, tables=12, **settings)
    first = replays_in(tmp_path)
    report = cardarena.run_tournament("holdem", [*HOUSE, "house:caller"], tables=24, **settings)
    added = [text for name, text in replays_in(tmp_path).items() if name not in first]
    assert [bot.tables for bot in report.bots] == [12] * 4
    assert len(added) == 12 and all("house:caller" in text for text in added)


def test_the_house_bot_that_filled_a_seat_keeps_its_tables_when_a_bot_joins(tmp_path):
    settings = {"seats": 3, "tables": 6, "out": tmp_path, "jobs": 1}
    cardarena.run_tournament("kadi", HOUSE[:2], **settings)
    report = cardarena.run_tournament("kadi", [*HOUSE[:2], "house:learned"], **settings)
    assert [bot.tables for bot in report.bots + report.fillers] == [12, 12, 6, 6]


def test_other_settings_are_refused_with_the_difference(tmp_path):
    (bot := tmp_path / "bot.py").write_text("act = lambda turn: turn.legal[0]")
    usual = {"bots": [bot, HOUSE[0]], "tables": 4, "seed": 1, "out": tmp_path / "run", "jobs": 1}
    cardarena.run_match("kadi", **usual)
    before = replays_in(tmp_path / "run")
    for change, difference in (
        ({"seed": 2}, "seed was 1, and is now 2"),
        ({"options": {"hand_size": 3}}, "hand_size was 4, and is now 3"),
        ({"bank": 1}, "bank was not set, and is now 1"),
        ({"tables": 2}, "has 4 tables"),
        ({"bots": [HOUSE[0], bot]}, "bot 2 was house:random"),
        ({"out": bot}, "cannot keep a run"),
    ):
        with pytest.raises(BadInput, match=difference):
            cardarena.run_match("kadi", **usual | change)
    bot.write_text("act = lambda turn: turn.legal[-1]")
    with pytest.raises(BadInput, match=r"bot\.py's hash was"):
        cardarena.run_match("kadi", **usual)
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(BadInput, match="has its own index"):
        cardarena.run_match("kadi", **usual | {"out": tmp_path})
    assert replays_in(tmp_path / "run") == before


def test_a_run_that_finished_nothing_starts_afresh(tmp_path):
    def gives_up(turn):
        raise cardarena.Abandon("no such model")

    assert not cardarena.run_match("holdem", [gives_up, HOUSE[0]], tables=2, out=tmp_path).tables
    assert cardarena.run_match("holdem", HOUSE[:2], tables=2, out=tmp_path, jobs=1).tables == 2


def test_damaged_progress_is_played_again(tmp_path):
    first = cardarena.run_match("kadi", HOUSE[:2], tables=4, out=tmp_path, jobs=1)
    next(tmp_path.glob(".*/local-*.json")).write_text("[[1")
    again = cardarena.run_match("kadi", HOUSE[:2], tables=4, out=tmp_path, jobs=1)
    assert (again.tables, again.turns) == (4, first.turns)


def test_the_report_of_a_game_for_one_shows_each_players_board(tmp_path, browse):
    cardarena.run_match("shenzhen", HOUSE[::2], tables=1, seed=1, out=tmp_path, jobs=1)
    page = browse(address := (tmp_path / "index.html").as_uri())
    page.goto(address)
    page.locator("#replays a").last.click()
    expect(page.locator(".plate b")).to_have_text("house:steady")
