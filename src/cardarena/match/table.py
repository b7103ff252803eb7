"""One table as the referee keeps it: who sits where, what was played, who forfeited."""

from collections.abc import Collection, Sequence
from random import Random
from typing import Any

from cardarena.house import ANCHOR, house_bot
from cardarena.kit.game import Game
from cardarena.kit.state import State
from cardarena.turn import Turn
from cardarena.v1.engine_pb2 import Board, Forfeit, TablePlan, TableResult
from cardarena.v1.play_pb2 import Fault


def final_places(
    game: Game[Any, Any], scores: Sequence[int], forfeited: Collection[int]
) -> list[int]:
    """Those who forfeited share last place, and the rest are ranked among themselves."""
    honest = [score for position, score in enumerate(scores) if position not in forfeited]
    places = iter(game.places(honest))
    return [
        len(scores) if position in forfeited else next(places) for position in range(len(scores))
    ]


class Seat:
    """One entrant at one table. `number` is the seat that the rules know, 0 on a solo board."""

    __slots__ = (
        "actions",
        "board_seats",
        "entrant",
        "events_told",
        "forfeit",
        "number",
        "position",
        "state",
        "table",
        "turns",
    )

    def __init__(self, table: "Table", position: int, state: State, actions: list[int]) -> None:
        self.table = table
        self.position = position
        self.entrant = table.plan.seating[position]
        self.number = 0 if state.game.solo else position
        self.state = state
        self.actions = actions
        self.board_seats: list[Seat] = [self]
        """Everyone who shares `state` and `actions`, by seat."""
        self.turns = 0
        self.events_told = 0
        self.forfeit: Forfeit | None = None


class Table:
    """In a game of one seat, each entrant has a board of their own on the same deal."""

    def __init__(self, game: Game[Any, Any], plan: TablePlan) -> None:
        self.game = game
        self.plan = plan
        self.number = plan.table
        positions = range(len(plan.seating))
        if game.solo:
            self.seats = [Seat(self, at, game.new(plan.secret), []) for at in positions]
            self.boards = self.seats
        else:
            state = game.new(plan.secret)
            actions: list[int] = []
            self.seats = [Seat(self, at, state, actions) for at in positions]
            self.boards = self.seats[:1]
            for seat in self.seats:
                seat.board_seats = self.seats
        self.open_boards = len(self.boards)
        self._stand_in_rng: Random | None = None
        first = self.seats[0]
        for action in plan.played:
            first.board_seats[first.state.seat].turns += 1
            first.state.apply(action)
            first.actions.append(action)

    def forfeit(self, seat: Seat, fault: Fault) -> None:
        seat.forfeit = Forfeit(position=seat.position, fault=fault, at_action=len(seat.actions))

    def stand_in_action(self, state: State) -> int:
        """The anchor plays a forfeited seat, so that the others' results still count."""
        if self._stand_in_rng is None:
            self._stand_in_rng = Random(self.number)
        name = house_bot(self.game.name, ANCHOR).act(Turn.at(state, self._stand_in_rng))
        return self.game.action_ids[name]

    def result(self) -> TableResult:
        scores = [score for board in self.boards for score in board.state.scores()]
        forfeits = [seat.forfeit for seat in self.seats if seat.forfeit is not None]
        return TableResult(
            plan=self.plan,
            places=final_places(self.game, scores, [forfeit.position for forfeit in forfeits]),
            scores=scores,
            forfeits=forfeits,
            boards=[Board(actions=board.actions) for board in self.boards],
        )
