"""What the API gives. Pages are drawn from the same objects, so they can show nothing more."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Any, Generic, Self, TypeVar

from pydantic import BaseModel, Field

from cardarena.kit.reckoning import Statistic
from cardarena.viewer.frames import ReplayFrames
from cardarena_services.features.bots.shapes import Named, Version
from cardarena_services.features.ratings.standings import Score
from cardarena_services.features.shapes import Shape

RowT = TypeVar("RowT")


class Page(BaseModel, Generic[RowT]):
    # Not a Shape: pydantic would look for its docstrings wherever it is given a row type.
    rows: list[RowT]
    next_cursor: int | None = Field(
        default=None, description="Pass it as `cursor` for the next page. Null on the last."
    )

    @classmethod
    def of(cls, rows: Sequence[RowT], limit: int, cursor_after: Callable[[RowT], int]) -> Self:
        """`rows` was read with room for one more than `limit`, to learn whether more follow."""
        following = cursor_after(rows[limit - 1]) if len(rows) > limit else None
        return cls(rows=list(rows[:limit]), next_cursor=following)


class Standing(Version):
    rank: int | None
    """Provisional versions come after the rest. Null for one that is no longer listed."""


class LadderFacts(Shape):
    name: str
    game: str
    title: str
    summary: str
    seats: int
    options: dict[str, str]
    bank_seconds: float
    increment_seconds: float
    table_seconds: float | None
    """A bot's clock for each table, where that takes the place of the two above."""
    hosted_only: bool
    withhold_house_code: bool
    """Whether submitted bots are kept from importing the house bots, even with no season."""
    public_notes: bool
    """Whether anyone may read bots' notes on their moves."""
    paused: bool
    rank_by: str
    """`place` or `score`."""
    unit: str
    """Of its ratings: `elo`, or the game's own when it ranks by score."""
    score_scale: int
    """Its tables' scores count this many to a point."""
    low_score_wins: bool
    """Whether its ratings are scores negated, so that higher is still better."""
    widest_mean: float | None
    """The most that a pair's mean counts for in its ratings, either way."""
    zero_sum: bool
    """Whether scores rank it, it has two seats, and each wins what the other loses."""
    anchor: str
    """The house bot that fills empty seats, and is at 1500 on an Elo scale."""


class Standings(Page[Standing]):
    ladder: LadderFacts
    rated_at: datetime | None
    """When these ratings were fitted."""
    hidden: bool
    """Whether the organiser is hiding the rows, and the rated matches since they began to."""
    stale: bool
    """Whether newer results are waiting on a fit that is over a minute old."""


class Opponent(Named, Score):
    pass


class Point(Shape):
    version: int
    at: datetime
    rating: float
    low: float
    high: float
    tables: int


class Loss(Shape):
    match: int
    table: int
    entrant: int
    """The bot's place among the match's entrants."""
    margin: int
    """How far its score fell behind the winner's, as the match's tables count scores."""
    lost: float | None
    """On a `zero_sum` ladder: what it lost there, in the game's points, such as chips."""
    finished_at: datetime | None


class Round(Shape):
    match: int
    table: int
    seat: int
    round: int
    """Counts from 1."""
    step: int
    """Of the replay, at which it is dealt."""
    score: float
    """What it added to the bot's, in the game's points."""


class Extremes(Shape):
    searched: int
    """How many of its latest rounds these are the worst and the best of."""
    worst: list[Round]
    best: list[Round]


class Fault(Shape):
    match: int
    table: int | None
    """Where it first forfeited, which `kind` and `reason` tell of."""
    entrant: int
    """The bot's place among the match's entrants."""
    kind: str
    reason: str
    forfeits: int
    finished_at: datetime | None


class BotProfile(Shape):
    ladder: LadderFacts
    shown: Version
    """The version asked for, or else the one in play, or else the newest."""
    versions: list[Version]
    history: list[Point]
    worst_losses: list[Loss]
    """Of the version shown."""
    statistics: list[Statistic]
    """Likewise. Most games have none."""


class TableFacts(Shape):
    """The lists go by seat; in a game of one seat, by player."""

    table: int
    deal: int
    entrants: list[int]
    """Indexes into the match's entrants."""
    places: list[int]
    scores: list[int]
    luck: list[float] | None
    """The part of each score that the cards gave, if the game works it out. Null in a season."""
    forfeited: list[bool]
    has_replay: bool


class Frame(Shape):
    """A position, and what has happened since the frame before."""

    step: int
    """How many actions have been played."""
    scene: dict[str, Any]
    """A cardarena.v1.Scene."""
    events: list[dict[str, Any]]
    """Each a cardarena.v1.Event, with the `text` that tells it."""
    note: str = ""
    """What the bot said of the move that led here, in a sentence, if the caller may read it."""
    closing_scene: dict[str, Any] | None = None
    """If a round has just ended, how it lay, in a game that shows that."""
    closing: int = 0
    """How many of the events then belong to that round."""


def frames_page(shown: ReplayFrames, cursor: int | None, limit: int) -> Page[Frame]:
    frames = [Frame(**each) for each in shown.frames(cursor or 0, limit + 1)]
    return Page[Frame].of(frames, limit, lambda frame: frame.step + 1)


class Refusal(Shape):
    detail: str
    """One line that names the cause."""
