"""The one referee. It does no I/O and reads no clock: replies go in and the next step comes out.

A bot's fault is a result. Only the caller's own mistakes raise, and the game's.
"""

import math
from collections import deque
from collections.abc import Sequence

from cardarena.errors import BadInput, GameFault, IllegalAction
from cardarena.kit.chance import SECRET_BYTES
from cardarena.kit.state import State
from cardarena.match.clock import Bank
from cardarena.match.spec import duration, fault, game_of, seconds, timeout_fault
from cardarena.match.table import Seat, Table
from cardarena.v1.engine_pb2 import Entrant, Forfeit, Reply, Setup, Step, TableResult
from cardarena.v1.play_pb2 import Answer, Batch, Fault, FaultKind, TableEnd

_LEGAL_ACTIONS_QUOTED = 8


class _EntrantState:
    def __init__(self, declared: Entrant, bank: Bank | None) -> None:
        self.house = declared.house
        self.wants_events = declared.wants_events
        self.bank = bank
        self.seats: dict[int, Seat] = {}
        """By table number, while that table is open to this entrant."""
        self.due: dict[int, Seat] = {}
        self.asked: dict[int, Seat] = {}
        self.untold: list[TableEnd] = []
        self.fatal: Fault | None = None
        """What cost it all its open tables, and so costs it any that open later."""
        self.turns = 0
        self.spent_seconds = 0.0
        self._quickest_seconds = math.inf

    def add_time(self, reply: Reply) -> None:
        """Its quickest batch shows how much of the excused time is really not its own."""
        spent = seconds(reply.spent)
        self._quickest_seconds = min(self._quickest_seconds, spent)
        self.spent_seconds += spent - min(self._quickest_seconds, seconds(reply.excused))


