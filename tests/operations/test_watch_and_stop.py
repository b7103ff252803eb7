"""What a running arena shows its operator, and how it stops."""

import json
import re
import socket
from collections import defaultdict

import grpc
import pytest
import yaml

from cardarena.streams import bearer
from cardarena.v1.arena_pb2 import ChallengeRequest
from cardarena.v1.arena_pb2_grpc import ArenaServiceStub
from cardarena_services.features.matches.models import Match, MatchStatus, Queue, WorkerBeat
from cardarena_services.runtime.peers import channel_to, is_serving
from cardarena_services.runtime.settings import split_address
from harness.ladders import LADDER, WITH_A_QUIET_LADDER
from harness.programs import program, run
from harness.raw_bot import RawBot
from harness.stack import METRICS, OURS, SERVICES, Stack
from harness.support import ROOT, wait_until
from harness.user import TWO_LINE_BOT
from tests.arena.history import check_stored_whole, finished_parts

TABLES = 4
"""Enough that a match is not won at every deal, with no turn to hold it by."""
CHALLENGER = {"ladder": LADDER, "accepts_challenges": True, "max_tables": TABLES}
MONITORING = ROOT / "deploy" / "monitoring"
PROMETHEUS = MONITORING / "prometheus"
SCRAPED = [name for name in SERVICES if METRICS in OURS[name]["environment"]]
RULES = yaml.safe_load((PROMETHEUS / "alerts.yml").read_text())["groups"][0]["rules"]
PANELS = json.loads((MONITORING / "grafana/dashboards/cardarena.json").read_text())["panels"]


@pytest.fixture(scope="module")
def arena(postgres, tmp_path_factory):
    options = {
        "ladders": WITH_A_QUIET_LADDER,
        "settings": {"match_seconds": 1, "house_seconds": 30},
    }
    with Stack(postgres, tmp_path_factory.mktemp("arena"), **options) as stack:
        assert stack.operator("admin", "pause", "quiet").returncode == 0
        yield stack


@pytest.fixture(scope="module")
def host(arena):
    """The owner of a submitted bot."""
    host = arena.user()
    bot = host.write("bot.py", f"MAX_TABLES = {TABLES}\n{TWO_LINE_BOT}")
    host.ok("submit", LADDER, bot, "--name", "hosted")
    return host


def hold_a_challenge(arena, bot, owner):
    """Plays on into a match against the hosted bot. Gives its id and its first batch."""
    assert next(bot.responses).HasField("welcome")
    challenge = ChallengeRequest(ladder=LADDER, bot="raw", opponent="hosted", tables=TABLES)
    stub = ArenaServiceStub(channel_to(arena.server))
    match = stub.Challenge(challenge, metadata=bearer(owner.token)).match_id
    for batch in bot.batches():
        if batch.match == str(match):
            return match, batch
        bot.answer(batch)
    raise AssertionError("the challenge never began")


def test_promtool_accepts_the_configuration_and_each_alert_fires_when_it_should(tmp_path):
    promtool, cases = program("promtool"), ROOT / "tests/operations/alert_cases.yml"
    run(promtool, "check", "config", PROMETHEUS / "prometheus.yml")
    run(promtool, "test", "rules", cases)
    tried = set(re.findall(r"alertname: (\w+)\n +exp_alerts", cases.read_text()))
    assert tried == {rule["alert"] for rule in RULES if "alert" in rule}

    queries = [{"record": "panel", "expr": t["expr"]} for p in PANELS for t in p["targets"]]
    groups = [{"name": str(at), "rules": [query]} for at, query in enumerate(queries)]
    (tmp_path / "panels.yml").write_text(yaml.safe_dump({"groups": groups}))
    run(promtool, "check", "rules", "--lint=none", tmp_path / "panels.yml")


def test_prometheus_looks_for_each_service_where_it_serves_metrics():
    (job,) = yaml.safe_load((PROMETHEUS / "prometheus.yml").read_text())["scrape_configs"]
    (lookup,) = job["dns_sd_configs"]
    assert lookup["names"] == SCRAPED
    assert {OURS[name]["environment"][METRICS] for name in SCRAPED} == {f"0.0.0.0:{lookup['port']}"}
    (down,) = [rule["expr"] for rule in RULES if rule.get("alert") == "ServiceDown"]
    assert re.findall(r'service="(.*?)"', down) == SCRAPED


