# Compiled with mypyc.
"""Turns batches into the Turn objects that Python bots take."""

from random import Random
from typing import Any

from cardarena.match.absent import game_to_read
from cardarena.match.batches import UNTIMED, Question
from cardarena.match.endings import HEARD
from cardarena.turn import RECENT_EVENTS, Ending, Turn
from cardarena.v1 import play_pb2
from cardarena.v1.event_pb2 import Event


def table_name(match: str, table: int) -> str:
    """How a bot knows a table: unlike its number, this is unique across matches."""
    return f"{match}/{table}"


def table_dice(seed: int, table: int) -> Random:
    """A bot's `turn.rng` there, from its seed for the match."""
    return Random(seed << 32 | table)


class _Table:
    def __init__(self, name: str, rng: Random) -> None:
        self.name = name
        self.rng = rng
        self.recent: list[Event] = []
        self.unseen: list[Event] = []
        self.moves = 0


class TurnReader:
    """Serves one bot in one match."""

    def __init__(self, start: play_pb2.MatchStart) -> None:
        self.game = game_to_read(start)
        self.match: str = start.match
        self._read_view = self.game.read_view
        self._seed: int = start.seed
        self._tables: dict[int, _Table] = {}

    def read(self, question: Question, time_left: float = UNTIMED) -> Turn[Any]:
        """`time_left` is its batch's."""
        table = self._table(question.table)
        events = table.unseen + question.events
        table.moves += 1
        if events:
            table.unseen, table.recent = [], (table.recent + events)[-RECENT_EVENTS:]
        return Turn(
            self.game,
            self._read_view(question.view),
            question.legal,
            question.seat,
            table.name,
            table.rng,
            time_left if question.time_left == UNTIMED else question.time_left,
            events,
            {action: range(least, most + 1) for action, least, most in question.amounts},
            table.recent.copy() if table.recent else (),
            table.moves - 1,
        )

    def read_ending(self, question: Question, told: play_pb2.Ending) -> Ending[Any]:
        table, view = self._table(question.table).name, self._read_view(told.view)
        events, scores = told.events[:], told.scores[:]
        return Ending(self.game, table, question.seat, told.round, view, events, scores)

    def skip(self, question: Question) -> None:
        """Events that came with a turn that the bot is not shown wait for its next real one."""
        table = self._table(question.table)
        table.unseen += question.events
        table.moves += not (question.endings and question.legal[0] == HEARD)

    def forget(self, table: int) -> None:
        self._tables.pop(table, None)

    def _table(self, number: int) -> _Table:
        table = self._tables.get(number)
        if table is None:
            rng = table_dice(self._seed, number)
            table = self._tables[number] = _Table(table_name(self.match, number), rng)
        return table
