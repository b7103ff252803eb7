"""No bot holds a match for long, and the operator can end any."""

from datetime import timedelta

import grpc
import pytest

from cardarena_services.features.matches.models import Match, MatchStatus, Purpose
from harness.local_arena import processes
from harness.raw_bot import RawBot
from harness.stack import Stack, only_ladders
from harness.support import wait_until
from tests.arena.history import check_stored_whole, finished_parts, parts_played
from tests.own_games import KUHN

# Kuhn gives each seat a choice at every table, so a sleeper is slow whatever the deal.
LADDER = "kuhn"
LADDERS = f"""{only_ladders()}
[ladders.{LADDER}]
game = "kuhn.py"
house_bots = ["random"]

[ladders.patient]
game = "kadi"
clock = {{ bank = 600, increment = 60 }}
"""
RENEWALS = timedelta(seconds=1)
SLEEPER = """
    import time

    def act(turn):
        time.sleep({})
        return turn.legal[0]
"""
OVER_HALF_THE_BUDGET = SLEEPER.format(0.6)


@pytest.fixture(scope="module")
def arena(postgres, tmp_path_factory):
    settings = {"match_budget_seconds": 1, "lease_seconds": 4}
    options = {"ladders": LADDERS, "settings": settings, "without": ["house-worker"]}
    folder = tmp_path_factory.mktemp("arena")
    (folder / "kuhn.py").write_text(KUHN)
    with Stack(postgres, folder, **options) as stack:
        yield stack


@pytest.fixture(autouse=True)
def _kuhn_replays_here(own_game):
    own_game(KUHN)


def admin(arena, *arguments):
    done = arena.operator("admin", *arguments)
    assert done.returncode == 0, done.stderr


def first_match(arena, user):
    return wait_until(lambda: parts_played(arena, user.name), "a match")[0][0]


def hosted_bots(arena):
    """The Runner starts a referee, which starts the parent of its bots."""
    family, listed = {arena.processes["runner"].pid}, processes()
    for _ in range(3):
        family = {pid for pid, parent, _ in listed if parent in family}
    return family


def test_a_sleeping_bots_trial_ends_with_its_budget_and_keeps_whole_deals(arena, user):
    user.ok("submit", LADDER, user.write("bot.py", OVER_HALF_THE_BUDGET), "--name", "slow")
    user.ok("retire", "slow")

    trial, entrant = finished_parts(arena, user.name)[0]
    assert (trial.purpose, entrant.forfeits) == (Purpose.TRIAL, 0)
    tables = check_stored_whole(arena, trial)
    assert sorted((table.deal, table.seating.index(0)) for table in tables) == [(0, 0), (0, 1)]


def test_a_slow_connected_bot_keeps_its_results_and_gets_the_tables_that_it_asked_for(arena, user):
    bot = user.write("bot.py", OVER_HALF_THE_BUDGET)
    user.ok("connect", LADDER, bot, "--name", "slow", "--tables", 6)

    matches = [match for match, _ in finished_parts(arena, user.name)]
    assert len(matches) > 1
    assert sum(len(check_stored_whole(arena, match)) for match in matches) == 6


@pytest.mark.parametrize("command", ["ban", "disqualify", "cancel"])
def test_the_operator_stops_a_match_and_its_bot_in_mid_thought(arena, user, command):
    others = hosted_bots(arena)
    user.start("submit", "patient", user.write("bot.py", SLEEPER.format(500)), "--name", "slow")
    match = first_match(arena, user)
    own = wait_until(lambda: hosted_bots(arena) - others, "its process")
    words = {
        "ban": [user.name],
        "disqualify": ["patient", f"{user.name}/slow"],
        "cancel": [match.id],
    }
    admin(arena, command, *words[command])

    (stopped,) = arena.all(Match, Match.id == match.id)
    assert stopped.status == MatchStatus.VOID
    assert command in stopped.void_reason.replace("disqualified", "disqualify")
    wait_until(lambda: not own & hosted_bots(arena), "its process to end", 10)
    again = arena.operator("admin", "cancel", match.id)
    assert (again.returncode, "has already ended" in again.stderr) == (1, True)
    admin(arena, "ban", user.name)


def test_retiring_opens_no_more_tables_and_those_seen_still_count(arena, user):
    with RawBot(arena.server, user.token, ladder="patient") as bot:
        first = next(bot.batches())
        user.ok("retire", "raw")
        (match,) = arena.all(Match, Match.id == int(first.match))
        wait_until(
            lambda: arena.all(Match, Match.id == match.id, Match.due_at > match.due_at + RENEWALS),
            "its worker to look",
        )
        bot.answer(first)
        with pytest.raises(grpc.RpcError, match="now retired"):
            bot.play_on()

    ((stored, _),) = finished_parts(arena, user.name)
    assert (stored.id, stored.ranking_id is not None) == (match.id, True)
    assert first.turns[0].table < stored.tables < match.tables
    assert bot.match_ends[0].undealt_tables == match.tables - stored.tables
