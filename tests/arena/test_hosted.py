"""Submitting, inspecting, challenging and retiring, through the `cardarena` command."""

import asyncio
import json
import os

import pytest

from cardarena_services.db.database import now
from cardarena_services.features.accounts.models import Owner
from cardarena_services.features.accounts.owners import find_owner, sign_up
from cardarena_services.features.accounts.quotas import Quotas
from cardarena_services.features.bots.archives import read_upload
from cardarena_services.features.bots.models import BotVersion, Upload
from cardarena_services.features.bots.own_bots import bots_of, own_bot, retire
from cardarena_services.features.bots.submissions import Submissions, accept_upload
from cardarena_services.features.matches.models import Purpose
from cardarena_services.features.refusals import NotNow, OverLimit
from cardarena_services.features.seasons.final import advance_seasons
from cardarena_services.runtime.settings import MB, Settings
from cardarena_services.up.folder import DataFolder
from cardarena_services.up.layout import lay_out
from harness.played import open_season
from harness.stack import COMPOSE, only_ladders
from harness.support import CARDARENA, free_port, wait_until, zip_of
from harness.user import TWO_LINE_BOT, Running, User
from tests.arena.history import check_stored_whole, finished_parts, parts_played
from tests.runner.old_kernel import WITHOUT_LANDLOCK
from tests.sdk.others_bots import SKELETON, skeleton
from tests.sdk.playing import write

BROKEN_BOT = "def act(turn):\n    print('\\x1b[2Jmy private notes')\n    return {}['oops']\n"


def submit(user, path, name="first", ladder="kadi"):
    return json.loads(user.run("submit", ladder, path, "--name", name, "--json").stdout)


def store_upload(database, owner, name, text=TWO_LINE_BOT, **limits):
    code = read_upload(text.encode(), Settings(), "bot.py")
    with database.writing() as session:
        settings = Settings(**limits)
        return accept_upload(session, settings, find_owner(session, owner), "kadi", name, code)


def statuses(user):
    (bot,) = json.loads(user.ok("status", "--json"))["bots"]
    return {version["version"]: version["status"] for version in bot["versions"]}


def test_a_submitted_bot_passes_its_trial_is_rated_and_can_be_retired(arena, user):
    user.write("choice.py", "def choose(legal):\n    return legal[0]\n")
    bot = """
        from choice import choose
        MAX_TABLES = 2
        print("loaded")
        def act(turn):
            return choose(turn.legal)
    """
    said = user.ok("submit", "contest", user.write("mine.py", bot), "--name", "first")

    assert "passed its trial" in said
    wait_until(lambda: (user.name, "first") in arena.rows("contest"), "its rating")
    (trial, entrant), (rated, _), *_ = finished_parts(arena, user.name)
    assert (trial.purpose, trial.ranking_id) == (Purpose.TRIAL, None)
    assert rated.rotated and rated.tables <= 2 * rated.seats
    check_stored_whole(arena, rated)
    assert arena.all(BotVersion, BotVersion.id == entrant.version_id)[0].max_tables == 2
    assert "active, hosted" in user.ok("status")

    user.ok("retire", "FIRST")

    assert "loaded" in user.ok("logs", "first")
    assert statuses(user) == {1: "retired"}
    assert (user.name, "first") not in arena.rows("contest")
    assert "nothing to retire" in user.refused("retire", "first", status=1)


def test_a_failed_trial_shows_the_traceback_to_its_owner_alone(arena, user):
    done = user.run("submit", "kadi", user.write("bot.py", BROKEN_BOT), "--name", "first")

    assert done.returncode == 1
    assert "File \"bot.py\", line 3, in act\n    return {}['oops']" in done.stderr
    assert done.stderr.endswith("failed its trial: KeyError: 'oops' (bot.py, line 3)\n")
    assert "rejected: KeyError: 'oops'" in user.ok("status")
    logs = user.ok("logs", "first")
    assert "my private notes" in logs
    assert "\x1b" not in logs + done.stderr
    stranger = arena.user()
    for command in ("logs", "retire"):
        assert "unknown bot of yours" in stranger.refused(command, "first", status=2)


def test_a_rejected_version_leaves_the_last_one_playing_and_old_files_resume_theirs(user):
    one, two = user.write("one.py", TWO_LINE_BOT), user.write("two.py", TWO_LINE_BOT)
    assert submit(user, one)["passed"]

    broken = submit(user, user.write("broken.py", "import no_such_package"))
    assert "Traceback" in broken["log"] and "no_such_package" in broken["reason"]
    assert statuses(user) == {1: "active", 2: "rejected"}

    assert submit(user, two)["version"] == 3
    again = submit(user, one)
    assert (again["version"], again["new_version"], again["passed"]) == (1, False, True)
    assert statuses(user) == {1: "active", 2: "rejected", 3: "superseded"}


