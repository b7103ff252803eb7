# Compiled with mypyc.
"""A house bot in the caller's own process."""

import time
from typing import Final

from mypy_extensions import mypyc_attr

from cardarena.house.bot import HouseBot
from cardarena.kit.sources import failure
from cardarena.kit.watchdog import GAME_FAILURES, RuleHung, Watch
from cardarena.match.answering import TurnReader
from cardarena.match.batches import Ask, Choice, Question, Reply, choice_of
from cardarena.v1.play_pb2 import Answer, MatchEnd, MatchStart
from cardarena.v1.relay_pb2 import Ready

_PATIENCE: Final = 12
"""A search runs the rules thousands of times for a turn."""


@mypyc_attr(allow_interpreted_subclasses=True)
class HousePlayer:
    """It is given the same turns as any other bot. If it raises, that table is void."""

    def __init__(self, bot: HouseBot) -> None:
        self.house = True
        self._act = bot.act
        self._watch = Watch(_PATIENCE)

    def start(self, start: MatchStart) -> Ready:
        self._reader = TurnReader(start)
        return Ready()

    def send(self, ask: Ask) -> None:
        self._ask = ask

    def receive(self) -> Reply:
        began, reply = time.thread_time(), Reply([])
        for ended in self._ask.ended:
            self._reader.forget(ended.table)
        self._hung = ""
        self._watch.begin()
        try:
            for question in self._ask.turns:
                reply.choices.append(self._choose(question))
        finally:
            self._watch.end()
        reply.spent_seconds = time.thread_time() - began
        return reply

    def _choose(self, question: Question) -> Choice:
        self._watch.progress += 1
        why = self._hung
        if not why:
            try:
                action = self._act(self._reader.read(question))
                return Choice(question.table, question.number, action)
            except GAME_FAILURES as error:
                why = failure(error)
                self._hung = why if isinstance(error, RuleHung) else ""
        return choice_of(Answer(table=question.table, number=question.number, error=why))

    def finish(self, end: MatchEnd) -> None:
        pass

    def interrupt(self) -> None:
        pass

    def close(self) -> None:
        pass
