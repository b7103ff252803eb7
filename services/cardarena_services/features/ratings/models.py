"""Rankings, the totals that they are fitted to, and the ratings that come of it."""

from datetime import datetime

from sqlmodel import Index, SQLModel, UniqueConstraint

from cardarena_services.db.columns import counter, refers_to, serial, timestamp


class Ranking(SQLModel, table=True):
    """Results that are fitted together: a ladder's running ranking, or a season's final."""

    id: int = serial()
    ladder_id: int = refers_to("ladder", index=True)
    final: bool = False
    revision: int = counter()
    """Rises with every change to its totals, or to who is listed."""
    fitted_revision: int = counter()
    fitted_at: datetime | None = None
    refit_after: datetime = timestamp()
    """Moved ahead by whoever takes on a refit, so that nobody else repeats the work."""
    countings: int = 1
    """Rises when its totals are made afresh. 0 if an upgrade left that to be done."""


class LineupTotal(SQLModel, table=True):
    """All that a fit needs of one lineup's games, so that it never reads a table."""

    __tablename__ = "lineup_total"
    __table_args__ = (
        UniqueConstraint("ranking_id", "lineup"),
        Index(None, "ranking_id", "revision"),
    )

    id: int = serial()
    ranking_id: int = refers_to("ranking")
    lineup: str
    """Its versions' ids in rising order, with commas between."""
    tables: int = counter()
    sums: bytes
    """Little-endian doubles, laid out as `ranking.evidence` says."""
    revision: int = counter()
    """The ranking's revision when this last changed."""


class LineupKeeper(SQLModel, table=True):
    """A lineup is fitted while one of its keepers is: its owners' bots, or else its house bots.

    House bots meet everyone who ever plays, so they would otherwise keep all of history.
    """

    __tablename__ = "lineup_keeper"

    version_id: int = refers_to("bot_version", primary_key=True)
    lineup_id: int = refers_to("lineup_total", primary_key=True, index=True)


class PairTotal(SQLModel, table=True):
    """Two versions' record against each other: see `ranking.evidence.HeadToHead`.

    `first_id` is the lower id. Where the two are equal, `games` counts that version's tables,
    and `first_lead` sums its own scores.
    """

    __tablename__ = "pair_total"
    __table_args__ = (Index(None, "second_id"),)

    ranking_id: int = refers_to("ranking", primary_key=True)
    first_id: int = refers_to("bot_version", primary_key=True)
    second_id: int = refers_to("bot_version", primary_key=True)
    games: int = counter()
    first_wins: float
    """A tie counts a half."""
    first_lead: float = 0.0
    spread: float


class Rating(SQLModel, table=True):
    """A version's line in the latest fit that it was part of: see `ranking.uncertainty.Line`."""

    ranking_id: int = refers_to("ranking", primary_key=True)
    version_id: int = refers_to("bot_version", primary_key=True, index=True)
    rating: float
    deviation: float
    low: float
    high: float
    strength: float = 0.0
    tables: int = counter()
    provisional: bool
    best_rank: int | None = None
    worst_rank: int | None = None
    beats_next: float | None = None
    gain: float = 0.0
    winnings: float | None = None
    """By score: its own mean at its rated tables."""


class RatingPoint(SQLModel, table=True):
    """A version's running rating at some moment, kept for its chart."""

    __tablename__ = "rating_point"
    __table_args__ = (Index(None, "version_id", "id"),)

    id: int = serial()
    version_id: int = refers_to("bot_version")
    at: datetime = timestamp()
    rating: float
    low: float
    high: float
    tables: int = counter()
