"""Ladders, and the rules that they and their matches are played by."""

import math

from sqlmodel import Field, SQLModel

from cardarena.house import ANCHOR
from cardarena.match.spec import clock_of, table_clock_of
from cardarena.ranking.scale import ELO, Bounds
from cardarena.v1.play_pb2 import Clock, GameSpec
from cardarena_services.db.columns import BIG, document, serial


class Rules(SQLModel):
    game: str
    seats: int
    options: dict[str, str] = document()
    rules_version: int

    def spec(self) -> GameSpec:
        return GameSpec(
            name=self.game, seats=self.seats, options=self.options, rules_version=self.rules_version
        )


class Ladder(Rules, table=True):
    id: int = serial()
    name: str = Field(unique=True)
    position: int
    """Where it comes in lists."""
    bank_seconds: float
    increment_seconds: float
    startup_seconds: float
    table_seconds: float | None = None
    """A clock for each table, in place of the bank and the increment."""
    hosted_only: bool
    withhold_house_code: bool
    public_notes: bool = False
    rank_by: str = "place"
    unit: str = ELO
    """Of its ratings."""
    forfeit_score: int | None = Field(default=None, sa_type=BIG)
    low_score_wins: bool = False
    """Its game's, if it ranks by score, so that results can be counted without the game."""
    score_scale: int = 1
    unit_score: float | None = None
    """The score that makes one `unit`, where that is a rate."""
    widest_mean: float | None = None
    """The most that a pair's mean counts for, either way."""
    zero_sum: bool = False
    """Whether scores rank it, it has two seats, and each wins what the other loses."""
    lowest_score: float | None = None
    highest_score: float | None = None
    """What a seat can score, in `unit`, as far as that is known."""
    code_digest: str = ""
    """Of an operator's game, as it was when its stored tables were last tried."""
    anchor: str = ANCHOR
    """The house bot that fixes its scale, plays trials and fills seats, without the prefix."""
    enabled: bool = True
    """False once the settings no longer have it. Its history stays."""
    paused: bool = False

    @property
    def by_score(self) -> bool:
        return self.rank_by == "score"

    @property
    def ranked_scale(self) -> float:
        return self.unit_score or self.score_scale

    @property
    def possible(self) -> Bounds:
        lowest, highest = self.lowest_score, self.highest_score
        return Bounds(
            -math.inf if lowest is None else lowest, math.inf if highest is None else highest
        )

    def clock(self) -> Clock:
        if self.table_seconds:
            return table_clock_of(self.table_seconds, self.startup_seconds)
        return clock_of(self.bank_seconds, self.increment_seconds, self.startup_seconds)
