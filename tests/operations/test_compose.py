"""The deployment's files, read by the real `docker compose`."""

import json
import re
import shutil
import stat
import subprocess
from pathlib import Path

import pytest

from cardarena_services.runtime.settings import PREFIX, Settings
from harness.programs import compose
from harness.support import ROOT


@pytest.fixture
def checkout(tmp_path):
    shutil.copytree(ROOT / "deploy", tmp_path / "deploy")
    shutil.copy(ROOT / "docker-compose.yml", tmp_path)
    return tmp_path


def make_env(checkout, *arguments):
    script = checkout / "deploy" / "make-env.sh"
    return subprocess.run(["sh", script, *arguments], capture_output=True, text=True, cwd="/")


def services(checkout, *arguments):
    assert make_env(checkout, *arguments).returncode == 0
    resolved = compose(checkout, "--profile", "monitoring", "config", "--format", "json")
    return json.loads(resolved)["services"]


def published(services):
    return {
        (name, port.get("host_ip"), int(port["published"]), port["target"])
        for name, service in services.items()
        for port in service.get("ports", ())
    }


def test_the_secrets_are_fresh_private_and_never_overwritten(checkout):
    env = checkout / ".env"
    gateway = services(checkout)["gateway"]["environment"]
    first = env.read_text()
    assert Settings(secret=gateway["CARDARENA_SECRET"]).strong_secret() in first
    assert stat.S_IMODE(env.stat().st_mode) == 0o600

    assert make_env(checkout).stderr.startswith("error: .env exists")
    assert env.read_text() == first

    env.unlink()
    make_env(checkout)
    assert len(set(re.findall(r"=(\w{48})$", first + env.read_text(), re.MULTILINE))) == 12


@pytest.mark.parametrize(
    "arguments",
    [["https://a.example.org"], ["a b"], ["--help"], ["a.example.org", "nope"], ["192.0.2.1"]],
)
def test_a_mistaken_argument_writes_nothing(checkout, arguments):
    refused = make_env(checkout, *arguments)
    assert (refused.returncode, len(refused.stderr.splitlines())) == (2, 1)
    assert not (checkout / ".env").exists()


def test_compose_says_what_to_run_when_there_is_no_env(checkout):
    with pytest.raises(AssertionError, match=r"run deploy/make-env\.sh"):
        compose(checkout, "config")


def test_every_container_is_confined_and_a_first_run_is_on_loopback(checkout):
    resolved = services(checkout)
    for name, service in resolved.items():
        assert service["user"] not in ("0", "root"), name
        assert service["read_only"] and service["cap_drop"] == ["ALL"], name
        assert "cap_add" not in service and "no-new-privileges:true" in service["security_opt"]
        assert int(service["mem_limit"]) > 0 and service["pids_limit"] > 0, name
        assert "healthcheck" in service or name == "migrate", name
        for volume in service.get("volumes", ()):
            assert volume["type"] == "volume" or Path(volume["source"]).exists(), name
    assert published(resolved) == {
        ("proxy", "127.0.0.1", 8000, 8080),
        ("proxy", "127.0.0.1", 50051, 8080),
        ("grafana", "127.0.0.1", 3000, 3000),
    }
    assert resolved["grafana"]["profiles"] == ["monitoring"]


def test_with_a_host_the_proxy_is_public_and_the_arena_gives_out_its_tls_addresses(checkout):
    resolved = services(checkout, "arena.example.org", "private-ca")
    public = {port for port in published(resolved) if port[1] != "127.0.0.1"}
    assert public == {("proxy", "0.0.0.0", 80, 8080), ("proxy", "0.0.0.0", 443, 8443)}
    assert resolved["proxy"]["environment"]["PROXY_TLS"] == "private-ca"
    web = resolved["web"]["environment"]
    assert web["CARDARENA_PUBLIC_URL"] == "https://arena.example.org"
    assert web["CARDARENA_PUBLIC_SERVER"] == "tls://arena.example.org:443"


def test_a_setting_reaches_the_runner_but_no_secret_except_its_own(checkout):
    (checkout / "deploy" / "settings.env").write_text("CARDARENA_BOT_THREADS=9\n")
    runner = services(checkout)["runner"]["environment"]
    assert runner["CARDARENA_BOT_THREADS"] == "9"
    secrets = re.findall(r"^(\w+)=(\w{48})$", (checkout / ".env").read_text(), re.MULTILINE)
    assert [name for name, value in secrets if value in str(runner)] == ["CARDARENA_RUNNER_SECRET"]


def test_the_manual_gives_every_setting_with_its_default_and_explains_every_alert():
    manual, sandbox = ((ROOT / f"docs/{page}.md").read_text() for page in ("operations", "sandbox"))
    table = manual.partition("\n## Settings\n")[2].partition("\n## ")[0]
    listed = dict(re.findall(r"^\| `([A-Z_]+)` \| *`?(.*?)`? *\|", table, re.MULTILINE))
    defaults = {name.upper(): field.default for name, field in Settings.model_fields.items()}
    elsewhere = set(re.findall(rf"\| `(?:{PREFIX})?([A-Z_]+)` \|", sandbox))

    def written(default):
        if isinstance(default, bool):
            return str(default).lower()
        return f"{default:g}" if isinstance(default, float) else str(default or "")

    assert listed == {name: written(v) for name, v in defaults.items() if name not in elsewhere}
    alerts = (ROOT / "deploy/monitoring/prometheus/alerts.yml").read_text()
    for alert in re.findall(r"alert: (\w+)", alerts):
        assert f"| `{alert}` |" in manual
