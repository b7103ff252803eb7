"""The compose file on a real Docker engine, in a project and an image of its own."""

import json
import shutil
import time
from contextlib import suppress

import httpx
import pytest

from harness.programs import compose, run
from harness.support import CARDARENA, ROOT, free_port, wait_until
from harness.user import TWO_LINE_BOT, User

pytestmark = [pytest.mark.containers, pytest.mark.long, pytest.mark.timeout(1800)]

# Within a bot's own limit, but not within the Runner's.
RUNNER_MB, HOARD = 300, f"kept = b'x' * 400_000_000\n{TWO_LINE_BOT}"


class Containers:
    def __init__(self, folder):
        self.folder, self.port = folder, free_port()
        self.http = httpx.Client(
            base_url=f"http://127.0.0.1:{self.port}", trust_env=False, timeout=30
        )

    def compose(self, *arguments):
        return compose(self.folder, "--project-name", f"cardarena-test-{self.port}", *arguments)

    def inspect(self, service):
        name = self.compose("ps", "--all", "--quiet", service).split()[0]
        return json.loads(run("docker", "inspect", name))[0]

    def author(self, name):
        return User(f"127.0.0.1:{self.port}", self.folder / name).sign_up()

    def down(self):
        """The parts that do not answer."""
        with suppress(httpx.TransportError, ValueError):
            return {
                part for part, answers in self.http.get("/healthz").json().items() if not answers
            }
        return {"web"}

    def check_hosts_a_bot(self, name):
        author = self.author(name)
        said = author.ok("submit", "kadi", author.write("bot.py", TWO_LINE_BOT), "--name", name)
        assert "passed its trial" in said
        author.ok("retire", name)


@pytest.fixture(scope="module")
def arena(tmp_path_factory):
    arena = Containers(folder := tmp_path_factory.mktemp("containers"))
    shutil.copytree(ROOT / "deploy", folder / "deploy")
    text = (ROOT / "docker-compose.yml").read_text()
    text = text.replace("image: cardarena\n", "image: cardarena-test\n")
    text = text.replace("context: .\n", f"context: {json.dumps(str(ROOT))}\n")
    (folder / "docker-compose.yml").write_text(text)
    (folder / "docker-compose.override.yml").write_text(
        f"services: {{runner: {{mem_limit: {RUNNER_MB}m, memswap_limit: {RUNNER_MB}m}}}}"
    )
    (folder / "deploy" / "settings.env").write_text("CARDARENA_HOUSE_SECONDS=0.5\n")
    run(CARDARENA, "new-game", folder / "deploy" / "games" / "kuhn.py")
    run("sh", folder / "deploy" / "make-env.sh")
    with (folder / ".env").open("a") as env:
        env.write(f"PUBLISH_HTTP=127.0.0.1:{arena.port}:8080\n")
        env.write(f"PUBLISH_GRPC=127.0.0.1:{free_port()}:8080\n")
    run("chmod", "-R", "a+rX", folder / "deploy")
    try:
        arena.compose("up", "--build", "--detach", "--wait", "--scale", "gateway=2")
        yield arena
    finally:
        print(arena.compose("logs", "--tail", "20"))
        arena.compose("down", "--volumes")


def test_a_submitted_bot_and_a_connected_one_are_rated(arena):
    def rated():
        rows = arena.http.get("/api/v1/ladders/kadi").json()["rows"]
        return {"hosted", "connected", "house:steady"} <= {row["bot"] for row in rows}

    author = arena.author("first")
    author.ok("submit", "kadi", author.write("bot.py", TWO_LINE_BOT), "--name", "hosted")
    author.ok("connect", "kadi", "bot.py", "--name", "connected", "--tables", 6)
    wait_until(rated, "their ratings", 300, pause=1)
    author.ok("retire", "hosted")


def test_a_game_dropped_in_the_folder_gets_a_ladder_and_hosts_a_bot(arena):
    author = arena.author("guest")
    said = author.ok("submit", "kuhn", author.write("bot.py", TWO_LINE_BOT), "--name", "first")
    assert "passed its trial" in said
    author.ok("retire", "first")


def test_the_image_hosts_java(arena):
    author = arena.author("barista")
    said = author.ok("submit", "kadi", ROOT / "examples" / "java", "--name", "brew")
    assert "passed its trial" in said
    author.ok("retire", "brew")


def test_a_killed_container_is_started_again(arena):
    before = arena.inspect("engine")
    run("kill", "-KILL", str(before["State"]["Pid"]))
    wait_until(lambda: arena.inspect("engine")["RestartCount"] > 0, "a restart", pause=1)
    arena.check_hosts_a_bot("after-kill")


def test_a_container_that_is_replaced_after_a_long_absence_is_soon_found(arena):
    arena.compose("rm", "--stop", "--force", "runner")
    # By now gRPC's own look-ups would be over half a minute apart.
    absent_until = time.monotonic() + 75
    while time.monotonic() < absent_until:
        assert "runner" in arena.down()
        time.sleep(1)
    # These take the address that it had.
    arena.compose("up", "--detach", "--no-deps", "--no-recreate", "--scale", "gateway=3", "gateway")
    arena.compose("up", "--detach", "--no-deps", "runner")
    wait_until(lambda: "listening" in arena.compose("logs", "runner"), "the Runner", pause=1)
    wait_until(lambda: not arena.down(), "every part to answer", 15, pause=1)
    arena.check_hosts_a_bot("after-replacement")


def test_when_the_runner_runs_out_of_memory_no_bot_is_blamed(arena):
    author = arena.author("hoarder")
    author.start("submit", "kadi", author.write("bot.py", HOARD), "--name", "hoard")

    def reasons():
        played = arena.http.get(f"/api/v1/ladders/kadi/bots/{author.name}/hoard/matches").json()
        return {row["void_reason"] for row in played.get("rows", ()) if row["status"] == "void"}

    assert "ran out of memory" in str(wait_until(reasons, "a void trial", 120, pause=1))
    ((version,),) = [bot["versions"] for bot in json.loads(author.ok("status", "--json"))["bots"]]
    assert version["status"] == "trial"
    author.close()
    author.ok("retire", "hoard")
    arena.check_hosts_a_bot("after-memory")


def test_every_service_stops_cleanly(arena):
    arena.compose("stop")
    services = arena.compose("config", "--services").split()
    codes = {service: arena.inspect(service)["State"]["ExitCode"] for service in services}
    assert codes == dict.fromkeys(services, 0)
