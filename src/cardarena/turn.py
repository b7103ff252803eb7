"""What every bot is given, house bots included."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import TYPE_CHECKING, Any, Generic

from cardarena.errors import CardarenaError
from cardarena.kit.game import Game, ViewT
from cardarena.kit.state import State

if TYPE_CHECKING:
    from cardarena.v1.event_pb2 import Event
    from cardarena.v1.play_pb2 import ModelUse

RECENT_EVENTS = 30


class Abandon(CardarenaError):
    """Raise it from `act` when a service that the bot needs has failed.

    In a match on this machine the table then counts for nobody. On an arena it is a forfeit.
    """


@dataclass(slots=True)
class Ending(Generic[ViewT]):
    """What a bot's `round_ended` is given. `table_ended` is then given the last round's."""

    game: Game[Any, ViewT]
    table: str
    seat: int
    round: int
    """Counts from 1."""
    view: ViewT
    """Just after the action that ended the round, so any next round has been dealt."""
    events: Sequence[Event]
    """All that you saw of the round, from its deal."""
    scores: list[int]
    """By seat, the game's own points at this table so far."""


@dataclass(slots=True)
class Turn(Generic[ViewT]):
    """Asks one seat for one action. Annotate it as `Turn[TheGamesView]` for completion."""

    game: Game[Any, ViewT]
    """The rules in force: `game.options`, and `game.sample(turn.view, seed)` for search."""
    view: ViewT
    legal: list[str]
    """The names of the actions you may return. Never empty."""
    seat: int
    table: str
    """Tells this table from every other that the bot plays."""
    rng: Random
    """This table's own random numbers, which repeat when a match's seed does."""
    time_left: float = math.inf
    """Seconds on your clock as the batch that holds this turn was sent."""
    events: Sequence[Event] = ()
    """What you saw since your last turn here, if the bot sets `EVENTS = True`."""
    amounts: Mapping[str, range] = field(default_factory=dict)
    """With {"raise": range(4, 401)}, you may also return f"raise:{n}" for any n in that range."""
    recent: Sequence[Event] = ()
    """The last 30 events that you saw here, if the bot gets `events`."""
    move: int = 0
    """How many moves you have made at this table, forced ones too."""
    note: str = ""
    """Set it to say something of your move. The table's replay shows it."""
    model_use: ModelUse | None = None
    """Set by `cardarena.llm`, for the match's report."""

    def describe(self, *, rules: bool = True) -> str:
        """The rules, position, recent play and legal actions in words, as a model is told them."""
        # Late: most bots never need it, and each match starts a process.
        from cardarena.turn_text import described, legal_actions

        legal = legal_actions(self.legal, self.amounts)
        return described(self.game, self.seat, self.view, self.recent, legal, rules=rules)

    @staticmethod
    def at(state: State, rng: Random) -> Turn[Any]:
        """The turn of the seat to act, for trying a bot on a position without a referee."""
        game = state.game
        legal = [game.actions[action] for action in state.legal()]
        view, amounts = state.view(state.seat), state.amounts()
        return Turn(game, view, legal, state.seat, "table", rng, amounts=amounts)
