"""A replay as one seat saw it, for a terminal or a browser."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cardarena.errors import BadInput
from cardarena.kit.state import State
from cardarena.match.replay import Forfeited, Replay
from cardarena.v1.event_pb2 import Event


class Position(NamedTuple):
    step: int
    """How many actions have been played."""
    state: State
    """One State, which the next position changes."""
    actor: int | None
    events: list[Event]
    forfeits: list[str]
    """In sentences."""


class Viewpoint:
    """With no `seat`, all cards are up. In a game of one seat, `seat` picks whose board."""

    def __init__(self, replay: Replay, seat: int | None, players: Sequence[str]) -> None:
        """`players` is what to call the replay's."""
        if seat is not None and not 0 <= seat < len(players):
            raise BadInput(f"there is no seat {seat}: choose from 0 to {len(players) - 1}")
        solo = replay.game.solo
        self.replay, self.players = replay, list(players)
        self.board = (seat or 0) if solo else 0
        self.viewer = None if solo else seat
        self.names = [players[self.board]] if solo else self.players
        self.last_step = len(replay.boards[self.board])
        self._forfeits = [f for f in replay.forfeits if not solo or f.position == self.board]

    def positions(self) -> Iterator[Position]:
        """Leaves out what other seats chose in secret, as the viewer saw nothing happen."""
        told, actor = 0, None
        for step, state in enumerate(self.replay.positions(self.board)):
            forfeits = [self.tell(each) for each in self._forfeits if each.at_action == step]
            seen = len(state.log) > told or self.viewer in (None, actor, state.seat)
            if seen or forfeits or step in (0, self.last_step):
                yield Position(step, state, actor, state.events(self.viewer, told), forfeits)
            told, actor = len(state.log), state.seat

    def tell(self, forfeit: Forfeited) -> str:
        return (
            f"{self.players[forfeit.position]} forfeits, and the house plays on: {forfeit.reason}"
        )

    def log(self) -> dict[int, list[str]]:
        """The sentences of each step at which there is something to tell."""
        narrate = self.replay.game.narrate
        return {
            at.step: [narrate(event, self.names) for event in at.events] + at.forfeits
            for at in self.positions()
            if at.events or at.forfeits
        }
