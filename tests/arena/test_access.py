"""Who is let in, and how much they may ask."""

import csv
import re
from contextlib import ExitStack

import grpc
import pytest

from cardarena.v1 import arena_pb2
from cardarena_services.features.bots.models import Presence
from cardarena_services.runtime.peers import channel_to
from harness.raw_bot import RawBot
from harness.support import wait_until
from tests.arena.history import parts_played

Code = grpc.StatusCode
METHODS = arena_pb2.DESCRIPTOR.services_by_name["ArenaService"].methods
OPEN_TO_ALL = {"SignUp", "ListLadders", "GetRuntime"}


@pytest.fixture(scope="module")
def arena(breakable_arena):
    return breakable_arena


def call(arena, method, request=None, token="", address="first"):
    """The status of one call, as if it came through the proxy from this address."""
    metadata = [("x-forwarded-for", f"forged, {address}")]
    metadata += [("authorization", f"Bearer {token}")] if token else []
    stream = channel_to(arena.server).stream_stream(f"/cardarena.v1.ArenaService/{method}")
    try:
        list(stream(iter([request.SerializeToString() if request else b""]), metadata=metadata))
    except grpc.RpcError as error:
        return error.code()
    return Code.OK


def admin(arena, *arguments, status=0):
    done = arena.operator("admin", *arguments)
    assert done.returncode == status, done.stderr
    return done.stderr if status else done.stdout


@pytest.fixture(scope="module")
def bad_tokens(arena):
    revoked, banned = arena.user(), arena.user()
    fresh = admin(arena, "reset-token", revoked.name).strip()
    assert call(arena, "ListBots", token=fresh) == Code.OK
    admin(arena, "ban", banned.name)
    return {
        "": Code.UNAUTHENTICATED,
        revoked.token: Code.UNAUTHENTICATED,
        arena.secret: Code.UNAUTHENTICATED,
        banned.token: Code.PERMISSION_DENIED,
    }


@pytest.mark.parametrize("method", [each.name for each in METHODS if each.name not in OPEN_TO_ALL])
def test_every_call_needs_a_live_token(arena, bad_tokens, method):
    assert {token: call(arena, method, token=token) for token in bad_tokens} == bad_tokens


def test_another_owners_token_reaches_nothing_of_yours(arena, user):
    with RawBot(arena.server, user.token, bot="private", table_limit=0) as bot:
        bot.play_on()
    requests = {
        "GetLogs": arena_pb2.GetLogsRequest(bot="private"),
        "Challenge": arena_pb2.ChallengeRequest(
            ladder="kadi", bot="private", opponent="house:random"
        ),
        "Retire": arena_pb2.RetireRequest(bot="private"),
    }
    other = arena.user()
    for method, request in requests.items():
        assert call(arena, method, request, other.token) == Code.NOT_FOUND
        assert call(arena, method, request, user.token) != Code.NOT_FOUND
    assert "private" not in other.ok("status")


def test_invites_from_a_roster_each_admit_one_owner(arena, tmp_path):
    roster = tmp_path / "roster.csv"
    roster.write_text("Name;Email\n=1+1;a@example.org\nStudent B;b@example.org\n")
    first, second = csv.DictReader(admin(arena, "invite", roster).splitlines())
    assert first["invitee"] == "'=1+1 <a@example.org>"
    try:
        student = arena.user(signed_up=False)
        assert "invite-only" in student.refused("signup", "pupil", status=1)
        assert 'name="invite"' in arena.http.get("/me").text
        assert arena.http.post("/api/v1/owners", json={"owner": "pupil"}).status_code == 403
        student.ok("signup", "pupil", "--invite", first["code"].upper())
        assert "has been used" in student.refused(
            "signup", "twin", "--invite", first["code"], status=1
        )
    finally:
        admin(arena, "signup", "open")
    again = list(csv.DictReader(admin(arena, "invite", roster).splitlines()))
    assert again == [first | {"signed_up_as": "pupil"}, second]


