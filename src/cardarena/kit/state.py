# Compiled with mypyc.
"""One table in play: the contract that every game's rules keep."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from cardarena.errors import IllegalAction
from cardarena.kit.game import Game
from cardarena.kit.log import ALONE, EVERYONE, NOBODY, Happening

if TYPE_CHECKING:
    from cardarena.v1.event_pb2 import Event
    from cardarena.v1.scene_pb2 import Scene

__all__ = ["ALONE", "EVERYONE", "NOBODY", "Happening", "State"]


class State:
    """The same secret and actions always give the same table. Bots never receive a State.

    A game implements `find_legal`, `play`, `scores` and `copy`. An action that adds
    nothing to `log` is secret: it must change no other seat's view or scene.
    """

    def __init__(self, game: Game[Any, Any], secret: bytes) -> None:
        self.game = game
        self.secret = secret
        # Who acts next. Meaningless once the table is over.
        self.seat = 0
        self.over = False
        # Counts from 0, and rises as the next round is dealt.
        self.round = 0
        self.log: list[Happening] = []
        self._legal: list[int] | None = None

    def legal(self) -> list[int]:
        """Action ids, sorted, and empty only when the table is over."""
        return self._legal_now().copy()

    def apply(self, action: int) -> None:
        """Play for the seat to act, or raise IllegalAction and change nothing."""
        if action not in self._legal_now():
            raise IllegalAction(self.game.refusal(self, action))
        self._legal = None
        self.play(action)

    def view(self, seat: int) -> Any:
        """All that `seat` may know, as the game's own protobuf message."""
        return self.game.view(self, seat)

    def events(self, seat: int | None, start: int = 0) -> list[Event]:
        """The log from line `start` on as `seat` saw it, or with every face for None."""
        return [self.game.event(happening, seat) for happening in self.log[start:]]

    def scene(self, seat: int | None) -> Scene:
        """The position to draw for `seat`, or with all cards up for None."""
        return self.game.scene(self, seat)

    def places(self) -> list[int]:
        """For each seat: 1 is best, and ties share a place."""
        return self.game.places(self.scores())

    def scores(self) -> list[int]:
        """For each seat, the game's own points as they stand."""
        raise NotImplementedError

    def copy(self) -> State:
        """An independent table in the same position, with the same luck to come."""
        raise NotImplementedError

    def default_action(self) -> int:
        """What a person who lets a prompt lapse is taken to have chosen."""
        return self._legal_now()[0]

    def find_legal(self) -> list[int]:
        """The sorted legal actions of a table that is not over."""
        raise NotImplementedError

    def play(self, action: int) -> None:
        """Carry out an action known to be legal. Everyone else calls `apply`."""
        raise NotImplementedError

    def share_progress_with(self, twin: State) -> None:
        """Copy what every game has, for `copy`."""
        twin.seat = self.seat
        twin.over = self.over
        twin.round = self.round
        twin.log = self.log.copy()

    def _legal_now(self) -> list[int]:
        if self._legal is None:
            self._legal = [] if self.over else self.find_legal()
        return self._legal
