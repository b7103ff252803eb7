"""Seasons, and the final standings that each leaves for good."""

from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlmodel import Field, Index, SQLModel, UniqueConstraint

from cardarena.ranking.final import SURE_DEVIATIONS
from cardarena.ranking.scale import ELO
from cardarena.ranking.uncertainty import PROVISIONAL_TABLES
from cardarena_services.db.columns import counter, document, one_of, refers_to, serial, timestamp

PATIENCE_MINUTES = 15


class SeasonStatus(StrEnum):
    OPEN = "open"
    FINAL = "final"
    """Its entries are frozen, and are playing for their places."""
    CLOSED = "closed"


class Ending(StrEnum):
    """Why a final ended."""

    SETTLED = "settled"
    BUDGET = "budget"
    STOPPED = "stopped"
    NO_ENTRIES = "no_entries"


class Season(SQLModel, table=True):
    __table_args__ = (UniqueConstraint("ladder_id", "name"),)

    id: int = serial()
    ladder_id: int = refers_to("ladder")
    name: str
    status: SeasonStatus = one_of(SeasonStatus, default=SeasonStatus.OPEN)
    closes_at: datetime | None = None
    """When its entries freeze, or None if it waits for the operator."""
    admits_connected: bool = False
    allows_house_code: bool = False
    table_budget: int = counter()
    patience_seconds: float = PATIENCE_MINUTES * 60.0
    """How long in all its final waits for a connected entry."""
    ranking_id: int | None = refers_to("ranking", default=None)
    """The final's own ranking, once that has begun."""
    rounds: int = 0
    tables_planned: int = counter()
    """In those rounds, less any that a withdrawal struck out."""
    round_seconds: float = 0.0
    """How long the matches of its counted rounds took, in all."""
    looked_at: datetime | None = None
    """When its final was last moved on."""
    ending: Ending | None = one_of(Ending, default=None)
    """Set when the final stops playing, a moment before the season closes."""
    unit: str = ELO
    capped_at: float | None = None
    zero_sum: bool = False
    """Whether a lead in its final or its knockout is given as the entry's own winnings."""
    anchor: str = ""
    """The house bot that sat in its final, if one did. These four are set when it closes."""
    hidden_from: datetime | None = None
    """From then, until the organiser shows them, the ladder's standings are kept from all."""
    tie_budget: int = 0
    """The most tables that a tie of its knockout plays. 0 if it has no knockout."""
    rounds_revealed: int = 0
    opened_at: datetime = timestamp()
    closed_at: datetime | None = None

    @property
    def order_settled(self) -> bool:
        return self.ending in (Ending.SETTLED, Ending.NO_ENTRIES)


class SeasonEntry(SQLModel, table=True):
    """One owner's frozen version. The standing is filled in when the season closes."""

    __tablename__ = "season_entry"

    season_id: int = refers_to("season", primary_key=True)
    version_id: int = refers_to("bot_version", primary_key=True)
    rank: int | None = None
    unranked_because: str = ""
    """Set during the final for an entry that is withdrawn from it."""
    rating: float | None = None
    deviation: float | None = None
    low: float | None = None
    high: float | None = None
    winnings: float | None = None
    tables: int = counter()
    """Its even share. `tie_break_tables` are apart from these."""
    tie_break_tables: int = counter()
    beats_next: float | None = None
    away_seconds: float = 0.0
    """How long the final has waited for it to connect."""
    surely_beat: str = ""
    undecided: str = ""
    """House bots' names, with spaces between."""


class EntryChoice(SQLModel, table=True):
    """The version that an owner has asked to be their entry."""

    __tablename__ = "entry_choice"

    season_id: int = refers_to("season", primary_key=True)
    owner_id: int = refers_to("owner", primary_key=True)
    version_id: int = refers_to("bot_version")


class Extension(SQLModel, table=True):
    """A later deadline for one owner."""

    season_id: int = refers_to("season", primary_key=True)
    owner_id: int = refers_to("owner", primary_key=True)
    closes_at: datetime


class FrozenEntry(SQLModel, table=True):
    """An owner's entry from their deadline until the final begins."""

    __tablename__ = "frozen_entry"

    season_id: int = refers_to("season", primary_key=True)
    owner_id: int = refers_to("owner", primary_key=True)
    version_id: int | None = refers_to("bot_version", default=None)
    candidates: list[int] | None = document(default=None)
    """Their versions at the deadline, best first, for as long as one of those is on trial."""


class FixtureStatus(StrEnum):
    PENDING = "pending"
    COUNTED = "counted"


class FixtureRow(SQLModel, table=True):
    """One lineup's part in a round of a final: see `ranking.final.Fixture`.

    Its matches are unrated until the whole round has been played.
    """

    __tablename__ = "fixture"
    __table_args__ = (Index(None, "season_id", "status"),)

    id: int = serial()
    season_id: int = refers_to("season")
    round: int
    lineup: list[int] = document()
    """Without the house bots that fill it."""
    counts_for: list[int] = document()
    tables: int
    tie_break: bool
    match_ids: list[int] = document(default_factory=list)
    """Several, if one was cut short or was void."""
    evidence: list[Any] = document(default_factory=list)
    """Each match's, once counted, so that a withdrawal need not read their tables again."""
    status: FixtureStatus = one_of(FixtureStatus, default=FixtureStatus.PENDING)


class Verdict(StrEnum):
    """How a tie was decided."""

    SURE = "sure"
    BUDGET = "budget"
    BYE = "bye"
    WALKOVER = "walkover"


class Duel(SQLModel):
    """Matches between the same two entrants, which go on until one of them surely leads."""

    match_ids: list[int] = document(default_factory=list)
    playing: bool = False
    """Whether the last of those has yet to be counted."""
    tables: int = 0
    lead: float = 0.0
    """The first's: in score if that ranks them, or else the tables that it won beyond half."""
    spread: float = 0.0
    """The variance of `lead`."""

    @property
    def sure(self) -> bool:
        return self.tables >= PROVISIONAL_TABLES and self.lead**2 > SURE_DEVIATIONS**2 * self.spread


class Comparison(Duel, table=True):
    """An entry against a house bot, in its final. With no `house_id`, the sample of its play."""

    id: int = serial()
    season_id: int = refers_to("season", index=True)
    version_id: int = refers_to("bot_version")
    house_id: int | None = refers_to("bot_version", default=None)
    secret: bytes | None = None
    """Of a sample. Every entry's is the same."""
    seconds: float = 0.0
    voids: int = 0

    @property
    def lineup(self) -> list[int]:
        return [self.version_id, *filter(None, [self.house_id])]


class Tie(Duel, table=True):
    """Two entries' meeting in a knockout. It is made once both are known."""

    season_id: int = refers_to("season", primary_key=True)
    round: int = Field(primary_key=True)
    position: int = Field(primary_key=True)
    """Its winner goes to position `position // 2` of the next round."""
    first_id: int = refers_to("bot_version")
    """The better seed, unless the bracket was drawn by lot."""
    second_id: int | None = refers_to("bot_version", default=None)
    moved_at: datetime = timestamp()
    winner_id: int | None = refers_to("bot_version", default=None)
    verdict: Verdict | None = one_of(Verdict, default=None)