def test_a_refused_upload_stores_nothing(arena, user):
    stored = len(arena.all(Upload))
    (user.folder / "evil.zip").write_bytes(zip_of({"bot.py": TWO_LINE_BOT, "../evil": ""}))
    (user.folder / "huge.zip").write_bytes(bytes(51 * 2**20))

    def refusal(ladder, path, name="first"):
        return user.refused("submit", ladder, path, "--name", name, status=2)

    assert "'../evil'" in refusal("kadi", "evil.zip")
    assert "over the limit of 50 MB" in refusal("kadi", "huge.zip")
    assert "unknown game or ladder 'kaid'" in refusal("kaid", "huge.zip")
    assert "cannot be a bot's name" in refusal("kadi", "evil.zip", "<b>")
    assert len(arena.all(Upload)) == stored
    assert "no bots yet" in user.ok("status")


def test_a_challenge_is_unrated_and_a_connected_bot_takes_one_only_if_it_opts_in(arena, user):
    rival = arena.user()
    rival.write("bot.py", TWO_LINE_BOT)
    shy = rival.start("connect", "kadi", "bot.py", "--name", "shy")
    keen = rival.start("connect", "kadi", "bot.py", "--name", "keen", "--challenges")
    assert submit(user, user.write("bot.py", TWO_LINE_BOT))["passed"]
    wait_until(lambda: rival.ok("status").count("online") == 2, "both to connect")
    challenge = ("challenge", "kadi", "first")
    assert "--challenges" in user.refused(*challenge, f"{rival.name}/shy", status=1)
    shy.process.terminate()

    result = json.loads(user.ok(*challenge, f"{rival.name}/keen", "--tables", 6, "--json"))

    assert [bot["bot"] for bot in result["bots"]] == ["first", "keen", "house:steady"]
    assert all(1 <= bot["mean_place"] <= 3 for bot in result["bots"])
    (match,) = [m for m, _ in parts_played(arena, user.name) if m.id == result["match"]]
    assert (match.tables, match.ranking_id) == (6, None)
    assert "has no bot 'nobody'" in user.refused(*challenge, "nobody", status=2)
    keen.process.terminate()
    assert (shy.finish(), keen.finish()) == (0, 0)


def test_a_rotated_token_replaces_the_old_one(user):
    fresh = json.loads(user.ok("rotate-token", "--json"))["token"]

    assert fresh != user.token
    assert user.name in user.ok("status")
    assert "does not know that token" in user.refused(
        "status", status=1, CARDARENA_TOKEN=user.token
    )


def test_while_the_runner_is_down_uploads_are_refused_and_no_match_is_queued(arena, user):
    bot = user.write("bot.py", TWO_LINE_BOT)
    arena.kill("runner")
    try:
        said = user.refused("submit", "kadi", bot, "--name", "first", status=1)
        assert "cannot host bots: its Runner is unavailable" in said
        # As if it had come just before the Runner went.
        store_upload(arena.database, user.name, "first")
        # Matchmaking has looked by the time that it has given this one a match.
        arena.user().ok("connect", "kadi", user.folder / bot, "--name", "other", "--tables", 1)

        assert parts_played(arena, user.name) == []
        assert "not playing just now" in user.ok("status")
    finally:
        arena.start("runner")
        arena.wait_for("runner")
    wait_until(lambda: finished_parts(arena, user.name), "its trial")
    assert statuses(user) == {1: "active"}


def test_an_owner_has_room_for_so_many_bots_and_retiring_frees_a_place(database):
    with database.writing() as session:
        owner, _ = sign_up(session, "ada")
    for name in ("first", "second", "second"):
        store_upload(database, "ada", name, max_bots=2)

    with pytest.raises(OverLimit, match="2 active bots"):
        store_upload(database, "ada", "third", max_bots=2)
    with database.writing() as session:
        assert [bot.name for _, bot in bots_of(session, owner)] == ["first", "second"]
        retire(session, own_bot(session, owner, "first")[1])
    assert store_upload(database, "ada", "third", max_bots=2).is_new


def test_an_owner_makes_only_so_many_versions_a_day_but_may_resume_one(database):
    with database.writing() as session:
        sign_up(session, "ada")
    for text in ("a = 1", "a = 2", "a = 1"):
        store_upload(database, "ada", "first", text, versions_a_day=2)

    with pytest.raises(OverLimit, match="2 new versions a day"):
        store_upload(database, "ada", "second", "a = 3", versions_a_day=2)


