# Compiled with mypyc.
"""The one referee. It does no I/O and reads no clock: replies go in and the next step comes out.

A bot's fault is a result, and the game's voids that table. Only the caller's mistakes raise.
"""

import math
import traceback
from collections import deque
from collections.abc import Sequence
from typing import Any, Final

from cardarena.errors import BadInput, GameFault, IllegalAction
from cardarena.kit.chance import SECRET_BYTES
from cardarena.kit.game import Game
from cardarena.kit.sources import failure
from cardarena.kit.state import State
from cardarena.kit.watchdog import GAME_FAILURES, RuleHung, Watch
from cardarena.match.batches import NOTHING, Ask, Choice, Question, Reply, amounts_at
from cardarena.match.clock import timer_for
from cardarena.match.endings import ENDINGS_A_TURN, HEARD, Listener
from cardarena.match.open_table import Seat, Table
from cardarena.match.spec import fault, timeout_fault
from cardarena.text import one_line, printable
from cardarena.v1.engine_pb2 import Forfeit, TablePlan, TableResult, VoidTable
from cardarena.v1.play_pb2 import Answer, Clock, Fault, FaultKind, TableEnd
from cardarena.v1.relay_pb2 import Ready

BATCH_BYTES: Final = 3_500_000
"""gRPC's clients refuse over 4 MB unless told otherwise. The turns that are left over wait."""
TURN_BYTES: Final = 12_000_000
"""A turn that is larger than a batch goes alone, and must still fit one of our own messages."""
_BYTES_A_NAME: Final = 32
_LEGAL_ACTIONS_QUOTED: Final = 8
_MOST_NAMES_KEPT: Final = 100_000
_MOST_HANGS: Final = 2
"""Each costs seconds, so after this many the other tables are void too, or never dealt."""
_LONGEST_TRACEBACK: Final = 4000


class Entrant:
    """One bot's part in a leg. A house bot has no clock, and is asked until it has no turns left,
    so that the others, whose answers travel, get the fullest batches."""

    def __init__(
        self, clock: Clock | None = None, *, house: bool = False, ready: Ready | None = None
    ) -> None:
        self.house = house
        self.wants_events: bool = ready is not None and ready.wants_events
        self.wants_endings: bool = ready is not None and ready.wants_endings
        self.timer = timer_for(None if house else clock)
        # By table number, while that table is open to this entrant.
        self.seats: dict[int, Seat] = {}
        self.due: list[Seat] = []
        self.asked: list[Seat] = []
        # Tables that have ended since its last batch.
        self.untold: list[TableEnd] = []
        # What cost it all its open tables, and so costs it any that open later.
        self.fatal: Fault | None = None
        self.turns = 0
        self.spent_seconds = 0.0
        self._quickest_seconds = math.inf

    def add_time(self, reply: Reply) -> None:
        """Its quickest batch shows how much of the excused time is really not its own."""
        spent = reply.spent_seconds
        self._quickest_seconds = min(self._quickest_seconds, spent)
        self.spent_seconds += spent - min(self._quickest_seconds, reply.excused_seconds)


class Step:
    def __init__(self) -> None:
        self.asks: list[Ask] = []
        # These have ended since the last step. A void one failed, or was abandoned.
        self.results: list[TableResult] = []
        self.voids: list[VoidTable] = []


