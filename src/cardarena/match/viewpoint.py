"""A replay as one seat saw it, for a terminal or a browser."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from cardarena.errors import BadInput
from cardarena.kit.state import State
from cardarena.match.endings import round_starts
from cardarena.match.replay import Forfeited, Replay
from cardarena.match.seat_replay import SeatReplay
from cardarena.match.spectator import public_events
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
    closing: int | None
    """If a round has just ended and another begun, how many of the events belong to the first."""
    note: str
    """What the actor said of its move, in a sentence. No other seat's view has it."""


class Round(NamedTuple):
    step: int
    """At which it was dealt."""
    scores: list[int]
    """As they stood at its end."""


def closing_events(state: State, round_before: int, kinds: Sequence[str]) -> int | None:
    """`Position.closing`, from the kinds of the events since the table was in `round_before`."""
    if state.round == round_before or state.over:
        return None
    return round_starts(kinds, state.log[0].kind, state.round - round_before)[-1]


class Viewpoint:
    """With no `seat`, all cards are up. In a game of one seat, `seat` picks whose board."""

    def __init__(
        self, replay: Replay, seat: int | None, players: Sequence[str], *, spectator: bool = False
    ) -> None:
        """`players` is what to call the replay's. A `spectator` sees what every seat saw."""
        if isinstance(replay, SeatReplay):
            if seat not in (None, replay.position):
                raise BadInput(f"this replay holds only what seat {replay.position} saw")
            seat = replay.position
        if seat is not None and not 0 <= seat < len(players):
            raise BadInput(f"there is no seat {seat}: choose from 0 to {len(players) - 1}")
        solo = replay.game.solo
        self.replay, self.players = replay, list(players)
        self.position, self.spectator = seat or 0, spectator
        self.board = min(self.position, len(replay.boards) - 1)
        self.viewer = None if solo or spectator else seat
        self.names = [players[self.position]] if solo else self.players
        self.last_step = len(replay.boards[self.board])
        self._forfeits = [f for f in replay.forfeits if not solo or f.position == self.position]
        self.notes = {
            note.at_action + 1: f"{players[note.position]} notes: “{note.text}”"
            for note in replay.notes
            if note.position == self.position or (seat is None and not solo)
        }
        """By the step that the move leads to."""

    def positions(self, first: int = 0) -> Iterator[Position]:
        """Leaves out what other seats chose in secret, as the viewer saw nothing happen."""
        told, actor, round_before = 0, None, 0
        for step, state in enumerate(self.replay.positions(self.board)):
            if step >= first:
                forfeits = [self.tell(each) for each in self._forfeits if each.at_action == step]
                own = not self.spectator and self.viewer in (None, actor, state.seat)
                if len(state.log) > told or own or forfeits or step in (0, self.last_step):
                    if self.spectator:
                        events = public_events(state, told)
                    else:
                        events = state.events(self.viewer, told)
                    kinds = [event.kind for event in events]
                    can_close = step and state.secret
                    closing = closing_events(state, round_before, kinds) if can_close else None
                    note = self.notes.get(step, "")
                    yield Position(step, state, actor, events, forfeits, closing, note)
            told, actor, round_before = len(state.log), state.seat, state.round

    @cached_property
    def rounds(self) -> list[Round]:
        """Rounds that needed no action share the step, and the scores, of the next."""
        rounds: list[Round] = []
        dealt_at = 0
        for step, state in enumerate(self.replay.positions(self.board)):
            while len(rounds) < state.round + state.over:
                rounds.append(Round(dealt_at, state.scores()))
                dealt_at = step
        return rounds

    def names_at(self, step: int) -> list[str]:
        """For its events. What the house plays for a bot that forfeited is not the bot's."""
        solo = self.replay.game.solo
        left = {0 if solo else f.position for f in self._forfeits if f.at_action < step}
        return [name + "’s stand-in" * (at in left) for at, name in enumerate(self.names)]

    def tell(self, forfeit: Forfeited) -> str:
        name = self.players[forfeit.position]
        return f"{name} forfeits, and the house plays on: {forfeit.reason}"

    def log(self, first: int = 0, last: int | None = None) -> dict[int, list[str]]:
        """The sentences of each step at which there is something to tell."""
        narrate, log = self.replay.game.narrate, {}
        for at in self.positions(first):
            if last is not None and at.step > last:
                break
            told = [narrate(event, self.names_at(at.step)) for event in at.events] + at.forfeits
            if told or at.note:
                log[at.step] = [at.note, *told] if at.note else told
        return log
