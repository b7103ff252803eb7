"""The proxy's real configuration, in the real Caddy."""

import os
import ssl
import threading
import time
from random import Random

import grpc
import httpx
import pytest

from cardarena.sdk.arena.client import Server
from cardarena_services.runtime.peers import is_serving
from cardarena_services.runtime.settings import MB, Settings
from harness.ladders import LADDER, WITH_A_QUIET_LADDER
from harness.programs import program, run
from harness.raw_bot import RawBot
from harness.stack import Stack
from harness.support import free_port, wait_until, zip_of
from harness.user import PAUSING_BOT, TWO_LINE_BOT, User
from harness.wire import Wire
from tests.arena.history import finished_parts, parts_played
from tests.operations.proxy import CADDYFILE, Proxy

# Past the minute after which later Caddys cut a stream. Raise it to outlast their five minutes.
SILENT_SECONDS = float(os.environ.get("SILENT_SECONDS", "65"))

pytestmark = pytest.mark.timeout(300 + SILENT_SECONDS)


@pytest.fixture(scope="module")
def arena(postgres, tmp_path_factory):
    settings = {"failed_logins_a_minute": 3, "match_seconds": 0.05}
    options = {"ladders": WITH_A_QUIET_LADDER, "settings": settings}
    folder = tmp_path_factory.mktemp("arena")
    with Stack(postgres, folder, without=["house-worker"], **options) as stack:
        yield stack


@pytest.fixture(scope="module")
def plain(arena, tmp_path_factory):
    with Proxy(arena, tmp_path_factory.mktemp("plain"), "none") as proxy:
        yield proxy


@pytest.fixture(scope="module")
def private(arena, tmp_path_factory):
    with Proxy(arena, tmp_path_factory.mktemp("private"), "private-ca") as proxy:
        yield proxy


@pytest.fixture(scope="module", autouse=True)
def silent_bot(arena, plain):
    """It waits on a paused ladder while the other tests run. Comes with when it began."""
    assert arena.operator("admin", "pause", "quiet").returncode == 0
    server, token = f"127.0.0.1:{plain.http_port}", arena.user().token
    with RawBot(server, token, ladder="quiet", table_limit=3) as bot:
        assert next(bot.responses).HasField("welcome")
        yield bot, time.monotonic()


@pytest.fixture
def author(private, tmp_path):
    author = User(f"tls://localhost:{private.https_port}", tmp_path)
    author.environment["CARDARENA_CA"] = str(private.authority)
    yield author.sign_up()
    author.close()


def browser(proxy, authority):
    trust = ssl.create_default_context(cafile=authority)
    url = f"https://localhost:{proxy.https_port}"
    return httpx.Client(base_url=url, verify=trust, trust_env=False, timeout=60)


def test_the_dashboard_is_served_in_the_clear_with_no_host_and_else_only_over_tls(plain, private):
    assert LADDER in httpx.get(f"http://127.0.0.1:{plain.http_port}", trust_env=False).text
    with browser(private, private.authority) as web:
        assert LADDER in web.get("/").raise_for_status().text
        redirect = web.get(f"http://localhost:{private.http_port}/ladders/{LADDER}")
    assert redirect.headers["location"] == f"https://localhost/ladders/{LADDER}"


def test_a_bot_connects_over_tls_and_a_refusal_keeps_its_words(arena, author):
    author.ok("connect", LADDER, author.write("a.py", TWO_LINE_BOT), "--name", "a", "--tables", 4)
    assert arena.rows(LADDER)[author.name, "a"]["tables"] == 4
    assert "is taken" in author.refused("signup", author.name, status=2)
    assert "give --ca FILE" in author.refused("signup", "wary", status=1, CARDARENA_CA="")


