# Compiled with mypyc.
"""What bots say beside their answers: notes on moves, and what a language model used."""

import math
from collections import Counter, defaultdict
from typing import Any

from cardarena.match.batches import Ask, Reply
from cardarena.text import one_line
from cardarena.v1.engine_pb2 import TableResult
from cardarena.v1.play_pb2 import Answer

LONGEST_NOTE = 500
CHARACTERS_A_TABLE = 40_000
"""For each entrant, so that a replay always fits its file."""
CHARACTERS_A_LEG = 100_000
"""For each entrant on an arena, so that none can fill its memory or its disk."""
_CHARACTERS_TO_FILE_A_NOTE = 20


def short_note(text: str) -> str:
    return one_line(text, LONGEST_NOTE)


def model_use_in(answer: Answer) -> dict[str, Any]:
    fields = answer.model_use.ListFields()
    return {field.name: amount for field, amount in fields if field.name != "failure"}


class Remarks:
    """For one leg. A note that comes after its entrant's allowance is spent is dropped."""

    def __init__(self, *, unlimited: bool) -> None:
        self.model_use: dict[int, Counter[str]] = defaultdict(Counter)
        self._leg_limit = math.inf if unlimited else float(CHARACTERS_A_LEG)
        self._notes: dict[int, dict[tuple[int, int], str]] = defaultdict(dict)
        """By table, then by entrant and the number of actions before the move."""
        self._in_leg: Counter[int] = Counter()
        self._at_table: Counter[tuple[int, int]] = Counter()

    def take(self, ask: Ask, reply: Reply) -> None:
        unnoted: dict[tuple[int, int], int] | None = None
        for choice in reply.choices:
            answer = choice.whole
            if answer is None:
                continue
            if answer.HasField("model_use"):
                self.model_use[ask.entrant].update(model_use_in(answer))
            if answer.note:
                if unnoted is None:
                    unnoted = {(turn.table, turn.number): turn.at_action for turn in ask.turns}
                at_action = unnoted.pop((choice.table, choice.number), -1)
                if at_action >= 0:
                    self._keep(choice.table, ask.entrant, at_action, short_note(answer.note))

    def noted(self, result: TableResult) -> TableResult:
        """Adds the table's notes, bar any on a move that forfeited it and so was never played."""
        if notes := self._notes.pop(result.plan.table, None):
            seating = result.plan.seating[:]
            forfeited_at = {forfeit.position: forfeit.at_action for forfeit in result.forfeits}
            for (entrant, at_action), text in notes.items():
                position = seating.index(entrant)
                if at_action < forfeited_at.get(position, at_action + 1):
                    result.notes.add(position=position, at_action=at_action, text=text)
        return result

    def _keep(self, table: int, entrant: int, at_action: int, text: str) -> None:
        size = len(text) + _CHARACTERS_TO_FILE_A_NOTE
        in_leg, at_table = self._in_leg[entrant] + size, self._at_table[table, entrant] + size
        if text and in_leg <= self._leg_limit and at_table <= CHARACTERS_A_TABLE:
            self._in_leg[entrant], self._at_table[table, entrant] = in_leg, at_table
            self._notes[table][entrant, at_action] = text
