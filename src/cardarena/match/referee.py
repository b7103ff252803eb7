"""The one referee. It does no I/O and reads no clock: replies go in and the next step comes out.

A bot's fault is a result, and the game's voids that table. Only the caller's mistakes raise.
"""

import math
import traceback
from collections import deque
from collections.abc import Sequence

from cardarena.errors import BadInput, GameFault, IllegalAction
from cardarena.kit.chance import SECRET_BYTES
from cardarena.kit.drawing import amount_ranges
from cardarena.kit.sources import failure
from cardarena.kit.state import State
from cardarena.kit.watchdog import GAME_FAILURES, RuleHung, Watch
from cardarena.match.clock import Bank
from cardarena.match.spec import duration, fault, game_of, seconds, timeout_fault
from cardarena.match.table import Seat, Table
from cardarena.text import one_line, printable
from cardarena.v1.engine_pb2 import (
    Entrant,
    Forfeit,
    Reply,
    Setup,
    Step,
    TablePlan,
    TableResult,
    VoidTable,
)
from cardarena.v1.play_pb2 import Answer, Fault, FaultKind, TableEnd

_LEGAL_ACTIONS_QUOTED = 8
_MOST_HANGS = 2
"""Each costs seconds, so after this many the other tables are void too, or never dealt."""
_LONGEST_TRACEBACK = 4000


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
        self.turns = self.turns_asked = 0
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
        self._match, self._may_abandon = setup.match, setup.may_abandon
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
        self._voids: list[VoidTable] = []
        self._hangs = 0
        self._watch = Watch()
        with self._watch.running():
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
        self._wave = self._wave if wave is None else wave
        try:
            with self._watch.running():
                for entrant, reply in zip(self._waiting_on, replies, strict=True):
                    self._hear(entrant, reply)
                return self._next_step()
        except RuleHung as error:
            raise GameFault(f"{self.game.name} hung") from error

    def _next_step(self) -> Step:
        step = Step()
        # A view can fail too, which may leave nobody to ask until more tables are dealt.
        while not step.asks:
            self._deal()
            if not (due := [entrant for entrant in self._entrants if entrant.due]):
                break
            for entrant in [entrant for entrant in due if entrant.house] or due:
                self._ask(entrant, step)
        self._waiting_on = [self._entrants[ask.entrant] for ask in step.asks]
        step.results.extend(self._results)
        step.voids.extend(self._voids)
        self._results, self._voids = [], []
        if not step.asks:
            for each in self._entrants:
                spent = duration(each.spent_seconds)
                step.summaries.add(turns=each.turns, spent=spent, ended=each.untold)
        return step

    def _deal(self) -> None:
        while self._undealt and self._open_tables < self._wave:
            plan = self._undealt.popleft()
            self._open_tables += 1
            self._watch.progress += 1
            try:
                table = self._tables[plan.table] = Table(self.game, plan)
            except GAME_FAILURES as error:
                self._void(plan, error)
                continue
            for seat in table.seats:
                entrant = self._entrants[seat.entrant]
                entrant.seats[table.number] = seat
                if entrant.fatal is not None:
                    self._forfeit(seat, entrant.fatal)
            for board in table.boards:
                self._advance(board)

    def _ask(self, entrant: _EntrantState, step: Step) -> None:
        ask = step.asks.add(entrant=self._entrants.index(entrant))
        batch = ask.batch
        entrant.asked, entrant.due = entrant.due, {}
        names, view_of, add_turn = self.game.actions, self.game.packed_view, batch.turns.add
        watch, with_amounts = self._watch, bool(self.game.amount_kinds)
        for table, seat in list(entrant.asked.items()):
            if seat.table.void:
                continue
            state = seat.state
            seat.turns += 1
            watch.progress += 1
            try:
                if not (legal := [names[action] for action in state.legal()]):
                    raise GameFault("a table that is not over has no legal action")
                view = view_of(state, seat.number)
                turn = add_turn(
                    table=table, number=seat.turns, seat=seat.number, view=view, legal=legal
                )
                if not entrant.house:
                    ask.at_actions.append(len(seat.actions))
                if with_amounts:
                    turn.amounts.extend(amount_ranges(state))
                if entrant.wants_events:
                    turn.events.extend(state.events(seat.number, seat.events_told))
                    seat.events_told = len(state.log)
            except GAME_FAILURES as error:
                self._void(seat.table.plan, error)
        if not batch.turns:
            del step.asks[-1]
            return
        entrant.turns += len(batch.turns)
        entrant.turns_asked = len(batch.turns)
        batch.match = self._match
        batch.ended.extend(entrant.untold)
        entrant.untold = []
        if entrant.bank is not None:
            batch.time_left.CopyFrom(duration(entrant.bank.allowance(len(batch.turns))))

    def _hear(self, entrant: _EntrantState, reply: Reply) -> None:
        asked, entrant.asked = entrant.asked, {}
        entrant.add_time(reply)
        if fatal := self._fatal_fault(entrant, reply, entrant.turns_asked):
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
            if seat.forfeit is None and not seat.table.void:
                self._watch.progress += 1
                try:
                    self._play(seat, answers.get(table))
                except GAME_FAILURES as error:
                    self._void(seat.table.plan, error)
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
        seat.table.last_entrant = seat.entrant
        try:
            seat.state.apply(action)
        except IllegalAction:
            if answer.HasField("error") and self._entrants[seat.entrant].house:
                raise GameFault(f"a house bot failed: {answer.error}") from None
            if answer.abandon and self._may_abandon:
                reason = one_line(answer.error)
                self._drop(VoidTable(plan=seat.table.plan, reason=reason, abandoned=True))
            else:
                self._forfeit(seat, self._blame(seat, answer))
        else:
            seat.actions.append(action)

    def _blame(self, seat: Seat, answer: Answer) -> Fault:
        if answer.HasField("error"):
            return fault(FaultKind.FAULT_KIND_CRASH, answer.error)
        legal = [self.game.actions[action] for action in seat.state.legal()]
        quoted = ", ".join(legal[:_LEGAL_ACTIONS_QUOTED])
        more = ", …" if len(legal) > _LEGAL_ACTIONS_QUOTED else ""
        for action, allowed in seat.state.amounts().items():
            more += f", and {action} with any amount from {allowed[0]} to {allowed[-1]}"
        reason = f"it answered {answer.action[:60]!r}, but the legal actions were {quoted}{more}"
        return fault(FaultKind.FAULT_KIND_ILLEGAL_ACTION, reason)

    def _forfeit(self, seat: Seat, why: Fault) -> None:
        if seat.state.over or seat.table.void:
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
            if seat := entrant.due.pop(table, None):
                self._advance(seat)

    def _advance(self, last: Seat) -> None:
        """Put the next seat on that board in line, standing in for any that forfeited."""
        state, table = last.state, last.table
        if table.void:
            return
        if not self._keeps_logs:
            state.log.clear()
        try:
            while not state.over:
                if len(last.actions) >= self._max_actions:
                    raise GameFault(f"a table went past its cap of {self._max_actions:,} actions")
                seat = last.board_seats[state.seat]
                if seat.forfeit is None:
                    self._entrants[seat.entrant].due[table.number] = seat
                    return
                self._watch.progress += 1
                action = table.stand_in_action(state)
                state.apply(action)
                seat.actions.append(action)
            table.open_boards -= 1
            if not table.open_boards:
                self._close(table)
        except GAME_FAILURES as error:
            self._void(table.plan, error)

    def _void(self, plan: TablePlan, error: BaseException) -> None:
        self._drop(self._failed(plan, error))
        self._hangs += isinstance(error, RuleHung)
        if self._hangs == _MOST_HANGS:
            self._undealt.clear()
            for table in self._tables.values():
                if table.open_boards and not table.void:
                    self._drop(self._failed(table.plan, error))

    def _failed(self, plan: TablePlan, error: BaseException) -> VoidTable:
        void = VoidTable(plan=plan, reason=failure(error))
        # The same failure can void thousands of tables in a step, which is one message.
        if not self._voids:
            told = printable("".join(traceback.format_exception(error)))
            void.traceback = told[-_LONGEST_TRACEBACK:]
        return void

    def _drop(self, void: VoidTable) -> None:
        plan = void.plan
        self._open_tables -= 1
        self._watch.progress += 1
        self._voids.append(void)
        if table := self._tables.get(plan.table):
            table.void = True
            if table.last_entrant is not None:
                void.last_entrant = table.last_entrant
        for entrant in (self._entrants[each] for each in plan.seating):
            entrant.due.pop(plan.table, None)
            if entrant.seats.pop(plan.table, None) or table is None:
                entrant.untold.append(TableEnd(table=plan.table, void=True))

    def _close(self, table: Table) -> None:
        result = table.result(self._watch)
        self._open_tables -= 1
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