def test_uploads_near_the_limit_pass_through_both_doors(private, author):
    weights = Random(1).randbytes(Settings().upload_mb * MB - MB // 10)
    author.write("heavy/bot.py", TWO_LINE_BOT)
    (author.folder / "heavy" / "weights.bin").write_bytes(weights)
    assert "passed its trial" in author.ok("submit", LADDER, "heavy", "--name", "heavy")

    archive = zip_of({"bot.py": TWO_LINE_BOT, "weights.bin": weights})
    with browser(private, private.authority) as web:
        signed = {"authorization": f"Bearer {author.token}"}
        taken = web.put(f"/api/v1/me/bots/{LADDER}/heavy", content=archive, headers=signed)
    assert taken.raise_for_status().json()["version"] == 1
    author.ok("retire", "heavy")


def test_an_operators_own_certificate_is_served(arena, private, tmp_path):
    (issued,) = private.folder.glob("caddy/certificates/*/localhost")
    (tmp_path / "certificate.pem").write_text((issued / "localhost.crt").read_text())
    (tmp_path / "key.pem").write_text((issued / "localhost.key").read_text())
    with Proxy(arena, tmp_path, "own-certificate") as own, browser(own, private.authority) as web:
        assert web.get("/api/v1/ladders").is_success


def test_the_configuration_for_a_public_certificate_is_read():
    """Only adapted, since running it would call on a real certificate authority."""
    variables = {"PROXY_TLS": "public-ca", "PROXY_HOST": "arena.example.org"}
    adapted = run(program("caddy"), "adapt", "--config", CADDYFILE, env=variables)
    assert '"host":["arena.example.org"]' in adapted and '"internal"' not in adapted


def test_bots_spread_over_gateways_and_outlive_one(arena, private, author, request):
    replica = f"127.0.0.2:{arena.server.rpartition(':')[2]}"
    relay = f"127.0.0.1:{free_port()}"
    arena.start("gateway#2", CARDARENA_LISTEN=replica, CARDARENA_RELAY_LISTEN=relay)
    wait_until(lambda: is_serving(replica), "the replica to serve")
    private.names.replicas["gateway"].append("127.0.0.2")
    request.addfinalizer(private.names.replicas["gateway"].pop)
    author.write("bot.py", PAUSING_BOT)
    wait_until(lambda: author.ok("status") and "127.0.0.2" in private.names.told, "a new look-up")
    bots = []
    while f"{author.name}/" not in arena.log("gateway#2"):
        assert len(bots) < 4, "no bot reached the new replica"
        if bots:  # It reached the old replica, and would run out of time while it waited.
            author.write("go", "")
            bots[-1].finish()
            (author.folder / "go").unlink()
        for _ in bots:  # Or each stream could fall on the same turn of the round robin.
            author.ok("status")
        name = f"bot{len(bots)}"
        bots.append(author.start("connect", LADDER, "bot.py", "--name", name, "--tables", 4))
        bots[-1].wait_for("waiting")

    arena.kill("gateway#2")  # It stays in DNS, as it would for a moment.
    author.write("go", "")
    assert [bot.finish() for bot in bots] == [0] * len(bots), bots[-1].output
    assert {entrant.forfeits for _, entrant in finished_parts(arena, author.name)} == {0}


def test_every_refusal_keeps_its_status_and_a_forged_address_escapes_no_limit(plain, tmp_path):
    """From an address of its own, since that is then shut out for a minute."""
    codes = set()
    with (
        Wire(f"127.0.0.1:{plain.http_port}", source="127.0.0.3") as wire,
        Server(wire.address).open_channel() as channel,
    ):
        list_bots = channel.unary_unary("/cardarena.v1.ArenaService/ListBots")
        for guess in range(60):
            forged = [("authorization", "Bearer wrong"), ("x-forwarded-for", f"192.0.2.{guess}")]
            with pytest.raises(grpc.RpcError) as refusal:
                list_bots(b"", metadata=forged, timeout=20)
            codes.add(refusal.value.code())
    assert codes == {grpc.StatusCode.UNAUTHENTICATED, grpc.StatusCode.RESOURCE_EXHAUSTED}
    neighbour = User(f"127.0.0.1:{plain.http_port}", tmp_path)
    assert "does not know that token" in neighbour.refused(
        "status", status=1, CARDARENA_TOKEN="ca_0"
    )


def test_a_25_second_blip_costs_a_bot_nothing(arena, plain, tmp_path):
    with Wire(f"127.0.0.1:{plain.http_port}") as wire:
        author = User(wire.address, tmp_path).sign_up()
        author.write("bot.py", PAUSING_BOT)
        bot = author.start("connect", LADDER, "bot.py", "--name", "blip", "--tables", 4)
        bot.wait_for("waiting")
        threading.Timer(1, author.write, ("go", "")).start()
        wire.blip(25)
        assert bot.finish() == 0, bot.output
    assert "Connected again" in bot.output and "void" not in bot.output
    assert [(m.tables, e.forfeits) for m, e in finished_parts(arena, author.name)] == [(4, 0)]


def test_a_match_is_void_when_our_proxy_is_down_and_not_when_a_bot_only_leaves(arena, tmp_path):
    hello, author = {"ladder": LADDER, "instance": "same", "table_limit": 4}, arena.user()

    def first_match():
        return parts_played(arena, author.name)[0][0]

    with Proxy(arena, tmp_path, "none", probed=True) as proxy:
        server = f"127.0.0.1:{proxy.http_port}"
        with RawBot(server, author.token, **hello) as gone:
            next(gone.batches())
        with RawBot(server, author.token, **hello) as back:
            back.answer(next(batches := back.batches()))
            next(batches)
            assert (first_match().attempt, first_match().void_reason) == (1, "")
            proxy.__exit__()
            wait_until(lambda: "proxy was down" in first_match().void_reason, "it to be void")
    assert not finished_parts(arena, author.name)


def test_a_long_silent_stream_stays_open_and_then_plays(arena, silent_bot):
    bot, since = silent_bot
    time.sleep(max(0, since + SILENT_SECONDS - time.monotonic()))
    assert arena.operator("admin", "resume", "quiet").returncode == 0
    bot.play_on()
    assert len(bot.ended) == 3