def test_nothing_new_enters_while_a_closed_season_waits_for_its_trials(database):
    with database.writing() as session:
        sign_up(session, "ada")
    in_time = store_upload(database, "ada", "first", "a = 1")
    with database.writing() as session:
        open_season(session, in_time.ladder, "spring", table_budget=100, closes_at=now())

    with pytest.raises(NotNow, match="submitted in time is still on trial"):
        store_upload(database, "ada", "first", "a = 2")
    assert not store_upload(database, "ada", "first", "a = 1").is_new
    with database.writing() as session:
        session.get(BotVersion, in_time.version.id).status = "active"
        advance_seasons(session, [])
    assert store_upload(database, "ada", "first", "a = 2").version.number == 2


def test_uploads_under_way_share_one_allowance_of_memory(arena):
    runner = arena.environment("runner")
    settings = Settings(
        upload_mb=1,
        runner_address=runner["CARDARENA_LISTEN"],
        runner_secret=runner["CARDARENA_RUNNER_SECRET"],
    )
    submissions = Submissions(settings, arena.database, Quotas(settings, arena.database))

    async def refusals_of_a_crowd():
        all_sending = asyncio.Barrier(17)

        async def chunks():
            await all_sending.wait()
            yield bytes(MB)
            await asyncio.Future()

        uploads = [
            asyncio.create_task(submissions.take(Owner(name_key=f"_{at}"), "kadi", "b", chunks()))
            for at in range(17)
        ]
        refused, waiting = await asyncio.wait(uploads, return_when=asyncio.FIRST_COMPLETED)
        for upload in waiting:
            upload.cancel()
        await asyncio.wait(waiting)
        return [str(upload.exception()) for upload in refused]

    async def two_crowds():
        return [await refusals_of_a_crowd() for _ in range(2)]

    one_refusal = ["the arena takes 16 MB of uploads at once: try again soon"]
    assert asyncio.run(two_crowds()) == [one_refusal, one_refusal]


def test_the_runner_is_given_no_way_to_the_database_or_broker(tmp_path, monkeypatch):
    services = COMPOSE["services"]
    (network,) = services["runner"]["networks"]
    assert COMPOSE["networks"][network]["internal"]
    assert all(network not in services[name].get("networks", ()) for name in ("postgres", "redis"))
    given = {name.removeprefix("CARDARENA_") for name in services["runner"]["environment"]}
    assert given == {"RUNNER_SECRET", "LISTEN", "GAMES", "LADDERS_FILE"}

    monkeypatch.setenv("CLOUD_KEY", "private")
    layout = lay_out(DataFolder(tmp_path), "127.0.0.1", 0, 0, None, 1)
    (runner,) = [service.environment for service in layout.services if service.name == "runner"]
    private = {"CLOUD_KEY", "CARDARENA_SECRET", "CARDARENA_DATABASE_URL", "CARDARENA_BROKER_URL"}
    assert private <= layout.environment.keys() - runner.keys()
    assert str(tmp_path) in runner["CARDARENA_BOT_HIDDEN_PATHS"]


@pytest.mark.parametrize("trusting", [False, True])
def test_up_without_a_sandbox_says_so_and_hosts_only_if_told_to_trust(tmp_path, trusting):
    (tmp_path / "ladders.toml").write_text(only_ladders("kadi"))
    port = free_port()
    up = [CARDARENA, "up", "--data", tmp_path, "--port", "0", "--grpc-port", str(port)]
    running = Running([*WITHOUT_LANDLOCK, *up, *["--trust-bots"] * trusting], tmp_path, os.environ)
    try:
        running.wait_for("Ctrl-C stops")
        user = User(f"127.0.0.1:{port}", tmp_path / "user").sign_up()
        done = user.run("submit", "kadi", user.write("bot.py", TWO_LINE_BOT), "--name", "first")
    finally:
        running.process.terminate()
        running.finish()

    assert "does not offer Landlock" in running.output
    assert ("UNSANDBOXED" if trusting else "Submissions are refused") in running.output
    assert done.returncode == (0 if trusting else 1)
    assert ("does not offer Landlock" in done.stderr) != trusting


def test_up_trusts_bots_only_on_loopback(tmp_path):
    user = User("127.0.0.1:1", tmp_path)

    assert "--trust-bots" in user.refused("up", "--trust-bots", "--host", "0.0.0.0", status=2)


def test_a_pokerbots_skeleton_hears_every_hand_connected_and_hosted_with_no_socket(user):
    opens_a_socket = "try:\n    socket.socket()\nexcept PermissionError:\n    print('denied')\n"
    code = SKELETON.replace("ANSWERS = ", f"{opens_a_socket}ANSWERS = ")
    write(user.folder / "theirs", skeleton(code))

    connected = user.run("connect", "holdem", "theirs", "--name", "here", "--tables", 1)
    assert connected.returncode == 0 and "\n100 hands, " in connected.stderr
    assert "forfeit" not in connected.stderr and "denied" not in connected.stderr

    assert submit(user, "theirs", ladder="holdem")["status"] == "active"
    logs = user.ok("logs", "first")
    assert "denied" in logs and "100 hands, " in logs
