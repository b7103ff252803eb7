"""Ladders, and the rules that they and their matches are played by."""

from sqlmodel import Field, SQLModel

from cardarena.match.spec import clock_of
from cardarena.v1.play_pb2 import Clock, GameSpec
from cardarena_services.db.columns import document, serial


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
    hosted_only: bool
    withhold_house_code: bool
    enabled: bool = True
    """False once the settings no longer have it. Its history stays."""
    paused: bool = False

    def clock(self) -> Clock:
        return clock_of(self.bank_seconds, self.increment_seconds, self.startup_seconds)
