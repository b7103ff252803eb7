# Compiled with mypyc.
"""What passes between the referee and a player, and the same in the contracts' messages.

A protobuf message costs more to build and read than a turn costs to play, so one is made only
where a batch crosses a network.
"""

from __future__ import annotations

import math
from typing import Any, Final

from mypy_extensions import mypyc_attr

from cardarena.kit.state import State
from cardarena.match.spec import duration, seconds
from cardarena.v1 import relay_pb2
from cardarena.v1.event_pb2 import Event
from cardarena.v1.play_pb2 import Answer, Batch, Ending, Fault, TableEnd

UNTIMED: Final[float] = math.inf
NOTHING: Final[list[Any]] = []
"""Shared by every turn that has no events, endings or amounts, so never added to."""


@mypyc_attr(acyclic=True, serializable=True)
class Question:
    """A Turn of the contract."""

    def __init__(self, table: int, number: int, seat: int, view: bytes, legal: list[str]) -> None:
        self.table = table
        self.number = number
        self.seat = seat
        self.view = view
        self.legal = legal
        # Each is an action, with the least and the most that it takes.
        self.amounts: list[tuple[str, int, int]] = NOTHING
        self.events: list[Event] = NOTHING
        self.endings: list[Ending] = NOTHING
        # On this table's own clock, if it has one.
        self.time_left = UNTIMED
        # How many actions its board has had, or -1 if it only brings endings. No bot is told.
        self.at_action = 0


def amounts_at(state: State) -> list[tuple[str, int, int]]:
    return [(str(action), each[0], each[-1]) for action, each in state.amounts().items()]


@mypyc_attr(acyclic=True, serializable=True)
class Ask:
    """A Batch of the contract, for one entrant."""

    def __init__(self, entrant: int, match: str, turns: list[Question], ended: list[TableEnd]):
        self.entrant = entrant
        self.match = match
        self.turns = turns
        self.ended = ended
        self.time_left = UNTIMED

    def packed(self) -> Batch:
        batch = Batch(match=self.match, ended=self.ended)
        if self.time_left != UNTIMED:
            batch.time_left.CopyFrom(duration(self.time_left))
        add_turn = batch.turns.add
        for due in self.turns:
            turn = add_turn(
                table=due.table, number=due.number, seat=due.seat, view=due.view, legal=due.legal
            )
            for action, least, most in due.amounts:
                turn.amounts.add(action=action, least=least, most=most)
            if due.events or due.endings:
                turn.events.extend(due.events)
                turn.endings.extend(due.endings)
            if due.time_left != UNTIMED:
                turn.time_left.CopyFrom(duration(due.time_left))
        return batch


def ask_of(batch: Batch) -> Ask:
    ask = Ask(0, batch.match, [], batch.ended[:])
    if batch.HasField("time_left"):
        ask.time_left = seconds(batch.time_left)
    for turn in batch.turns[:]:
        question = Question(turn.table, turn.number, turn.seat, turn.view, turn.legal[:])
        question.amounts = [(each.action, each.least, each.most) for each in turn.amounts[:]]
        question.events, question.endings = turn.events[:], turn.endings[:]
        if turn.HasField("time_left"):
            question.time_left = seconds(turn.time_left)
        ask.turns.append(question)
    return ask


@mypyc_attr(acyclic=True, serializable=True)
class Choice:
    """An Answer of the contract. `whole` is that answer, if it says more than an action."""

    def __init__(self, table: int, number: int, action: str, whole: Answer | None = None) -> None:
        self.table = table
        self.number = number
        self.action = action
        self.whole = whole


def choice_of(answer: Answer) -> Choice:
    return Choice(answer.table, answer.number, answer.action, answer)


@mypyc_attr(acyclic=True, serializable=True)
class Reply:
    """What came of an Ask. A `fault` forfeits all of the bot's open tables."""

    def __init__(self, choices: list[Choice], fault: Fault | None = None) -> None:
        # As the bot gave them, repeats included.
        self.choices = choices
        self.fault = fault
        self.spent_seconds = 0.0
        # The part of that which is not the bot's to pay for, such as latency.
        self.excused_seconds = 0.0
        # Its clock has run while it was away. A turn that is late, or has an empty answer, is then
        # played for it, and is no forfeit.
        self.may_lapse = False

    def whole_answers(self) -> list[Answer]:
        return [each.whole for each in self.choices if each.whole is not None]

    def again(self, ask: Ask) -> Reply | None:
        """Its part for these turns, if it answers them all."""
        first = ask.turns[0]
        if not any(
            each.table == first.table and each.number == first.number for each in self.choices
        ):
            return None
        known = {(each.table, each.number): each for each in self.choices}
        turns = [(turn.table, turn.number) for turn in ask.turns]
        return Reply([known[turn] for turn in turns]) if known.keys() >= set(turns) else None

    def add_to(self, answers: Any) -> None:
        """A message's repeated field."""
        add = answers.add
        for each in self.choices:
            if each.whole is None:
                add(table=each.table, number=each.number, action=each.action)
            else:
                answers.append(each.whole)

    def packed(self) -> relay_pb2.Reply:
        spent, excused = duration(self.spent_seconds), duration(self.excused_seconds)
        packed = relay_pb2.Reply(spent=spent, excused=excused, fault=self.fault)
        self.add_to(packed.answers)
        return packed


def reply_of(packed: relay_pb2.Reply) -> Reply:
    fault = packed.fault if packed.HasField("fault") else None
    reply = Reply([choice_of(answer) for answer in packed.answers[:]], fault)
    reply.spent_seconds, reply.excused_seconds = seconds(packed.spent), seconds(packed.excused)
    return reply