def test_logs_follow_a_match_and_every_metric_that_is_charted_or_alerted_on_is_served(arena, host):
    owner = arena.user()
    with RawBot(arena.server, owner.token, **CHALLENGER) as bot:
        match, batch = hold_a_challenge(arena, bot, owner)
        bot.answer(batch, choose=lambda turn: "cheat")
        bots = [s.value for s in arena.metrics("gateway") if s.name == "cardarena_connected_bots"]
        bot.send(leave={})
        bot.play_on()
    assert bots == [1]

    lines = [json.loads(line) for name in SERVICES for line in arena.log(name).splitlines()]
    told = {line["service"] for line in lines if line.get("match") == str(match)}
    assert told == {"engine", "gateway", "runner", "worker"}

    samples = [sample for name in SCRAPED for sample in arena.metrics(name)]
    labels = defaultdict(set)
    for sample in samples:
        labels[sample.name] |= {"service", *sample.labels}
    queries = [rule["expr"] for rule in RULES] + [t["expr"] for p in PANELS for t in p["targets"]]
    for query in queries:
        grouped = set(re.findall(r"\w+", " ".join(re.findall(r"by \((.*?)\)", query))))
        for metric in re.findall(r"\b(?:cardarena|process)_\w+", query):
            assert metric in labels and grouped <= labels[metric], query

    def total(name, **labels):
        return sum(
            s.value for s in samples if s.name == name and labels.items() <= s.labels.items()
        )

    assert total("cardarena_faults_total", blame="bot", kind="illegal_action") == len(batch.turns)
    assert total("cardarena_turns_total", ladder=LADDER) > 0
    assert total("cardarena_worker_slots", queue="network") == 32
    assert total("cardarena_hosting") == 1


def test_a_house_worker_whose_match_ends_while_redis_is_down_takes_more_afterwards(arena):
    running = Match.status == MatchStatus.RUNNING, Match.queue == Queue.HOUSE
    wait_until(lambda: arena.all(Match, *running), "a house match")
    arena.redis.stop()
    wait_until(lambda: not arena.all(Match, *running), "its end")
    arena.redis.start()
    wait_until(lambda: arena.all(Match, *running), "another", 30)


def test_a_house_worker_finishes_its_match_before_it_stops(arena):
    running = Match.status == MatchStatus.RUNNING, Match.queue == Queue.HOUSE
    wait_until(lambda: arena.all(Match, *running), "a house match")
    arena.processes["house-worker"].terminate()
    assert arena.processes["house-worker"].wait(60) == 0
    assert arena.all(Match, *running) == []
    assert arena.all(Match, Match.queue == Queue.HOUSE, Match.void_reason != "") == []
    assert arena.all(WorkerBeat, WorkerBeat.queue == Queue.HOUSE) == []


def test_web_answers_the_request_that_it_is_reading_before_it_stops(arena):
    address = split_address(arena.url.removeprefix("http://"))
    head = (
        f"PUT /api/v1/me/bots/{LADDER}/late?filename=bot.py HTTP/1.1\r\nHost: arena\r\n"
        f"Authorization: Bearer {arena.user().token}\r\nExpect: 100-continue\r\n"
        f"Content-Length: {len(TWO_LINE_BOT)}\r\n\r\n"
    )

    def refuses():
        with socket.socket() as caller:
            return caller.connect_ex(address)

    with socket.create_connection(address, timeout=30) as web:
        web.sendall(head.encode())
        assert web.recv(1024).startswith(b"HTTP/1.1 100")
        arena.processes["web"].terminate()
        wait_until(refuses, "Web to stop listening")
        web.sendall(TWO_LINE_BOT.encode())
        assert web.recv(1024).startswith(b"HTTP/1.1 20")
    assert arena.processes["web"].wait(60) == 0


def test_a_match_outlives_the_stopping_of_every_service_that_it_uses(arena, host):
    owner, stopped = arena.user(), set(SERVICES) - {"house-worker", "web"}
    with (
        RawBot(arena.server, owner.token, ladder="quiet", bot="idle") as idle,
        RawBot(arena.server, owner.token, **CHALLENGER) as bot,
    ):
        match_id, batch = hold_a_challenge(arena, bot, owner)
        for name in stopped:
            arena.processes[name].terminate()
        assert idle.refusal() == (grpc.StatusCode.UNAVAILABLE, "this gateway is stopping")
        for name in stopped - {"network-worker"}:
            address = arena.environment(name)["CARDARENA_LISTEN"]
            wait_until(lambda at=address: not is_serving(at), f"{name} to refuse new calls")
        network = WorkerBeat.queue == Queue.NETWORK
        wait_until(lambda: not arena.all(WorkerBeat, network), "the worker to withdraw")
        bot.answer(batch)
        with pytest.raises(grpc.RpcError, match="this gateway is stopping"):
            bot.play_on()

    assert {name: arena.processes[name].wait(60) for name in stopped} == dict.fromkeys(stopped, 0)
    match, entrant = finished_parts(arena, owner.name)[-1]
    assert (match.id, match.attempt, entrant.forfeits) == (match_id, 1, 0)
    assert bot.match_ends[-1].match == str(match_id) and not bot.match_ends[-1].void_reason
    check_stored_whole(arena, match)
