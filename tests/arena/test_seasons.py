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
from tests.arena.stack import Stack, only_ladders
from tests.arena.user import TWO_LINE_BOT
from tests.support import wait_until

STEADY = """
    from cardarena.house import house_bot

    act = house_bot("kadi", "steady").act
"""


@pytest.fixture(scope="module")
def arena(postgres, tmp_path_factory):
    ladders = only_ladders() + '[ladders.cup]\ngame = "kadi"\nseats = 2\n'
    options = {"ladders": ladders, "settings": {"match_seconds": 2, "hosted_matches": 1}}
    with Stack(
        postgres, tmp_path_factory.mktemp("arena"), without=["house-worker"], **options
    ) as stack:
        ada, bob = stack.user("ada"), stack.user("bob")
        for user, name, code in (
            (ada, "strong", STEADY),
            (ada, "weak", TWO_LINE_BOT),
            (bob, "only", TWO_LINE_BOT),
        ):
            user.ok("submit", "cup", user.write(f"{name}.py", code), "--name", name)
        visitor = stack.user("cy")
        visitor.ok(
            "connect", "cup", visitor.write("bot.py", STEADY), "--name", "away", "--tables", 4
        )

        def strong_leads():
            rows = stack.rows("cup")
            weak = rows.get(("ada", "weak"))
            return weak and rows.get(("ada", "strong"), weak)["rating"] > weak["rating"] + 100

        wait_until(strong_leads, "ada's two bots to be told apart")
        yield stack


def admin(arena, *arguments, status=0):
    done = arena.operator("admin", *arguments)
    assert done.returncode == status, done.stderr
    return done.stdout + done.stderr


def closed(arena, name):
    wanted = Season.name == name, Season.status == SeasonStatus.CLOSED
    (season,) = wait_until(lambda: arena.all(Season, *wanted), f"season {name} to close", 150)
    return season


def test_a_final_ranks_each_owners_best_hosted_bot_on_fresh_games_until_sure(arena):
    admin(arena, "season", "open", "cup", "spring")
    assert "has not closed yet" in admin(arena, "season", "open", "cup", "summer", status=1)
    admin(arena, "season", "close", "cup")

    season = closed(arena, "spring")

    assert season.order_settled
    shown = admin(arena, "season", "show", "cup").splitlines()
    assert "its own Elo scale" in shown[1]
    assert [line.split()[:2] for line in shown[-2:]] == [["1", "ada/strong"], ["2", "bob/only"]]
    finals = arena.all(Match, Match.ranking_id == season.ranking_id)
    assert {match.purpose for match in finals} == {Purpose.FINAL}
    for entry in arena.all(SeasonEntry, SeasonEntry.season_id == season.id):
        assert 100 <= entry.tables <= sum(match.tables for match in finals)

    admin(arena, "season", "export", "cup", "spring", "spring.zip")
    with ZipFile(arena.folder / "spring.zip") as bundle:
        winner, _ = csv.DictReader(bundle.read("standings.csv").decode().splitlines())
        assert (winner["rank"], winner["owner"], winner["bot"]) == ("1", "ada", "strong")
        assert "strong.py" in ZipFile(bundle.open(winner["code"])).namelist()


def test_whatever_would_change_an_entry_says_so_first_and_asks_only_a_person(arena):
    admin(arena, "season", "open", "cup", "autumn")
    dee = arena.user("dee")
    bot = dee.write("bot.py", TWO_LINE_BOT)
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


def test_a_season_closes_at_its_time_and_its_standings_outlast_a_disqualification(arena):
    assert "needs a time zone" in admin(
        arena, "season", "open", "cup", "short", "--closes", "2999-01-01 10:00", status=2
    )
    soon = (datetime.now(UTC) + timedelta(seconds=12)).isoformat()
    warned = admin(arena, "season", "open", "cup", "short", "--closes", soon, "--budget", 20)
    assert "too small to settle an order among its 2 entries" in warned

    season = closed(arena, "short")

    assert not season.order_settled
    assert sum(m.tables for m in arena.all(Match, Match.ranking_id == season.ranking_id)) == 20
    standings = admin(arena, "season", "show", "cup")
    assert "has no bot bob/other" in admin(arena, "disqualify", "cup", "bob/other", status=2)
    admin(arena, "disqualify", "cup", "bob/only", "--reason", "a second account")
    assert ("bob", "only") not in arena.rows("cup")
    assert admin(arena, "season", "show", "cup") == standings
