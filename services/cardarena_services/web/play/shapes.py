"""What a person's browser sends and gets."""

from typing import Annotated, Any, Literal, get_args

from pydantic import Field

from cardarena.match.person import Told
from cardarena_services.features.shapes import Shape

Avatar = Literal["cat", "fox", "owl", "frog", "bear", "robot", "panda", "chick"]
AVATARS: tuple[Avatar, ...] = get_args(Avatar)
LONGEST_NAME = 20
Step = Annotated[int, Field(ge=0, lt=2**31)]


class Someone(Shape):
    name: str = Field(default="Player", max_length=LONGEST_NAME)
    avatar: Avatar = AVATARS[0]


class Opponent(Someone):
    name: str = Field(default="", max_length=LONGEST_NAME)
    """By default an owner's bot has its own name, and the house's that of its avatar."""
    bot: str = Field(max_length=250)
    """house:NAME, a mix such as house:tempo=2+combo=1, or LADDER/OWNER/BOT."""


class Order(Shape):
    """A table to set up. It has a seat for you and one for each opponent."""

    game: str = Field(max_length=40)
    options: dict[str, str] = Field(default_factory=dict)
    you: Someone = Someone()
    opponents: list[Opponent] = Field(default=[], max_length=16)
    seat: Step = 0
    """Yours. The opponents follow it in order."""
    tutorial: bool = False
    """If set, the game's tutorial decides the options, the opponents and the deal."""


class Opened(Shape):
    id: str


class Since(Shape):
    step: Step
    """The last frame that you have."""


class Choice(Since):
    action: str = Field(max_length=80)


class SeatFrame(Shape):
    step: int
    """Counts the frames that this seat has been shown, not the table's actions."""
    events: list[Told]
    scene: dict[str, Any] | None = None
    """A cardarena.v1.Scene. Old frames, sent only for the log, have none."""
    look: dict[str, Any] | None = None
    """In a game of memory, the scene with the faces just seen, to show briefly."""
    closing: int = 0
    """How many of the events end the round before."""
    scores: list[int] | None = None
    """By seat, when a round has ended."""
    closing_scene: dict[str, Any] | None = None
    """How that round lay at its end, in a game that shows this in place of a score sheet."""


class Coaching(Shape):
    text: str
    action: str | None
    """The move to make. Null when the tutorial is done."""
    number: int
    of: int


class Result(Shape):
    places: list[int]
    scores: list[int]
    forfeited: list[int]
    """Seats that the house played on for, and that count as last."""
    replay_url: str


class Progress(Shape):
    frames: list[SeatFrame]
    waiting: bool
    """Whether it is the bots' turn: POST to /advance."""
    lapse: str | None
    """If the prompt is open only briefly, the action that letting it pass means."""
    surrenders: list[str]
    """The legal actions that give the game up, and so deserve a second thought."""
    can_undo: bool
    coaching: Coaching | None
    result: Result | None


class TableView(Progress):
    order: Order
    players: list[Someone]
    """By seat."""
    low_score_wins: bool
    score_scale: int
    """Scores count this many to a point."""


class Advice(Shape):
    action: str


class Verdict(Shape):
    reason: str
