"""Seasons, and the final standings that each leaves for good."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy import UniqueConstraint
from sqlmodel import SQLModel

from cardarena_services.db.columns import counter, one_of, refers_to, serial, timestamp


class SeasonStatus(StrEnum):
    OPEN = "open"
    FINAL = "final"
    """Its entries are frozen, and are playing for their places."""
    CLOSED = "closed"


class Season(SQLModel, table=True):
    __table_args__ = (UniqueConstraint("ladder_id", "name"),)

    id: int = serial()
    ladder_id: int = refers_to("ladder")
    name: str
    status: SeasonStatus = one_of(SeasonStatus, default=SeasonStatus.OPEN)
    closes_at: datetime | None = None
    """When its entries freeze, or None if it waits for the operator."""
    admits_connected: bool = False
    table_budget: int = counter()
    ranking_id: int | None = refers_to("ranking", default=None)
    """The final's own ranking, once that has begun."""
    order_settled: bool = False
    """Whether the final ended because the order was sure, not because the budget ran out."""
    opened_at: datetime = timestamp()
    closed_at: datetime | None = None


class SeasonEntry(SQLModel, table=True):
    """One owner's frozen version. The standing is filled in when the season closes."""

    __tablename__ = "season_entry"

    season_id: int = refers_to("season", primary_key=True)
    version_id: int = refers_to("bot_version", primary_key=True)
    rank: int | None = None
    """None for an entry that played no table in the final, or was disqualified during it."""
    rating: float | None = None
    deviation: float | None = None
    tables: int = counter()
    beats_next: float | None = None
