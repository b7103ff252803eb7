"""The one referee. It does no I/O and reads no clock: replies go in and the next step comes out.

A bot's fault is a result. Only the caller's own mistakes raise.
"""

import math
from collections.abc import Sequence

from cardarena.errors import BadInput, IllegalAction
from cardarena.kit.chance import SECRET_BYTES
from cardarena.kit.state import State
from cardarena.match.clock import Bank
from cardarena.match.spec import duration, fault, game_of, seconds, timeout_fault
from cardarena.match.table import Chair, Table
from cardarena.v1.engine_pb2 import Entrant, Forfeit, Reply, Setup, Step, TableResult
from cardarena.v1.play_pb2 import Answer, Batch, Fault, FaultKind, TableEnd

_LEGAL_ACTIONS_QUOTED = 8


class _Contestant:
    def __init__(self, entrant: Entrant, bank: Bank | None) -> None:
        self.house = entrant.house
        self.wants_events = entrant.wants_events
        self.bank = bank
        self.chairs: dict[int, Chair] = {}
        """By table number, while that table is open to this entrant."""
        self.due: dict[int, Chair] = {}
        self.asked: dict[int, Chair] = {}
        self.untold: list[TableEnd] = []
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
        self._contestants = [
            _Contestant(entrant, Bank(setup.clock) if timed and not entrant.house else None)
            for entrant in setup.entrants
        ]
        self._waiting_on: list[_Contestant] = []
        self._results: list[TableResult] = []
        # Logs are most of a table's memory, and only events and a person's table read them.
        self._keeps_logs = len(setup.tables) == 1 or any(e.wants_events for e in setup.entrants)
        self._tables = {plan.table: Table(self.game, plan) for plan in setup.tables}
        for table in self._tables.values():
            for chair in table.chairs:
                self._contestants[chair.entrant].chairs[table.number] = chair
            for board in table.boards:
                self._advance(board)

    def position(self, table: int) -> tuple[State, list[int]]:
        """A table's state and the actions so far, to show to a person. Change neither."""
        board = self._tables[table].boards[0]
        return board.state, board.actions

    def forfeits(self, table: int) -> list[Forfeit]:
        """Who has forfeited a table so far, and why."""
        return [chair.forfeit for chair in self._tables[table].chairs if chair.forfeit is not None]

    def step(self, replies: Sequence[Reply] = ()) -> Step:
        """Take a reply to each ask of the last step. The match is over when none is asked."""
        if len(replies) != len(self._waiting_on):
            raise BadInput(f"{len(self._waiting_on)} replies are due, not {len(replies)}")
        for contestant, reply in zip(self._waiting_on, replies, strict=True):
            self._hear(contestant, reply)
        step = Step(results=self._results)
        self._results = []
        due = [contestant for contestant in self._contestants if contestant.due]
        self._waiting_on = [contestant for contestant in due if contestant.house] or due
        for contestant in self._waiting_on:
            self._ask(contestant, step.asks.add(entrant=self._contestants.index(contestant)).batch)
        if not due:
            for each in self._contestants:
                spent = duration(each.spent_seconds)
                step.summaries.add(turns=each.turns, spent=spent, ended=each.untold)
        return step

    def _ask(self, contestant: _Contestant, batch: Batch) -> None:
        contestant.asked, contestant.due = contestant.due, {}
        contestant.turns += len(contestant.asked)
        batch.match = self._match
        batch.ended.extend(contestant.untold)
        contestant.untold = []
        if contestant.bank is not None:
            batch.time_left.CopyFrom(duration(contestant.bank.allowance(len(contestant.asked))))
        names, view_of, add_turn = self.game.actions, self.game.packed_view, batch.turns.add
        for table, chair in contestant.asked.items():
            state = chair.state
            chair.turns += 1
            turn = add_turn(
                table=table,
                number=chair.turns,
                seat=chair.seat,
                view=view_of(state, chair.seat),
                legal=[names[action] for action in state.legal()],
            )
            if contestant.wants_events:
                turn.events.extend(state.events(chair.seat, chair.events_told))
                chair.events_told = len(state.log)

    def _hear(self, contestant: _Contestant, reply: Reply) -> None:
        asked, contestant.asked = contestant.asked, {}
        contestant.add_time(reply)
        if fatal := self._fatal_fault(contestant, reply, len(asked)):
            self._forfeit_all(contestant, fatal, asked)
            return
        # Repeats are found first, so that neither of two answers is played.
        answers: dict[int, Answer] = {}
        for answer in reply.answers:
            table = answer.table
            chair = contestant.chairs.get(table)
            if chair is None or answer.number > chair.turns:
                continue
            if answer.number == chair.turns and table in asked and table not in answers:
                answers[table] = answer
            elif answer.number > 0:
                reason = f"turn {answer.number} was answered twice"
                self._forfeit(chair, fault(FaultKind.FAULT_KIND_ANSWERED_TWICE, reason))
        for table, chair in asked.items():
            if chair.forfeit is None:
                self._play(chair, answers.get(table))
            self._advance(chair)
        self._release_forfeited(contestant)

    def _fatal_fault(self, contestant: _Contestant, reply: Reply, turns: int) -> Fault | None:
        if reply.HasField("fault"):
            return fault(reply.fault.kind, reply.fault.reason)
        bank = contestant.bank
        if bank is None or bank.charge(turns, seconds(reply.spent) - seconds(reply.excused)):
            return None
        return timeout_fault(bank.allowance(turns), turns)

    def _play(self, chair: Chair, answer: Answer | None) -> None:
        if answer is None:
            self._forfeit(chair, fault(FaultKind.FAULT_KIND_TIMEOUT, "the turn got no answer"))
            return
        action = self.game.action_ids.get(answer.action, -1)
        try:
            chair.state.apply(action)
        except IllegalAction:
            self._forfeit(chair, self._blame(chair, answer))
        else:
            chair.actions.append(action)

    def _blame(self, chair: Chair, answer: Answer) -> Fault:
        if answer.HasField("error"):
            return fault(FaultKind.FAULT_KIND_CRASH, answer.error)
        legal = [self.game.actions[action] for action in chair.state.legal()]
        quoted = ", ".join(legal[:_LEGAL_ACTIONS_QUOTED])
        more = ", …" if len(legal) > _LEGAL_ACTIONS_QUOTED else ""
        reason = f"it answered {answer.action[:60]!r}, but the legal actions were {quoted}{more}"
        return fault(FaultKind.FAULT_KIND_ILLEGAL_ACTION, reason)

    def _forfeit(self, chair: Chair, why: Fault) -> None:
        if chair.state.over:
            return
        contestant = self._contestants[chair.entrant]
        del contestant.chairs[chair.table.number]
        chair.table.forfeit(chair, why)
        contestant.untold.append(TableEnd(table=chair.table.number, fault=why))

    def _forfeit_all(self, contestant: _Contestant, why: Fault, asked: dict[int, Chair]) -> None:
        for chair in list(contestant.chairs.values()):
            self._forfeit(chair, why)
        contestant.due |= asked
        self._release_forfeited(contestant)

    def _release_forfeited(self, contestant: _Contestant) -> None:
        """Play on at tables that were waiting for a seat that has now forfeited."""
        for table in contestant.due.keys() - contestant.chairs.keys():
            self._advance(contestant.due.pop(table))

    def _advance(self, last: Chair) -> None:
        """Put the next seat on that board in line, standing in for any that forfeited."""
        state, table = last.state, last.table
        if not self._keeps_logs:
            state.log.clear()
        while not state.over:
            chair = last.seated[state.seat]
            if chair.forfeit is None:
                self._contestants[chair.entrant].due[table.number] = chair
                return
            action = table.stand_in_action(state)
            state.apply(action)
            chair.actions.append(action)
        table.open_boards -= 1
        if not table.open_boards:
            self._close(table)

    def _close(self, table: Table) -> None:
        result = table.result()
        for chair, place, score in zip(table.chairs, result.places, result.scores, strict=True):
            contestant = self._contestants[chair.entrant]
            if contestant.chairs.pop(table.number, None):
                contestant.untold.append(TableEnd(table=table.number, place=place, score=score))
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
