"""Matches from queued to stored, their tables, and the workers that play them."""

from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlmodel import Field, Index, SQLModel, text

from cardarena_services.db.columns import counter, document, one_of, refers_to, serial, timestamp
from cardarena_services.features.ladders.models import Rules


class Purpose(StrEnum):
    LADDER = "ladder"
    FINAL = "final"
    TRIAL = "trial"
    CHALLENGE = "challenge"
    KNOCKOUT = "knockout"


DECIDING = (Purpose.FINAL, Purpose.KNOCKOUT)
"""Their versions are frozen, their replays are kept, and they share the same slots."""


class MatchStatus(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    FINISHED = "finished"
    VOID = "void"


OPEN = (MatchStatus.QUEUED, MatchStatus.RUNNING)


class Queue(StrEnum):
    HOUSE = "house"
    """Matches that only compute."""
    NETWORK = "network"
    """Matches that wait on a Gateway or a Runner."""


class Match(Rules, table=True):
    __table_args__ = (
        Index(None, "ladder_id", "status", "id"),
        Index(None, "status", "finished_at"),
    )

    id: int = serial()
    ladder_id: int = refers_to("ladder")
    ranking_id: int | None = refers_to("ranking", default=None)
    """Where its result counts, or None if it is unrated."""
    purpose: Purpose = one_of(Purpose)
    queue: Queue = one_of(Queue)
    tables: int
    """How many are planned. Once it has finished, how many its time allowed."""
    rotated: bool
    """Whether each deal is played once for each rotation of the seats."""
    secret: bytes | None = None
    """Only for a match that must repeat another's deals and dice."""
    status: MatchStatus = one_of(MatchStatus, default=MatchStatus.QUEUED)
    attempt: int = 0
    """Rises with each claim. Only the worker that holds the latest may store a result."""
    due_at: datetime = timestamp()
    """While running, when the lease ends. While queued, when its task is next sent."""
    worker: str = ""
    void_reason: str = ""
    """Why the last attempt failed, if it did."""
    created_at: datetime = timestamp()
    started_at: datetime | None = None
    finished_at: datetime | None = None

    @property
    def seconds(self) -> float:
        """How long it was played for, once it has ended."""
        began, ended = self.started_at, self.finished_at
        return (ended - began).total_seconds() if began and ended else 0.0

    @property
    def attempt_name(self) -> str:
        """What bots and logs call this attempt."""
        return str(self.id) if self.attempt <= 1 else f"{self.id}.{self.attempt}"


class Entrant(SQLModel, table=True):
    """One version's part in one match. Its figures are filled in with the result."""

    __table_args__ = (
        Index(None, "version_id", "match_id"),
        Index(None, "version_id", "worst_margin", "match_id"),
        Index(
            "ix_entrant_faults",
            "version_id",
            "match_id",
            postgresql_where=text("forfeits > 0"),
            sqlite_where=text("forfeits > 0"),
        ),
    )

    match_id: int = refers_to("match", primary_key=True)
    number: int = Field(primary_key=True)
    version_id: int = refers_to("bot_version")
    place_total: int = 0
    wins: int = 0
    """Tables at which it came first, alone or not."""
    forfeits: int = 0
    turns: int = counter()
    spent_seconds: float = 0.0
    fault_kind: str = ""
    fault_reason: str = ""
    fault_table: int | None = None
    """These three tell of its first forfeit."""
    worst_table: int | None = None
    worst_margin: int = 0
    """The table at which its score fell furthest behind the best, and by how much."""
    winnings: float | None = None
    """Its mean at a table, in the ladder's unit, if scores ranked it then."""


class BotLog(SQLModel, table=True):
    """What a hosted bot wrote in one match. Only its owner may see it."""

    __tablename__ = "bot_log"

    version_id: int = refers_to("bot_version", primary_key=True)
    match_id: int = refers_to("match", primary_key=True)
    text: str


class PlayedTable(SQLModel, table=True):
    """Written only when its whole match has ended, so no secret here is still in play."""

    __tablename__ = "played_table"

    match_id: int = refers_to("match", primary_key=True)
    number: int = Field(primary_key=True)
    deal: int
    seating: bytes
    """A byte for each seat, giving its entrant's number."""
    places: bytes
    scores: list[int] = document()
    luck: list[float] | None = document(default=None)
    """The part of each score that the cards gave, in a game that works that out."""
    forfeits: list[dict[str, Any]] | None = document(default=None)
    secret: bytes | None
    actions: bytes | None
    """Packed by `replays`. This and `secret` are None once the replay is pruned."""
    notes: bytes | None = None
    """Packed by `notes`, and pruned with the replay."""


class PlayCounts(SQLModel, table=True):
    """What a game has counted of one version's play at its rated tables: see `Game.reckon`."""

    __tablename__ = "play_counts"

    version_id: int = refers_to("bot_version", primary_key=True)
    by_name: dict[str, float] = document()


class GameFailure(SQLModel, table=True):
    """The tables of one match at which the game's own code failed. Only the operator sees it."""

    __tablename__ = "game_failure"
    __table_args__ = (Index(None, "ladder_id", "failed_at"),)

    match_id: int = refers_to("match", primary_key=True)
    ladder_id: int = refers_to("ladder")
    failed_at: datetime = timestamp()
    tables: int
    reason: str
    traceback: str
    """These two tell of the first table."""
    last_mover: int | None = refers_to("bot_version", default=None)
    """Whose action came just before the failure most often."""
    blamed: bool = False
    """Whether a bot has been paused for it."""
    settled: bool = False
    """Whether the ladder has been paused since, after which it counts against nobody."""


class WorkerBeat(SQLModel, table=True):
    """A worker that is taking matches. It lapses unless `seen_at` is renewed."""

    __tablename__ = "worker_beat"

    name: str = Field(primary_key=True)
    queue: Queue = one_of(Queue)
    slots: int
    seen_at: datetime = timestamp()
