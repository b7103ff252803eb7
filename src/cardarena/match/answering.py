"""Turns batches into the Turn objects that Python bots take."""

import math
from random import Random
from typing import Any

from cardarena.match.absent import game_to_read
from cardarena.match.spec import seconds
from cardarena.turn import RECENT_EVENTS, Turn
from cardarena.v1.event_pb2 import Event
from cardarena.v1.play_pb2 import Batch, MatchStart


def table_name(match: str, table: int) -> str:
    """How a bot knows a table: unlike its number, this is unique across matches."""
    return f"{match}/{table}"


class TurnReader:
    """Serves one bot in one match."""

    def __init__(self, start: MatchStart) -> None:
        self.game = game_to_read(start)
        self._match = start.match
        self._seed = start.seed
        self._tables: dict[int, tuple[str, Random, list[Event]]] = {}

    def read(self, batch: Batch) -> list[Turn[Any]]:
        """One for each of the batch's turns, in order."""
        for ended in batch.ended:
            self._tables.pop(ended.table, None)
        time_left = seconds(batch.time_left) if batch.HasField("time_left") else math.inf
        game, parse_view, tables = self.game, self.game.read_view, self._tables
        turns = []
        for turn in batch.turns:
            table = turn.table
            if table not in tables:
                rng = Random(self._seed << 32 | table)
                tables[table] = table_name(self._match, table), rng, []
            name, rng, recent = tables[table]
            view = parse_view(turn.view)
            events = turn.events[:]
            turns.append(Turn(game, view, turn.legal[:], turn.seat, name, rng, time_left, events))
            if events or recent:
                recent += events
                del recent[:-RECENT_EVENTS]
                turns[-1].recent = recent.copy()
            if turn.amounts:
                turns[-1].amounts = {a.action: range(a.least, a.most + 1) for a in turn.amounts}
        return turns
