"""Rankings, the totals that they are fitted to, and the ratings that come of it."""

from datetime import datetime

from sqlalchemy import Index
from sqlmodel import SQLModel

from cardarena.ranking.scale import Z_95
from cardarena_services.db.columns import counter, document, refers_to, serial, timestamp


class Ranking(SQLModel, table=True):
    """Results that are fitted together: a ladder's running ranking, or a season's final."""

    id: int = serial()
    ladder_id: int = refers_to("ladder", index=True)
    final: bool = False
    revision: int = counter()
    """Rises with every change to its pair totals, or to who is listed."""
    fitted_revision: int = counter()
    fitted_at: datetime | None = None
    refit_after: datetime = timestamp()
    """Moved ahead by whoever takes on a refit, so that nobody else repeats the work."""


class PairTotal(SQLModel, table=True):
    """All that a fit needs of two versions' games, so that it never reads a table.

    `first_id` is the lower id. Where the two are equal, `games` counts that version's tables.
    """

    __tablename__ = "pair_total"
    __table_args__ = (Index(None, "ranking_id", "revision"), Index(None, "second_id"))

    ranking_id: int = refers_to("ranking", primary_key=True)
    first_id: int = refers_to("bot_version", primary_key=True)
    second_id: int = refers_to("bot_version", primary_key=True)
    games: int = counter()
    first_wins: float
    """A tie counts a half."""
    spread: float
    """How far the two versions' results scatter against each other: see `ranking.evidence`."""
    revision: int = counter()
    """The ranking's revision when this last changed."""


class Rating(SQLModel, table=True):
    """A version's line in the latest fit."""

    ranking_id: int = refers_to("ranking", primary_key=True)
    version_id: int = refers_to("bot_version", primary_key=True, index=True)
    rating: float
    deviation: float
    tables: int = counter()
    provisional: bool
    best_rank: int | None = None
    worst_rank: int | None = None
    """The ranks that are plausible among the versions listed. None for one that is not."""
    beats_next: float | None = None
    """The chance that it is truly stronger than the next version listed."""
    gain: float = 0.0
    rival_gains: dict[str, float] = document(default_factory=dict)
    """What more games would teach, by version id, for Matchmaking: see `ranking.uncertainty`."""

    @property
    def low(self) -> float:
        return self.rating - Z_95 * self.deviation

    @property
    def high(self) -> float:
        return self.rating + Z_95 * self.deviation


class RatingPoint(SQLModel, table=True):
    """A version's running rating at some moment, kept for its chart."""

    __tablename__ = "rating_point"
    __table_args__ = (Index(None, "version_id", "id"),)

    id: int = serial()
    version_id: int = refers_to("bot_version")
    at: datetime = timestamp()
    rating: float
    deviation: float
    tables: int = counter()
