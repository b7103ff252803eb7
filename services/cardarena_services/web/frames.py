"""A table as the browser draws it: a scene for each position, and its events in words."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from cardarena.errors import BadInput
from cardarena.kit.state import State
from cardarena.match.replay import Replay
from cardarena.sdk.dialects import as_json
from cardarena_services.web.shapes import Frame, Page


def frame_of(state: State, viewer: int | None, names: Sequence[str], told: int, step: int) -> Frame:
    """No more than `viewer` may know, or everything for None. `told` lines of the log are old."""
    events = [
        as_json(event) | {"text": state.game.narrate(event, names)}
        for event in state.events(viewer, told)
    ]
    return Frame(step=step, scene=as_json(state.scene(viewer)), events=events)


def distinct_names(players: Sequence[str]) -> list[str]:
    """A bot that holds several seats is told apart by their numbers."""
    seats = Counter(players)
    return [name if seats[name] == 1 else f"{name} [{at}]" for at, name in enumerate(players)]


class Reel:
    """A replay as one seat saw it. In a game of one seat, `seat` picks whose board."""

    def __init__(self, replay: Replay, seat: int | None) -> None:
        if seat is not None and seat >= len(replay.players):
            raise BadInput(f"there is no seat {seat}: choose from 0 to {len(replay.players) - 1}")
        self._replay, solo = replay, replay.game.solo
        self.players = distinct_names(replay.players)
        self.board = (seat or 0) if solo else 0
        self.viewer = None if solo else seat
        self.names = [self.players[self.board]] if solo else self.players
        self.last_step = len(replay.boards[self.board])

    def frames(self, cursor: int | None, limit: int) -> Page[Frame]:
        wanted = (stop for stop in self._stops() if stop[0] >= (cursor or 0))
        frames = []
        for step, state, told in islice(wanted, limit + 1):
            frames.append(frame_of(state, self.viewer, self.names, told, step))
            frames[-1].events += self._forfeits_at(step)
        return Page[Frame].of(frames, limit, lambda frame: frame.step + 1)

    def log(self) -> Iterator[tuple[int, list[str]]]:
        """Each step at which there is something to tell, with its sentences."""
        narrate = self._replay.game.narrate
        for step, state, told in self._stops():
            sentences = [narrate(event, self.names) for event in state.events(self.viewer, told)]
            if sentences := sentences + [event["text"] for event in self._forfeits_at(step)]:
                yield step, sentences

    def _stops(self) -> Iterator[tuple[int, State, int]]:
        """Leaves out what other seats chose in secret, as the viewer saw nothing happen."""
        told, actor = 0, None
        for step, state in enumerate(self._replay.positions(self.board)):
            seen = len(state.log) > told or self.viewer in (None, actor, state.seat)
            if seen or step in (0, self.last_step) or self._forfeits_at(step):
                yield step, state, told
            told, actor = len(state.log), state.seat

    def _forfeits_at(self, step: int) -> list[dict[str, Any]]:
        solo = self._replay.game.solo
        return [
            {
                "kind": "forfeit",
                "text": f"{self.players[forfeit.position]} forfeits, and the house plays on: "
                f"{forfeit.reason}",
            }
            for forfeit in self._replay.forfeits
            if forfeit.at_action == step and (not solo or forfeit.position == self.board)
        ]
