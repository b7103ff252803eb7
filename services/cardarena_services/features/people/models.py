"""Tables at which a person plays."""

from datetime import datetime
from typing import Any

from sqlmodel import Field

from cardarena_services.db.columns import document, timestamp
from cardarena_services.features.ladders.models import Rules


class PersonsTableRow(Rules, table=True):
    """All that is needed to take the table up again: nothing of it is kept in memory."""

    __tablename__ = "sitting"

    id: str = Field(primary_key=True)
    """Random, as whoever has it may watch the replay."""
    key_hash: str
    address: str | None = Field(index=True)
    """Who opened it. None once it has ended, which is how open tables are counted."""
    secret: bytes
    tutorial: bool
    seat: int
    """The person's."""
    players: list[dict[str, Any]] = document()
    """By seat: `name`, `avatar`, `bot`, and `version_id` unless it is the house's."""
    actions: list[int] = document(default_factory=list)
    forfeits: list[dict[str, Any]] = document(default_factory=list)
    revision: int = 0
    """Rises with every write, so that only one of two racing moves is kept."""
    played_at: datetime = timestamp()
