"""Bots, each one's unchanging versions, their uploads and their presence."""

from datetime import datetime
from enum import StrEnum

from sqlmodel import Field, SQLModel, UniqueConstraint

from cardarena_services.db.columns import BIG, counter, one_of, refers_to, serial, timestamp


class Bot(SQLModel, table=True):
    __table_args__ = (UniqueConstraint("ladder_id", "owner_id", "name_key"),)

    id: int = serial()
    ladder_id: int = refers_to("ladder")
    owner_id: int = refers_to("owner", index=True)
    name: str
    name_key: str
    created_at: datetime = timestamp()


class BotKind(StrEnum):
    HOUSE = "house"
    HOSTED = "hosted"
    CONNECTED = "connected"


class VersionStatus(StrEnum):
    TRIAL = "trial"
    REJECTED = "rejected"
    ACTIVE = "active"
    PAUSED = "paused"
    SUPERSEDED = "superseded"
    RETIRED = "retired"
    DISQUALIFIED = "disqualified"


IN_PLAY = (VersionStatus.ACTIVE, VersionStatus.TRIAL)
LISTED = (VersionStatus.ACTIVE, VersionStatus.PAUSED)
"""A bot has at most one version in these, and that is the one its ladder shows."""


class BotVersion(SQLModel, table=True):
    __tablename__ = "bot_version"
    __table_args__ = (
        UniqueConstraint("bot_id", "number"),
        UniqueConstraint("bot_id", "kind", "fingerprint"),
    )

    id: int = serial()
    bot_id: int = refers_to("bot")
    number: int
    kind: BotKind = one_of(BotKind)
    fingerprint: str
    """A hosted bot's upload digest, a connected bot's word, or a house bot's version."""
    status: VersionStatus = one_of(VersionStatus, index=True)
    status_reason: str = ""
    max_tables: int = 0
    """The most it can take in one match, or 0."""
    accepts_challenges: bool = True
    limit_key: str | None = None
    limit_set_at: datetime | None = None
    """A connected bot's last table limit with the process that asked for it, and when it did."""
    created_at: datetime = timestamp()
    last_played_at: datetime | None = None
    # Running totals over all its finished matches, rated or not.
    tables: int = counter()
    forfeits: int = counter()
    turns: int = counter()
    spent_seconds: float = 0.0
    recent_table_seconds: float | None = None
    """What a table of its play has taken lately. It rises at once, and falls by halves."""
    faulty_matches: int = 0
    """How many ladder matches in a row it has forfeited most of."""


class Presence(SQLModel, table=True):
    """Which Gateway holds a connected bot's stream. It lapses unless `seen_at` is renewed."""

    bot_id: int = refers_to("bot", primary_key=True)
    version_id: int = refers_to("bot_version", index=True)
    gateway: str
    """The HOST:PORT of that Gateway's relay."""
    epoch: int = Field(sa_type=BIG)
    """Differs for every stream."""
    instance: str
    max_matches: int
    tables_left: int | None = Field(default=None, sa_type=BIG)
    """How many more it will start, or None for no limit."""
    connected_at: datetime = timestamp()
    seen_at: datetime = timestamp()


class Upload(SQLModel, table=True):
    """Never changed. Each hosted version's fingerprint is the digest of one."""

    digest: str = Field(primary_key=True)
    archive: bytes
    """A zip, as `archives` normalises it."""
    created_at: datetime = timestamp()
