"""Every service's settings, each read from the environment variable CARDARENA_<NAME>."""

from ipaddress import ip_address
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, PositiveFloat, PositiveInt, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from cardarena.errors import BadInput

PREFIX = "CARDARENA_"
MB = 1024 * 1024
UPLOAD_LIMITS = {"upload_mb", "unpacked_mb", "upload_files"}
RUNNER_LIMITS = {"bot_memory_mb", "bot_scratch_mb", "bot_threads", "bot_output_mb", "bot_log_kb"}
"""These two are the settings that an arena publishes."""
SECRETS = {"database_url", "broker_url", "secret", "runner_secret", "organiser_password"}
_SHORTEST_SECRET = 24
_PLACEHOLDERS = ("change", "example", "placeholder", "replace", "secret")

Address = Annotated[str, Field(pattern=r"^\S+:\d{1,5}$")]
Url = Annotated[str, AfterValidator(lambda url: url.rstrip("/"))]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix=PREFIX, env_ignore_empty=True, frozen=True)

    database_url: str = Field(default="", repr=False)
    broker_url: str = Field(default="", repr=False)
    secret: str = Field(default="", repr=False)
    runner_secret: str = Field(default="", repr=False)
    organiser_password: str = Field(default="", repr=False)

    listen: Address = "127.0.0.1:7000"
    relay_listen: Address = "127.0.0.1:7001"
    relay_host: str = ""
    metrics_listen: Address | None = None
    behind_proxy: bool = False
    engine_address: Address = "engine:7002"
    matchmaking_address: Address = "matchmaking:7003"
    rating_address: Address = "rating:7004"
    runner_address: Address = "runner:7005"
    gateway_address: Address = "gateway:50051"
    proxy_address: Address | None = None
    public_url: Url = "http://127.0.0.1:8000"
    public_server: str = "127.0.0.1:50051"
    wheel_folder: Path | None = None

    ladders_file: Path | None = None
    # The library reads these two for itself.
    games: str = ""
    rule_seconds: PositiveFloat = 5.0
    log_format: Literal["json", "text"] = "json"
    log_level: Literal["DEBUG", "INFO", "WARNING", "ERROR"] = "INFO"
    drain_seconds: float = Field(default=25.0, ge=0)

    match_seconds: PositiveFloat = 5.0
    match_budget_seconds: PositiveFloat = 60.0
    house_seconds: PositiveFloat = 600.0
    house_share: float = Field(default=1.0, gt=0, le=1)
    lease_seconds: PositiveFloat = 15.0
    grace_seconds: PositiveFloat = 30.0
    latency_seconds: float = Field(default=0.25, ge=0)
    network_slots: PositiveInt = 32
    hosted_matches: PositiveInt | None = None

    max_bots: PositiveInt = 5
    versions_a_day: PositiveInt = 300
    max_matches_a_bot: PositiveInt = 8
    streams_an_owner: PositiveInt = 64
    signups_an_hour: PositiveInt = 1000
    uploads_an_hour: PositiveInt = 120
    challenges_an_hour: PositiveInt = 120
    failed_logins_a_minute: PositiveInt = 120

    open_tables: PositiveInt = 500
    tables_an_address: PositiveInt = 250
    table_idle_minutes: PositiveFloat = 60.0
    table_thinkers: PositiveInt = 4

    upload_mb: PositiveInt = 50
    unpacked_mb: PositiveInt = 200
    upload_files: PositiveInt = 5000
    bot_log_kb: PositiveInt = 64
    bot_memory_mb: PositiveInt = 512
    bot_scratch_mb: PositiveInt = 64
    bot_output_mb: PositiveInt = 32
    bot_threads: PositiveInt = 64
    runner_memory_mb: PositiveInt | None = None
    code_cache_mb: PositiveInt = 1024
    # Lists with colons between, as PATH is.
    bot_programs: str = "node:java"
    bot_read_paths: str = ""
    bot_hidden_paths: str = ""
    trust_bots: bool = False

    def without_secrets(self, *kept: str) -> Self:
        return self.model_copy(update=dict.fromkeys(SECRETS - set(kept), ""))

    def required(self, name: Literal["database_url", "broker_url"]) -> str:
        value: str = getattr(self, name)
        if not value:
            raise BadInput(f"set {PREFIX}{name.upper()}")
        return value

    def strong_secret(
        self, name: Literal["secret", "runner_secret", "organiser_password"] = "secret"
    ) -> str:
        value: str = getattr(self, name)
        guessable = len(set(value)) < 8 or any(word in value.lower() for word in _PLACEHOLDERS)
        if len(value) < _SHORTEST_SECRET or guessable or not value.isascii():
            raise BadInput(
                f"{PREFIX}{name.upper()} is missing or a placeholder: "
                f"set it to {_SHORTEST_SECRET} or more random characters"
            )
        return value


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        first = error.errors()[0]
        expected = "must be HOST:PORT" if "pattern" in first["type"] else first["msg"].lower()
        raise BadInput(f"{PREFIX}{str(first['loc'][0]).upper()}: {expected}") from None


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def split_address(address: str) -> tuple[str, int]:
    host, _, port = address.rpartition(":")
    return host.strip("[]"), int(port)
