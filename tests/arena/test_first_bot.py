"""The whole flow, with every service in its own process on Postgres and Redis."""

import json

import grpc
import pytest
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import (
    ProtoReflectionDescriptorDatabase,
)

from cardarena import game_names
from cardarena.v1.games.kadi_pb2 import KadiView
from cardarena_services.runtime.peers import channel_to
from harness.raw_bot import RawBot
from harness.stack import OURS, SERVICES
from harness.support import wait_until
from harness.user import TWO_LINE_BOT
from tests.arena.history import check_stored_whole, finished_parts


@pytest.fixture
def whole_arena(breakable_arena):
    breakable_arena.start("house-worker")
    breakable_arena.wait_for("house-worker")
    yield breakable_arena
    breakable_arena.kill("house-worker")
    for service in {"engine", "runner"} - breakable_arena.processes.keys():
        breakable_arena.start(service)
        breakable_arena.wait_for(service)


def test_a_two_line_bot_joins_a_ladder_where_steady_stands_clear_of_random(whole_arena):
    arena = whole_arena
    assert arena.http.get("/healthz").status_code == 200
    user = arena.user("ada")

    said = user.ok(
        "connect", "kadi", user.write("bot.py", TWO_LINE_BOT), "--name", "first", "--tables", 30
    )

    mine = arena.rows("kadi")["ada", "first"]
    assert (mine["version"], mine["tables"]) == (1, 30)
    assert mine["low"] < mine["rating"] < mine["high"]
    assert "30 tables played · rating" in said.splitlines()[-1]
    assert "first" in arena.http.get("/ladders/kadi").text

    def steady_is_clear():
        rows = arena.rows("kadi")
        random = rows.get(("house", "house:random"))
        return random and random["high"] + 100 < rows["house", "house:steady"]["low"]

    wait_until(steady_is_clear, "steady to stand clear of random")
    order = [(row["provisional"], -row["rating"]) for row in arena.rows("kadi").values()]
    assert order == sorted(order)
    assert arena.rows("kadi")["house", "house:steady"]["rating"] == 1500
    assert {json.loads(line)["service"] for line in arena.log("engine").splitlines()} == {"engine"}

    arena.kill("runner")
    arena.kill("engine")
    health = arena.http.get("/healthz")
    assert health.status_code == 503
    assert {part for part, answers in health.json().items() if not answers} == {"engine", "runner"}


def test_a_bot_needs_only_the_generated_stubs(arena, user):
    with RawBot(arena.server, user.token, table_limit=6, wants_events=True) as bot:
        events = 0
        for batch in bot.batches():
            for turn in batch.turns:
                assert KadiView.FromString(turn.view).seat == turn.seat
                events += len(turn.events)
                bot.answer(batch, [turn])

    assert events > 0
    assert len(bot.ended) == 6
    assert all(1 <= table.place <= 3 and not table.HasField("fault") for table in bot.ended)
    assert arena.rows("kadi")[user.name, "raw"]["tables"] == 6


@pytest.mark.parametrize("game", game_names())
def test_one_unchanged_bot_finishes_tables_on_every_ladder(arena, user, game):
    user.ok("connect", game, user.write("bot.py", TWO_LINE_BOT), "--name", "same", "--tables", 4)

    ((match, entrant),) = finished_parts(arena, user.name)
    tables = check_stored_whole(arena, match)
    assert entrant.forfeits == 0
    assert len({table.secret for table in tables}) == 4, "a connected bot met a deal twice"
    assert arena.rows(game)[user.name, "same"]["tables"] == 4


@pytest.mark.parametrize("service", [name for name in SERVICES if name != "house-worker"])
def test_each_containers_health_check_passes(arena, service):
    _, _, *command = OURS[service]["healthcheck"]["test"]
    assert arena.operator(*command, service=service).returncode == 0


@pytest.mark.parametrize("service", ["engine", "matchmaking", "rating", "gateway"])
def test_each_server_offers_reflection(arena, service):
    channel = channel_to(arena.environment(service)["CARDARENA_LISTEN"])
    offered = ProtoReflectionDescriptorDatabase(channel).get_services()
    contract = "Arena" if service == "gateway" else service.title()
    assert {f"cardarena.v1.{contract}Service", "grpc.health.v1.Health"} <= set(offered)


@pytest.mark.parametrize(
    ("service", "listens_at", "method"),
    [
        ("engine", "LISTEN", "EngineService/Referee"),
        ("matchmaking", "LISTEN", "MatchmakingService/Wake"),
        ("rating", "LISTEN", "RatingService/GetRatings"),
        ("gateway", "RELAY_LISTEN", "RelayService/Relay"),
    ],
)
def test_internal_services_refuse_an_owners_token(arena, user, service, listens_at, method):
    channel = channel_to(arena.environment(service)[f"CARDARENA_{listens_at}"])
    call = channel.unary_unary(f"/cardarena.v1.{method}")
    with pytest.raises(grpc.RpcError) as refusal:
        call(b"", metadata=[("authorization", f"Bearer {user.token}")], timeout=20)
    assert refusal.value.code() == grpc.StatusCode.UNAUTHENTICATED