class Referee:
    """Keeps `wave` of the tables open, taken in order, or else all.

    With `may_abandon`, a bot can void a table: never set it where a bot could gain by that.
    With `on_show`, tables keep their logs and stay when they end, for `position`.
    """

    def __init__(
        self,
        game: Game[Any, Any],
        entrants: list[Entrant],
        tables: Sequence[TablePlan],
        match: str = "",
        *,
        wave: int | None = None,
        may_abandon: bool = False,
        on_show: bool = False,
    ) -> None:
        _check_seating(tables, len(entrants), game.seats)
        self.game, self._entrants, self._match = game, entrants, match
        self._may_abandon, self._on_show = may_abandon, on_show
        self._has_listeners = any(each.wants_endings for each in entrants)
        # Logs are most of a table's memory.
        self._keeps_logs = on_show or any(e.wants_events or e.wants_endings for e in entrants)
        self._max_actions: int = game.max_actions
        self._view_of, self._has_amounts = game.packed_view, bool(game.amount_kinds)
        # As Any, or compiled code would take these for a plain tuple and dict, and miss amounts.
        self._actions: Any = game.actions
        self._action_ids: Any = game.action_ids
        self._names: dict[int, str] = {}
        self._ids: dict[str, int] = {}
        self._tables: dict[int, Table] = {}
        self._undealt = deque(tables)
        self._open_tables = self._hangs = 0
        self._wave = len(tables) if wave is None else wave
        self._asks: list[Ask] = []
        self._step = Step()
        self._watch = Watch()

    def position(self, table: int) -> tuple[State, list[int]]:
        """A table's state and the actions so far, to show to a person. Change neither."""
        board = self._tables[table].boards[0]
        return board.state, board.actions

    def forfeits(self, table: int) -> list[Forfeit]:
        """Who has forfeited a table so far, and why."""
        return [seat.forfeit for seat in self._tables[table].seats if seat.forfeit is not None]

    def step(self, replies: list[Reply], wave: int | None = None, singly: bool = False) -> Step:
        """Take a reply to each ask of the last step. The match is over when none is asked.

        `wave` changes how many tables are kept open. An open one always plays to its end.
        With `singly` only the entrant with most turns is asked, while the others' pile up.
        """
        if len(replies) != len(self._asks):
            raise BadInput(f"{len(self._asks)} replies are due, not {len(replies)}")
        self._wave = self._wave if wave is None else wave
        step = self._step = Step()
        self._watch.begin()
        try:
            for at in range(len(replies)):
                self._hear(self._asks[at], replies[at])
            self._ask_those_due(singly)
        except RuleHung as error:
            raise GameFault(f"{self.game.name} hung") from error
        finally:
            self._watch.end()
        self._asks = step.asks
        return step

    def _ask_those_due(self, singly: bool) -> None:
        # A view can fail too, which may leave nobody to ask until more tables are dealt.
        while not self._step.asks:
            self._deal()
            most, house = 0, False
            for entrant in self._entrants:
                if entrant.due:
                    most, house = max(most, len(entrant.due)), house or entrant.house
            if not most:
                return
            for number, entrant in enumerate(self._entrants):
                if singly and not house and (self._step.asks or len(entrant.due) < most):
                    continue
                if entrant.due and entrant.house == house:
                    self._ask(number, entrant)

    def _deal(self) -> None:
        while self._open_tables < self._wave and self._undealt:
            plan = self._undealt.popleft()
            self._open_tables += 1
            self._watch.progress += 1
            try:
                table = self._tables[plan.table] = Table(self.game, plan)
                for seat in table.seats:
                    if self._entrants[seat.entrant].wants_endings:
                        seat.listener = Listener(seat.state, seat.number)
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

    def _ask(self, number: int, entrant: Entrant) -> None:
        due, entrant.due = entrant.due, []
        turns: list[Question] = []
        room = BATCH_BYTES
        for seat in due:
            if seat.table.void:
                continue
            if room < 0:
                entrant.due.append(seat)
                continue
            self._watch.progress += 1
            try:
                turn = self._question(entrant, seat)
                room -= _checked_size(turn)
            except GAME_FAILURES as error:
                self._void(seat.table.plan, error)
                continue
            if room < 0 and turns:
                entrant.due.append(seat)
                continue
            seat.turns, seat.events_told = turn.number, len(seat.state.log)
            if seat.listener is not None:
                del seat.listener.untold[:ENDINGS_A_TURN]
            turns.append(turn)
            entrant.asked.append(seat)
        if turns:
            ask = Ask(number, self._match, turns, NOTHING)
            if entrant.untold:
                ask.ended, entrant.untold = entrant.untold, []
            ask.time_left = entrant.timer.allowance(turns)
            entrant.turns += len(turns)
            self._step.asks.append(ask)

    def _question(self, entrant: Entrant, seat: Seat) -> Question:
        state, table = seat.state, seat.table.number
        legal = self._legal_for(seat)
        if not legal:
            raise GameFault("a table that is not over has no legal action")
        view = self._view_of(state, seat.number)
        turn = Question(table, seat.turns + 1, seat.number, view, legal)
        turn.at_action = -1 if seat.hearing else len(seat.actions)
        turn.time_left = entrant.timer.left_at(table)
        if self._has_amounts and not seat.hearing:
            turn.amounts = amounts_at(state)
        if entrant.wants_events:
            turn.events = state.events(seat.number, seat.events_told)
        if seat.listener is not None:
            turn.endings = seat.listener.untold[:ENDINGS_A_TURN]
        return turn

    def _legal_for(self, seat: Seat) -> list[str]:
        return [HEARD] if seat.hearing else [self._name_of(each) for each in seat.state.legal()]

    def _name_of(self, action: int) -> str:
        name = self._names.get(action)
        if name is None:
            name = str(self._actions[action])
            if len(self._names) < _MOST_NAMES_KEPT:
                self._names[action], self._ids[name] = name, action
        return name

    def _hear(self, ask: Ask, reply: Reply) -> None:
        entrant = self._entrants[ask.entrant]
        asked, entrant.asked = entrant.asked, []
        entrant.add_time(reply)
        fatal = _fatal_fault(entrant, ask, reply)
        if fatal is not None:
            entrant.fatal = fatal
            for seat in list(entrant.seats.values()):
                self._forfeit(seat, fatal)
            entrant.due += asked
        else:
            self._gather(entrant, asked, reply)
            for seat in asked:
                if seat.forfeit is None and not seat.table.void:
                    self._play(entrant, seat, reply.may_lapse)
                seat.awaited, seat.choice = False, None
                self._advance(seat)
        if entrant.untold or fatal is not None:
            self._release_forfeited(entrant)

    def _gather(self, entrant: Entrant, asked: list[Seat], reply: Reply) -> None:
        """Repeats are found first, so that neither of two answers is played."""
        for each in asked:
            each.awaited = True
        for choice in reply.choices:
            seat = entrant.seats.get(choice.table)
            if seat is None or choice.number > seat.turns:
                continue
            if choice.number == seat.turns and seat.awaited:
                seat.awaited, seat.choice = False, choice
            elif choice.number > 0 and not reply.may_lapse:
                reason = f"turn {choice.number} was answered twice"
                self._forfeit(seat, fault(FaultKind.FAULT_KIND_ANSWERED_TWICE, reason))

    def _play(self, entrant: Entrant, seat: Seat, may_lapse: bool) -> None:
        choice, late = seat.choice, entrant.timer.left_at(seat.table.number) < 0
        if may_lapse and (choice is None or late or _is_empty(choice)):
            name = HEARD if seat.hearing else self._name_of(seat.table.lapsed_action(seat))
            choice, late = Choice(0, 0, name), False
        if choice is None or late:
            reason = "its clock for this table ran out" if late else "the turn got no answer"
            self._forfeit(seat, fault(FaultKind.FAULT_KIND_TIMEOUT, reason))
            return
        if seat.hearing:
            if choice.action != HEARD:
                self._refuse(entrant, seat, choice)
            seat.hearing = False
            return
        seat.table.last_entrant = seat.entrant
        self._watch.progress += 1
        try:
            action = self._ids.get(choice.action)
            if action is None:
                action = self._action_ids.get(choice.action, -1)
            try:
                seat.state.apply(action)
            except IllegalAction:
                self._refuse(entrant, seat, choice)
            else:
                seat.actions.append(action)
        except GAME_FAILURES as error:
            self._void(seat.table.plan, error)

    def _refuse(self, entrant: Entrant, seat: Seat, choice: Choice) -> None:
        answer = Answer(action=choice.action) if choice.whole is None else choice.whole
        if answer.HasField("error") and entrant.house:
            raise GameFault(f"a house bot failed: {answer.error}")
        if answer.abandon and self._may_abandon:
            reason = one_line(answer.error)
            self._drop(VoidTable(plan=seat.table.plan, reason=reason, abandoned=True))
        else:
            self._forfeit(seat, self._blame(seat, answer))

    def _blame(self, seat: Seat, answer: Answer) -> Fault:
        if answer.HasField("error"):
            return fault(FaultKind.FAULT_KIND_CRASH, answer.error)
        legal = self._legal_for(seat)
        quoted = ", ".join(legal[:_LEGAL_ACTIONS_QUOTED])
        more = ", …" if len(legal) > _LEGAL_ACTIONS_QUOTED else ""
        for action, allowed in () if seat.hearing else seat.state.amounts().items():
            more += f", and {action} with any amount from {allowed[0]} to {allowed[-1]}"
        reason = f"it answered {answer.action[:60]!r}, but the legal actions were {quoted}{more}"
        return fault(FaultKind.FAULT_KIND_ILLEGAL_ACTION, answer.model_use.failure or reason)

    def _forfeit(self, seat: Seat, why: Fault) -> None:
        if seat.is_done() or seat.table.void:
            return
        entrant = self._entrants[seat.entrant]
        del entrant.seats[seat.table.number]
        seat.table.forfeit(seat, why)
        entrant.untold.append(TableEnd(table=seat.table.number, fault=why))

    def _release_forfeited(self, entrant: Entrant) -> None:
        """Play on at tables that were waiting for a seat that has now forfeited."""
        due = entrant.due
        entrant.due = [seat for seat in due if seat.forfeit is None]
        for seat in due:
            if seat.forfeit is not None:
                self._advance(seat)

    def _advance(self, last: Seat) -> None:
        """Put the next seat on that board in line, standing in for any that forfeited."""
        state, table = last.state, last.table
        if table.void:
            return
        if not self._keeps_logs:
            state.log.clear()
        try:
            while True:
                if self._has_listeners and (hearer := last.next_to_hear()) is not None:
                    self._entrants[hearer.entrant].due.append(hearer)
                    return
                if state.over:
                    break
                if len(last.actions) >= self._max_actions:
                    raise GameFault(f"a table went past its cap of {self._max_actions:,} actions")
                seat = last.board_seats[state.seat]
                if seat.forfeit is None:
                    self._entrants[seat.entrant].due.append(seat)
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
            for table in list(self._tables.values()):
                if table.open_boards and not table.void:
                    self._drop(self._failed(table.plan, error))

    def _failed(self, plan: TablePlan, error: BaseException) -> VoidTable:
        void = VoidTable(plan=plan, reason=failure(error))
        # The same failure can void thousands of tables in a step, which is one message.
        if not self._step.voids:
            told = printable("".join(traceback.format_exception(error)))
            void.traceback = told[-_LONGEST_TRACEBACK:]
        return void

    def _drop(self, void: VoidTable) -> None:
        plan = void.plan
        self._open_tables -= 1
        self._watch.progress += 1
        self._step.voids.append(void)
        if table := self._tables.get(plan.table):
            table.void = True
            if table.last_entrant is not None:
                void.last_entrant = table.last_entrant
        for each in plan.seating:
            entrant = self._entrants[each]
            entrant.due = [seat for seat in entrant.due if not seat.table.void]
            if entrant.seats.pop(plan.table, None) or table is None:
                entrant.untold.append(TableEnd(table=plan.table, void=True))

    def _close(self, table: Table) -> None:
        result = table.result(self._watch)
        self._open_tables -= 1
        for seat, place, score in zip(table.seats, result.places, result.scores, strict=True):
            entrant = self._entrants[seat.entrant]
            if entrant.seats.pop(table.number, None):
                entrant.untold.append(TableEnd(table=table.number, place=place, score=score))
        self._step.results.append(result)
        if not self._on_show:
            del self._tables[table.number]


