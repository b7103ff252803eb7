"""Seasons as the arena describes them."""

from datetime import datetime

from pydantic import Field

from cardarena_services.features.bots.shapes import Named
from cardarena_services.features.ratings.standings import HeadToHead
from cardarena_services.features.seasons.models import Ending, SeasonStatus, Verdict
from cardarena_services.features.shapes import Shape


class SeasonFacts(Shape):
    name: str
    status: SeasonStatus
    opened_at: datetime
    closes_at: datetime | None
    closed_at: datetime | None
    order_settled: bool
    ending: Ending | None
    ended_because: str
    """`ending` in words. Empty until the season has closed."""
    hidden_from: datetime | None
    """From then, until the organiser shows them, its standings and the ladder's are hidden."""
    has_knockout: bool


class SeasonStanding(Named):
    rank: int | None
    unranked_because: str
    rating: float | None
    low: float | None
    high: float | None
    winnings: float | None
    """If scores rank it: its own mean at the final's tables, never capped."""
    tables: int
    """Its even share of the final so far. `tie_break_tables` are apart from these."""
    tie_break_tables: int
    tables_uncounted: int
    """Played in rounds that are not yet whole."""
    sanction: str
    """`disqualified` or `banned`, if it has been, even since the final."""
    beats_next: float | None
    level_with_next: bool
    """Whether the final could not tell it from the entry below."""


class SeasonResult(SeasonFacts):
    rows: list[SeasonStanding]
    hidden: bool
    """Whether the organiser is hiding the rows."""
    waiting_for: str
    """During the final, what its next round still lacks, in words."""
    unit: str
    capped_at: float | None
    """The most that one rival counts for in a rating, either way."""
    scale: str
    """What the ratings are measured against, in words."""
    head_to_head: HeadToHead
    """Of the leaders."""
    circles: list[list[Named]]
    """Entries of which each surely beats the next, and the last the first."""


class Seed(Named):
    seed: int | None
    """Its rank in the final. Null while that is hidden."""
    sanction: str
    """`disqualified` or `banned`, if it has been."""


class TieFacts(Shape):
    """Only `entries` is given until its round is revealed."""

    entries: list[Seed] = Field(default_factory=list)
    """None until they are known, and one for a bye."""
    winner: Seed | None = None
    verdict: Verdict | None = None
    tables: int = 0
    results: list[float] = Field(default_factory=list)
    """By entry: how often it finished ahead, or if scores rank them, its mean lead at a table,
    which with the bracket's `zero_sum` is its own winnings."""
    matches: list[int] = Field(default_factory=list)


class Bracket(Shape):
    season: str
    unit: str
    zero_sum: bool
    tie_budget: int
    rounds_revealed: int
    rounds: list[list[TieFacts]]
