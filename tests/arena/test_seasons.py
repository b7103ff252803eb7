"""Seasons and disqualification, through the operator's commands on a running arena."""

import csv
import os
import pty
import subprocess
from datetime import UTC, datetime, timedelta
from zipfile import ZipFile

import pytest

from cardarena_services.features.matches.models import Match, Purpose
from cardarena_services.features.seasons.models import Season, SeasonEntry, SeasonStatus
from harness.raw_bot import RawBot
from harness.support import wait_until
from tests.own_games import KUHN_BETS, KUHN_FOLDS


@pytest.fixture
def entered(arena):
    users = [arena.user(), arena.user()]
    for user, code in zip(users, (KUHN_BETS, KUHN_FOLDS), strict=True):
        user.upload(arena, "cup", "main", code)
    return users


def admin(arena, *arguments, status=0):
    done = arena.operator("admin", *arguments)
    assert done.returncode == status, done.stderr
    return done.stdout + done.stderr


def closed(arena, name):
    wanted = Season.name == name, Season.status == SeasonStatus.CLOSED
    (season,) = wait_until(lambda: arena.all(Season, *wanted), f"season {name} to close", 150)
    return season


def test_a_final_ranks_each_owners_best_hosted_bot_on_fresh_games_until_sure(arena, entered):
    ada, bob = entered
    ada.upload(arena, "cup", "weak", KUHN_FOLDS)
    with RawBot(arena.server, arena.user().token, ladder="cup", table_limit=2) as visitor:
        visitor.play_on()

    def told_apart():
        main, weak = map(arena.rows("cup").get, [(ada.name, "main"), (ada.name, "weak")])
        # Their intervals allow for a house bot that has yet to play; an entry's choice does not.
        rated = main and weak and not (main["provisional"] or weak["provisional"])
        return rated and main["rating"] > weak["rating"]

    wait_until(told_apart, "one owner's two bots to be told apart", pause=0.3)
    admin(arena, "season", "open", "cup", "spring")
    assert "has not closed yet" in admin(arena, "season", "open", "cup", "summer", status=1)
    admin(arena, "season", "close", "cup")

    season = closed(arena, "spring")

    assert season.order_settled
    shown = admin(arena, "season", "show", "cup").splitlines()
    ranks = [["1", f"{ada.name}/main"], ["2", f"{bob.name}/main"]]
    assert [line.split()[:2] for line in shown[3:5]] == ranks
    finals = arena.all(Match, Match.ranking_id == season.ranking_id)
    assert {match.purpose for match in finals} == {Purpose.FINAL}
    for entry in arena.all(SeasonEntry, SeasonEntry.season_id == season.id):
        assert 100 <= entry.tables <= sum(match.tables for match in finals)

    admin(arena, "season", "export", "cup", "spring", "spring.zip")
    with ZipFile(arena.folder / "spring.zip") as bundle:
        winner, _ = csv.DictReader(bundle.read("standings.csv").decode().splitlines())
        assert (winner["rank"], winner["owner"], winner["bot"]) == ("1", ada.name, "main")
        assert "main.py" in ZipFile(bundle.open(winner["code"])).namelist()


def test_submitted_copies_are_found_by_their_play_even_if_they_throw_dice(arena):
    dice = "def act(turn):\n    return turn.rng.choice(turn.legal)\n"
    renamed = "def act(it):\n    dice = it.rng\n    return dice.choice(it.legal)\n"
    users = [arena.user() for _ in range(3)]
    for user, code in zip(users, (dice, renamed, KUHN_BETS), strict=True):
        user.upload(arena, "cup", "main", code)
    admin(arena, "season", "open", "cup", "winter", "--budget", 24)
    assert "has not begun" in admin(arena, "fair-play", "cup", "winter", status=1)
    admin(arena, "season", "close", "cup")
    closed(arena, "winter")
    (line,) = [e for e in admin(arena, "fair-play", "cup", "winter").split("\n") if ":random" in e]
    assert [user.name in line for user in users] == [True, True, False]


def test_whatever_would_change_an_entry_says_so_first_and_asks_only_a_person(arena, entered):
    admin(arena, "season", "open", "cup", "autumn")
    dee = arena.user()
    bot = dee.write("bot.py", KUHN_FOLDS)
    assert dee.run("submit", "cup", bot, "--name", "mine").stderr == ""
    assert "your entry in season autumn" in dee.ok("status")
    assert "replace it" in dee.run("submit", "cup", bot, "--name", "MINE").stderr

    keyboard, screen = pty.openpty()
    os.write(keyboard, b"n\n")
    ends = {"stdin": screen, "stderr": screen, "env": dee.environment, "timeout": 120}
    assert subprocess.run([dee.command, "retire", "mine"], **ends).returncode == 1
    assert b"Retiring it leaves you with no entry" in os.read(keyboard, 4096)
    os.close(keyboard), os.close(screen)
    assert "your entry" in dee.ok("status")

    scripted = dee.run("connect", "cup", bot, "--name", "mine", "--tables", 1)
    assert (scripted.returncode, "leaves you with no entry" in scripted.stderr) == (0, True)
    assert "your entry" not in dee.ok("status")

    admin(arena, "pause", "cup")
    admin(arena, "season", "close", "cup")
    wait_until(lambda: arena.all(Season, Season.status == SeasonStatus.FINAL), "the final")
    assert "--unranked" in admin(arena, "season", "close", "cup", "--now", status=1)
    admin(arena, "season", "close", "cup", "--now", "--unranked")
    closed(arena, "autumn")
    admin(arena, "resume", "cup")
    assert "the operator stopped the final" in arena.http.get("/ladders/cup/seasons/autumn").text


def test_a_season_closes_at_its_time_and_its_standings_outlast_a_disqualification(arena, entered):
    bob = entered[1].name
    assert "needs a time zone" in admin(
        arena, "season", "open", "cup", "short", "--closes", "2999-01-01 10:00", status=2
    )
    day = timedelta(days=1)
    tomorrow = (datetime.now(UTC) + day).isoformat()
    warned = admin(arena, "season", "open", "cup", "short", "--closes", tomorrow, "--budget", 24)
    assert "too small to settle an order among its 2 entries" in warned
    # The day passes. A nearer time could be past before the command had started.
    (season,) = arena.all(Season, Season.name == "short", Season.status == SeasonStatus.OPEN)
    with arena.database.writing() as session:
        session.get_one(Season, season.id).closes_at -= day

    season = closed(arena, "short")

    assert not season.order_settled
    assert sum(m.tables for m in arena.all(Match, Match.ranking_id == season.ranking_id)) == 24
    standings = admin(arena, "season", "show", "cup")
    assert f"has no bot {bob}/x" in admin(arena, "disqualify", "cup", f"{bob}/x", status=2)
    admin(arena, "disqualify", "cup", f"{bob}/main", "--reason", "a second account")
    assert (bob, "main") not in arena.rows("cup")
    after = admin(arena, "season", "show", "cup")
    assert after != standings and after.replace("  disqualified\n", "\n") == standings