def _fatal_fault(entrant: Entrant, ask: Ask, reply: Reply) -> Fault | None:
    if reply.fault is not None:
        return fault(reply.fault.kind, reply.fault.reason)
    in_time = entrant.timer.charge(ask.turns, reply.spent_seconds - reply.excused_seconds)
    return None if in_time or reply.may_lapse else timeout_fault(ask.time_left, len(ask.turns))


def _is_empty(choice: Choice) -> bool:
    return not choice.action and (choice.whole is None or not choice.whole.HasField("error"))


def _checked_size(turn: Question) -> int:
    """In a message, near enough."""
    size = len(turn.view) + _BYTES_A_NAME * (len(turn.legal) + 1)
    for event in turn.events:
        size += event.ByteSize() + _BYTES_A_NAME
    for ending in turn.endings:
        size += ending.ByteSize() + _BYTES_A_NAME
    if size > TURN_BYTES:
        raise GameFault(
            f"a view of {size / 1e6:.1f} MB, with its events and legal actions, "
            f"can never be sent: the limit is {TURN_BYTES // 1_000_000} MB"
        )
    return size


def _check_seating(tables: Sequence[TablePlan], count: int, seats: int) -> None:
    if len({plan.table for plan in tables}) != len(tables):
        raise BadInput("two tables have the same number")
    entrants = set(range(count))
    for plan in tables:
        seated = set(plan.seating)
        if len(seated) != len(plan.seating) or not seated or not seated <= entrants:
            raise BadInput(f"table {plan.table} must seat different, known entrants")
        if seats > 1 and len(seated) != seats:
            raise BadInput(f"table {plan.table} must seat {seats} entrants")
        if len(plan.secret) < SECRET_BYTES:
            raise BadInput(f"table {plan.table} needs a secret of {SECRET_BYTES} bytes or more")
