# Compiled with mypyc.
"""One table in play: the contract that every game's rules keep."""

from __future__ import annotations

from copy import deepcopy
from typing import TYPE_CHECKING, Any

from mypy_extensions import mypyc_attr

from cardarena.errors import IllegalAction
from cardarena.kit.amounts import FIRST_AMOUNT_ID, kind_and_amount
from cardarena.kit.copying import taken_apart
from cardarena.kit.game import Game
from cardarena.kit.log import ALONE, EVERYONE, NOBODY, Happening

if TYPE_CHECKING:
    from cardarena.v1.event_pb2 import Event
    from cardarena.v1.scene_pb2 import Scene

__all__ = ["ALONE", "EVERYONE", "NOBODY", "Happening", "State"]


@mypyc_attr(allow_interpreted_subclasses=True, serializable=True)
class State:
    """The same secret and actions always give the same table. Bots never receive a State.

    A game implements `find_legal`, `play` and `scores`, and `copy` for speed. An action that
    adds nothing to `log` is secret: it must change no other seat's view or scene.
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

    def amounts(self) -> dict[str, range]:
        """For each action with an amount that is legal now, such as "raise", all that it takes.

        `legal` lists only some of them, always with the least and the most.
        """
        return {}

    def allows(self, action: int) -> bool:
        for each in self._legal_now():  # Compiled, this is quicker than `in`.
            if each == action:
                return True
        return self._allows_amount(action)

    def apply(self, action: int) -> None:
        """Play for the seat to act, or raise IllegalAction and change nothing."""
        if not self.allows(action):
            raise IllegalAction(self.game.refusal(self, action))
        self._legal = None
        self.play(action)

    def view(self, seat: int) -> Any:
        """All that `seat` may know, as the game's own protobuf message or a PlainView."""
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
        # The lines of a log never change, so both tables can share them.
        return deepcopy(self, {id(self.log): self.log.copy()})

    def __reduce__(self) -> tuple[Any, ...]:
        return taken_apart(self)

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

    def _allows_amount(self, action: int) -> bool:
        if action < FIRST_AMOUNT_ID or self.over:
            return False
        kind, amount = kind_and_amount(action)
        kinds = self.game.amount_kinds
        return kind < len(kinds) and amount in self.amounts().get(kinds[kind], ())

    def _legal_now(self) -> list[int]:
        if self._legal is None:
            self._legal = [] if self.over else self.find_legal()
        return self._legal
