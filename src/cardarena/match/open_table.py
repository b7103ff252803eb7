# Compiled with mypyc.
"""One table as the referee keeps it: who sits where, what was played, who forfeited."""

from __future__ import annotations

from random import Random
from typing import Any

from cardarena.errors import GameFault
from cardarena.house import anchor_of, house_bot
from cardarena.kit.chance import Chance
from cardarena.kit.game import Game
from cardarena.kit.state import State
from cardarena.kit.watchdog import Watch
from cardarena.match.batches import Choice
from cardarena.match.endings import ENDINGS_A_TURN, Listener
from cardarena.match.table import final_places
from cardarena.turn import Turn
from cardarena.v1.engine_pb2 import Board, Forfeit, TablePlan, TableResult
from cardarena.v1.play_pb2 import Fault


class Seat:
    """One entrant at one table."""

    def __init__(self, table: Table, position: int, entrant: int, board: Seat | None) -> None:
        """`board` is a seat whose state it shares."""
        self.table = table
        self.position = position
        self.entrant = entrant
        # As the rules know it: `position`, but 0 on a board of one's own.
        self.number = position if board else 0
        self.state: State = board.state if board else table.game.new(table.plan.secret)
        self.actions: list[int] = board.actions if board else []
        # Everyone who shares `state` and `actions`, by number.
        self.board_seats: list[Seat] = board.board_seats if board else []
        self.turns = 0
        self.events_told = 0
        self.listener: Listener | None = None
        # Whether the turn that it is due, or is being asked, only brings endings.
        self.hearing = False
        self.forfeit: Forfeit | None = None
        # These two hold only while its entrant's reply is being read.
        self.awaited = False
        self.choice: Choice | None = None

    def is_done(self) -> bool:
        """Whether its board is over, and it has nothing more to answer."""
        return self.state.over and not (self.hearing or (self.listener and self.listener.untold))

    def next_to_hear(self) -> Seat | None:
        """Call after every action. Gives a seat on this board whose endings can wait no longer."""
        first, most = None, 0 if self.state.over else ENDINGS_A_TURN
        for seat in self.board_seats:
            if seat.listener is not None:
                seat.listener.follow(self.state)
                if first is None and len(seat.listener.untold) > most:
                    first, seat.hearing = seat, True
        return first


class Table:
    """In a game of one seat, each entrant has a board of their own on the same deal."""

    def __init__(self, game: Game[Any, Any], plan: TablePlan) -> None:
        self.game = game
        self.plan = plan
        self.number: int = plan.table
        self.seats: list[Seat] = []
        for position, entrant in enumerate(plan.seating):
            board = self.seats[0] if position and not game.solo else None
            seat = Seat(self, position, entrant, board)
            seat.board_seats.append(seat)
            self.seats.append(seat)
        self.boards = [seat for seat in self.seats if seat.number == 0]
        self.open_boards = len(self.boards)
        self.void = False
        self.last_entrant: int | None = None
        self._stand_in_rng: Random | None = None
        first = self.seats[0]
        for action in plan.played:
            first.board_seats[first.state.seat].turns += 1
            first.state.apply(action)
            first.actions.append(action)

    def forfeit(self, seat: Seat, fault: Fault) -> None:
        seat.forfeit = Forfeit(position=seat.position, fault=fault, at_action=len(seat.actions))
        seat.listener, seat.hearing = None, False

    def stand_in_action(self, state: State) -> int:
        """The anchor plays a forfeited seat, so that the others' results still count."""
        if self.game.forfeits_lapse:
            return state.default_action()
        if self._stand_in_rng is None:
            self._stand_in_rng = Random(self.number)
        anchor = house_bot(self.game.name, anchor_of(self.game.name))
        name = anchor.act(Turn.at(state, self._stand_in_rng))
        return self.game.action_ids[name]

    def lapsed_action(self, seat: Seat) -> int:
        """For one turn that went unanswered. No better than the bot could have done at once."""
        if self.game.forfeits_lapse:
            return seat.state.default_action()
        legal = seat.state.legal()
        return legal[Chance(self.plan.secret, "lapse", len(seat.actions)).below(len(legal))]

    def result(self, watch: Watch) -> TableResult:
        scores = [score for board in self.boards for score in board.state.scores()]
        if len(scores) != len(self.seats):
            raise GameFault(f"scores() gives {len(scores)} scores for {len(self.seats)} seats")
        forfeits = [seat.forfeit for seat in self.seats if seat.forfeit is not None]
        result = TableResult(
            plan=self.plan,
            places=final_places(self.game, scores, [forfeit.position for forfeit in forfeits]),
            scores=scores,
            forfeits=forfeits,
            boards=[Board(actions=board.actions) for board in self.boards],
        )
        if self.game.has("reckon"):
            self._reckon(result, watch)
        return result

    def _reckon(self, result: TableResult, watch: Watch) -> None:
        luck = [0.0] * len(self.seats)
        counts: list[dict[str, float]] = [{} for _ in self.seats]
        for board in self.boards:
            for reckoning in self.game.reckon(self.plan.secret, board.actions):
                watch.progress += 1
                for seat in board.board_seats:
                    luck[seat.position] += reckoning.luck[seat.number]
                    if reckoning.counts and seat.forfeit is None:
                        own = counts[seat.position]
                        for name, count in reckoning.counts[seat.number].items():
                            own[name] = own.get(name, 0.0) + count
        result.luck.extend(luck)
        for each in counts:
            result.counts.add(by_name=each)
