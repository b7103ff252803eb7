"""One seat's part in a table, made only of what that seat was shown. It holds no secret."""

from base64 import b64decode, b64encode
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from google.protobuf.message import DecodeError

from cardarena.errors import BadInput
from cardarena.kit.state import State
from cardarena.kit.view_scene import scene_from_views
from cardarena.kit.watchdog import GAME_FAILURES
from cardarena.match.batches import amounts_at
from cardarena.match.replay import SEAT_FORMAT_VERSION, Replay
from cardarena.v1.event_pb2 import Event
from cardarena.v1.play_pb2 import Turn
from cardarena.v1.scene_pb2 import Scene

_DAMAGED = "'seat' is damaged: download the table again"


@dataclass(frozen=True)
class SeatReplay(Replay):
    """Its one board holds only the seat's own actions, so a step is one of its turns."""

    position: int = 0
    turns: list[tuple[int, bytes]] = field(default_factory=list)
    """Each round's number with a packed Turn: one for each action, and then one for the end."""
    ending: bytes = b""
    """A packed Scene."""

    @classmethod
    def cut_from(cls, whole: Replay, position: int) -> "SeatReplay":
        game, told, turns, steps = whole.game, 0, [], []
        board, seat = (position, 0) if game.solo else (0, position)
        for step, state in enumerate(whole.positions(board)):
            if state.over or state.seat == seat:
                turn = Turn(seat=seat, view=game.packed_view(state, seat))
                turn.legal.extend(game.actions[each] for each in state.legal())
                turn.events.extend(state.events(seat, told))
                for action, least, most in () if state.over else amounts_at(state):
                    turn.amounts.add(action=action, least=least, most=most)
                turns.append((state.round, turn.SerializeToString()))
                steps.append(step)
                told = len(state.log)

        def in_own_steps(marks: Sequence[Any]) -> list[Any]:
            return [replace(each, at_action=bisect_left(steps, each.at_action)) for each in marks]

        own: dict[str, Any] = {
            "secret": b"",
            "boards": [[whole.boards[board][step] for step in steps[:-1]]],
            "forfeits": in_own_steps(whole.forfeits),
            "notes": in_own_steps([each for each in whole.notes if each.position == position]),
        }
        ending = state.scene(seat).SerializeToString()
        return cls(**vars(whole) | own, position=position, turns=turns, ending=ending)

    @classmethod
    def unpacked(cls, rest: Replay, seat: Any) -> "SeatReplay":
        """`seat` is what `to_json` gave under that name."""
        try:
            turns = [(int(number), b64decode(turn)) for number, turn in seat["turns"]]
            position, ending = int(seat["position"]), b64decode(seat["ending"])
            replay = cls(**vars(rest), position=position, turns=turns, ending=ending)
            replay.verify()
        except (LookupError, TypeError, ValueError, OverflowError, DecodeError):
            raise BadInput(_DAMAGED) from None
        return replay

    def to_json(self) -> dict[str, Any]:
        turns = [[number, b64encode(turn).decode()] for number, turn in self.turns]
        ending = b64encode(self.ending).decode()
        seat = {"position": self.position, "turns": turns, "ending": ending}
        whole = super().to_json() | {"version": SEAT_FORMAT_VERSION, "seat": seat}
        return {key: value for key, value in whole.items() if key != "secret"}

    def positions(self, board: int = 0) -> Iterator[State]:
        state = Recalled(self)
        for number, packed in self.turns:
            state.move_to(number, Turn.FromString(packed))
            yield state

    def position_on(self, board: int) -> int:
        return self.position

    def verify(self) -> None:
        Scene.FromString(self.ending)
        (actions,), seats = self.boards, len(self.players)
        fits = 0 <= self.position < seats == len(self.places) == len(self.scores)
        for state, action in zip(self.positions(), [*actions, None], strict=True):
            state.view(state.seat)
            fits &= state.over if action is None else state.allows(action)
            fits &= 0 <= state.round <= self.game.max_actions
        if not fits or seats < self.game.seats:
            raise BadInput(_DAMAGED)


class Recalled(State):
    """A position of which only one seat's turn is known. It cannot be played on."""

    def __init__(self, replay: SeatReplay) -> None:
        super().__init__(replay.game, b"")
        self._replay = replay
        self.seat = 0 if replay.game.solo else replay.position

    def move_to(self, round_number: int, turn: Turn) -> None:
        self._turn, self.round, self.over = turn, round_number, not turn.legal
        self.packed_view = turn.view
        self._legal = sorted(self.game.action_ids[name] for name in turn.legal)
        self.log += turn.events  # type: ignore[arg-type]

    def amounts(self) -> dict[str, range]:
        return {each.action: range(each.least, each.most + 1) for each in self._turn.amounts}

    def view(self, seat: int) -> Any:
        return self.game.read_view(self._turn.view)

    def events(self, seat: int | None, start: int = 0) -> list[Event]:
        return self.log[start:]  # type: ignore[return-value]

    def scores(self) -> list[int]:
        return self._replay.scores

    def scene(self, seat: int | None) -> Scene:
        if self.over:
            return Scene.FromString(self._replay.ending)
        if not self.game.has("imagine"):
            return scene_from_views(self, self.seat)
        try:
            return self.game.sample(self.view(self.seat), 0).scene(self.seat)  # type: ignore[no-any-return]
        except GAME_FAILURES:
            raise BadInput("one of the seat's views is of no possible table") from None
