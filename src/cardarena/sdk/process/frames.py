# Compiled with mypyc.
"""What a Python bot's process and its parent write to each other. Each frame follows its length.

A batch goes down as marshal writes it. That is not safe to read from a stranger, so what comes
up is a line of text for each turn, and then a RelayResponse with whatever else there is to say.
"""

import marshal
from typing import Any, Final

from cardarena.match.batches import Ask, Question
from cardarena.v1.event_pb2 import Event
from cardarena.v1.play_pb2 import Ending, MatchStart

LENGTH_BYTES: Final = 4


def length_at(data: bytes, at: int) -> int:
    return data[at] << 24 | data[at + 1] << 16 | data[at + 2] << 8 | data[at + 3]


def framed(body: bytes) -> bytes:
    return len(body).to_bytes(LENGTH_BYTES, "big") + body


def start_frame(start: MatchStart) -> bytes:
    return framed(marshal.dumps(start.SerializeToString()))


def batch_frame(ask: Ask) -> bytes:
    turns = [
        (
            turn.table,
            turn.seat,
            turn.view,
            turn.legal,
            turn.amounts or None,
            [event.SerializeToString() for event in turn.events] if turn.events else None,
            turn.time_left,
            [ending.SerializeToString() for ending in turn.endings] if turn.endings else None,
        )
        for turn in ask.turns
    ]
    # Version 2 looks for no shared objects, which costs more than it saves.
    return framed(marshal.dumps((ask.time_left, [end.table for end in ask.ended], turns), 2))


def question_in(fields: tuple[Any, ...]) -> Question:
    """One of a batch frame's turns. Its number stays with the parent."""
    question = Question(fields[0], 0, fields[1], fields[2], fields[3])
    if fields[4] is not None:
        question.amounts = fields[4]
    if fields[5] is not None:
        question.events = [Event.FromString(event) for event in fields[5]]
    question.time_left = fields[6]
    if fields[7] is not None:
        question.endings = [Ending.FromString(ending) for ending in fields[7]]
    return question