class Referee:
    def __init__(self, setup: Setup) -> None:
        self.game = game_of(setup.game)
        _check_seating(setup, self.game.seats)
        self._match = setup.match
        timed = setup.HasField("clock")
        self._entrants = [
            _EntrantState(entrant, Bank(setup.clock) if timed and not entrant.house else None)
            for entrant in setup.entrants
        ]
        self._waiting_on: list[_EntrantState] = []
        self._results: list[TableResult] = []
        # Logs are most of a table's memory, and only events and a person's table read them.
        self._keeps_logs = len(setup.tables) == 1 or any(e.wants_events for e in setup.entrants)
        self._max_actions = self.game.max_actions
        self._tables: dict[int, Table] = {}
        self._undealt = deque(setup.tables)
        self._open_tables = 0
        self._wave = setup.wave if setup.HasField("wave") else len(setup.tables)
        self._deal()

    def position(self, table: int) -> tuple[State, list[int]]:
        """A table's state and the actions so far, to show to a person. Change neither."""
        board = self._tables[table].boards[0]
        return board.state, board.actions

    def forfeits(self, table: int) -> list[Forfeit]:
        """Who has forfeited a table so far, and why."""
        return [seat.forfeit for seat in self._tables[table].seats if seat.forfeit is not None]

    def step(self, replies: Sequence[Reply] = (), wave: int | None = None) -> Step:
        """Take a reply to each ask of the last step. The match is over when none is asked.

        `wave` changes how many tables are kept open. An open one always plays to its end.
        """
        if len(replies) != len(self._waiting_on):
            raise BadInput(f"{len(self._waiting_on)} replies are due, not {len(replies)}")
        for entrant, reply in zip(self._waiting_on, replies, strict=True):
            self._hear(entrant, reply)
        self._wave = self._wave if wave is None else wave
        self._deal()
        step = Step(results=self._results)
        self._results = []
        due = [entrant for entrant in self._entrants if entrant.due]
        self._waiting_on = [entrant for entrant in due if entrant.house] or due
        for entrant in self._waiting_on:
            self._ask(entrant, step.asks.add(entrant=self._entrants.index(entrant)).batch)
        if not due:
            for each in self._entrants:
                spent = duration(each.spent_seconds)
                step.summaries.add(turns=each.turns, spent=spent, ended=each.untold)
        return step

    def _deal(self) -> None:
        while self._undealt and self._open_tables < self._wave:
            table = Table(self.game, self._undealt.popleft())
            self._tables[table.number] = table
            self._open_tables += 1
            for seat in table.seats:
                entrant = self._entrants[seat.entrant]
                entrant.seats[table.number] = seat
                if entrant.fatal is not None:
                    self._forfeit(seat, entrant.fatal)
            for board in table.boards:
                self._advance(board)

    def _ask(self, entrant: _EntrantState, batch: Batch) -> None:
        entrant.asked, entrant.due = entrant.due, {}
        entrant.turns += len(entrant.asked)
        batch.match = self._match
        batch.ended.extend(entrant.untold)
        entrant.untold = []
        if entrant.bank is not None:
            batch.time_left.CopyFrom(duration(entrant.bank.allowance(len(entrant.asked))))
        names, view_of, add_turn = self.game.actions, self.game.packed_view, batch.turns.add
        for table, seat in entrant.asked.items():
            state = seat.state
            seat.turns += 1
            turn = add_turn(
                table=table,
                number=seat.turns,
                seat=seat.number,
                view=view_of(state, seat.number),
                legal=[names[action] for action in state.legal()],
            )
            if entrant.wants_events:
                turn.events.extend(state.events(seat.number, seat.events_told))
                seat.events_told = len(state.log)

    def _hear(self, entrant: _EntrantState, reply: Reply) -> None:
        asked, entrant.asked = entrant.asked, {}
        entrant.add_time(reply)
        if fatal := self._fatal_fault(entrant, reply, len(asked)):
            self._forfeit_all(entrant, fatal, asked)
            return
        # Repeats are found first, so that neither of two answers is played.
        answers: dict[int, Answer] = {}
        for answer in reply.answers:
            table = answer.table
            seat = entrant.seats.get(table)
            if seat is None or answer.number > seat.turns:
                continue
            if answer.number == seat.turns and table in asked and table not in answers:
                answers[table] = answer
            elif answer.number > 0:
                reason = f"turn {answer.number} was answered twice"
                self._forfeit(seat, fault(FaultKind.FAULT_KIND_ANSWERED_TWICE, reason))
        for table, seat in asked.items():
            if seat.forfeit is None:
                self._play(seat, answers.get(table))
            self._advance(seat)
        self._release_forfeited(entrant)

    def _fatal_fault(self, entrant: _EntrantState, reply: Reply, turns: int) -> Fault | None:
        if reply.HasField("fault"):
            return fault(reply.fault.kind, reply.fault.reason)
        bank = entrant.bank
        if bank is None or bank.charge(turns, seconds(reply.spent) - seconds(reply.excused)):
            return None
        return timeout_fault(bank.allowance(turns), turns)

    def _play(self, seat: Seat, answer: Answer | None) -> None:
        if answer is None:
            self._forfeit(seat, fault(FaultKind.FAULT_KIND_TIMEOUT, "the turn got no answer"))
            return
        action = self.game.action_ids.get(answer.action, -1)
        try:
            seat.state.apply(action)
        except IllegalAction:
            self._forfeit(seat, self._blame(seat, answer))
        else:
            seat.actions.append(action)

    def _blame(self, seat: Seat, answer: Answer) -> Fault:
        if answer.HasField("error"):
            return fault(FaultKind.FAULT_KIND_CRASH, answer.error)
        legal = [self.game.actions[action] for action in seat.state.legal()]
        quoted = ", ".join(legal[:_LEGAL_ACTIONS_QUOTED])
        more = ", …" if len(legal) > _LEGAL_ACTIONS_QUOTED else ""
        reason = f"it answered {answer.action[:60]!r}, but the legal actions were {quoted}{more}"
        return fault(FaultKind.FAULT_KIND_ILLEGAL_ACTION, reason)

    def _forfeit(self, seat: Seat, why: Fault) -> None:
        if seat.state.over:
            return
        entrant = self._entrants[seat.entrant]
        del entrant.seats[seat.table.number]
        seat.table.forfeit(seat, why)
        entrant.untold.append(TableEnd(table=seat.table.number, fault=why))

    def _forfeit_all(self, entrant: _EntrantState, why: Fault, asked: dict[int, Seat]) -> None:
        entrant.fatal = why
        for seat in list(entrant.seats.values()):
            self._forfeit(seat, why)
        entrant.due |= asked
        self._release_forfeited(entrant)

    def _release_forfeited(self, entrant: _EntrantState) -> None:
        """Play on at tables that were waiting for a seat that has now forfeited."""
        for table in entrant.due.keys() - entrant.seats.keys():
            self._advance(entrant.due.pop(table))

    def _advance(self, last: Seat) -> None:
        """Put the next seat on that board in line, standing in for any that forfeited."""
        state, table = last.state, last.table
        if not self._keeps_logs:
            state.log.clear()
        while not state.over:
            if len(last.actions) >= self._max_actions:
                raise GameFault(f"a table of {self.game} went past {self._max_actions:,} actions")
            seat = last.board_seats[state.seat]
            if seat.forfeit is None:
                self._entrants[seat.entrant].due[table.number] = seat
                return
            action = table.stand_in_action(state)
            state.apply(action)
            seat.actions.append(action)
        table.open_boards -= 1
        if not table.open_boards:
            self._close(table)

    def _close(self, table: Table) -> None:
        self._open_tables -= 1
        result = table.result()
        for seat, place, score in zip(table.seats, result.places, result.scores, strict=True):
            entrant = self._entrants[seat.entrant]
            if entrant.seats.pop(table.number, None):
                entrant.untold.append(TableEnd(table=table.number, place=place, score=score))
        self._results.append(result)


def _check_seating(setup: Setup, seats: int) -> None:
    if len({plan.table for plan in setup.tables}) != len(setup.tables):
        raise BadInput("two tables have the same number")
    entrants = set(range(len(setup.entrants)))
    for plan in setup.tables:
        seated = set(plan.seating)
        if len(seated) != len(plan.seating) or not seated or not seated <= entrants:
            raise BadInput(f"table {plan.table} must seat different, known entrants")
        if seats > 1 and len(seated) != seats:
            raise BadInput(f"table {plan.table} must seat {seats} entrants")
        if len(plan.secret) < SECRET_BYTES:
            raise BadInput(f"table {plan.table} needs a secret of {SECRET_BYTES} bytes or more")