def test_the_shell_asks_about_a_roster_and_a_move_and_a_move_ends_a_stream(arena, user, tmp_path):
    roster = tmp_path / "roster.csv"
    roster.write_text("Name,Section,Team\nMover M,A,1\nOther O,B,1\n")
    assert "--section-column Section" in admin(arena, "invite", roster, status=2)
    try:
        admin(arena, "invite", roster, "--section-column", "section")
    finally:
        admin(arena, "signup", "open")
    with RawBot(arena.server, user.token) as bot:
        wait_until(lambda: arena.all(Presence), "its presence")
        said = admin(arena, "link", "mover m", user.name, status=1)
        assert "entry go to A-1" in said and "--yes" in said
        admin(arena, "link", "mover m", user.name, "--yes")
        assert bot.refusal()[0] == Code.UNAUTHENTICATED
    assert re.search(f"Mover M +A 1 +A-1 +{user.name}", admin(arena, "people"))


def test_a_paused_ladder_starts_no_match_and_a_ban_ends_a_stream(arena, user):
    admin(arena, "pause", "kadi")
    with RawBot(arena.server, user.token, table_limit=3) as bot:
        wait_until(lambda: arena.all(Presence, Presence.tables_left == 3), "its presence")
        # The command takes longer than Matchmaking, which the connection has woken.
        admin(arena, "season", "show", "kadi")
        assert parts_played(arena, user.name) == []
        admin(arena, "resume", "kadi")
        next(bot.batches())
        admin(arena, "ban", user.name)
        assert bot.refusal()[0] == Code.PERMISSION_DENIED


def test_sign_ups_are_limited_for_each_address(arena):
    def sign_up(at, address):
        return call(arena, "SignUp", arena_pb2.SignUpRequest(owner=f"many{at}"), address=address)

    assert [sign_up(at, "busy") for at in range(31)] == [Code.OK] * 30 + [Code.RESOURCE_EXHAUSTED]
    assert sign_up(31, "quiet") == Code.OK


def test_guessing_shuts_out_an_address_but_not_its_honest_neighbours(arena, user):
    guesses = [call(arena, "ListBots", token=f"guess{at}", address="class") for at in range(61)]
    assert guesses == [Code.UNAUTHENTICATED] * 60 + [Code.RESOURCE_EXHAUSTED]
    assert call(arena, "ListBots", token=user.token, address="class") == Code.OK


@pytest.mark.parametrize("method", ["Submit", "Challenge"])
def test_uploads_and_challenges_are_limited_for_each_owner(arena, user, method):
    refused = [call(arena, method, token=user.token) == Code.RESOURCE_EXHAUSTED for _ in range(3)]
    assert refused == [False, False, True]


def test_the_gateway_and_web_count_one_quota(arena, user):
    def upload():
        signed = {"Authorization": f"Bearer {user.token}"}
        return arena.http.put("/api/v1/me/bots/kadi/first", headers=signed).status_code

    assert call(arena, "Submit", token=user.token) != Code.RESOURCE_EXHAUSTED
    assert [upload(), upload()] == [422, 429]
    assert call(arena, "Submit", token=user.token) == Code.RESOURCE_EXHAUSTED


def test_streams_and_message_size_are_limited(arena, user):
    huge = arena_pb2.SignUpRequest(owner="x" * 2_000_000)
    assert call(arena, "SignUp", huge) == Code.RESOURCE_EXHAUSTED
    with ExitStack() as streams:
        bots = []
        for name in "abc":
            bots.append(streams.enter_context(RawBot(arena.server, user.token, bot=name)))
            if name != "c":
                next(bots[-1].responses)
        assert bots[-1].refusal() == (
            Code.RESOURCE_EXHAUSTED,
            "an owner may have 2 streams open at once",
        )


def test_every_route_that_acts_for_an_owner_needs_a_live_token(arena, user, bad_tokens):
    statuses = {Code.UNAUTHENTICATED: 401, Code.PERMISSION_DENIED: 403}
    guarded = [
        (method, path.format(ladder="kadi", bot="private"))
        for path, methods in arena.http.get("/openapi.json").json()["paths"].items()
        for method in methods
        if path.startswith("/api/v1/me")
    ]
    guarded += [("post", "/me/bots/kadi/private/retire"), ("get", "/me/bots/kadi/private/logs")]
    assert len(guarded) >= 6

    def status(method, path, token):
        headers = {"Origin": arena.url} | ({"Authorization": f"Bearer {token}"} if token else {})
        return arena.http.request(method, path, headers=headers).status_code

    with RawBot(arena.server, arena.user().token, bot="private", table_limit=0) as bot:
        bot.play_on()
    for method, path in guarded:
        for token, code in bad_tokens.items():
            assert status(method, path, token) == statuses[code], (method, path)
        if "private" in path and method != "put":
            assert status(method, path, user.token) == 404, (method, path)
