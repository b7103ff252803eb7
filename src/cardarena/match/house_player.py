"""A house bot in the caller's own process."""

import time

from cardarena.house.bot import HouseBot
from cardarena.kit.sources import failure
from cardarena.kit.watchdog import GAME_FAILURES, RuleHung, Watch
from cardarena.match.answering import TurnReader
from cardarena.match.spec import duration
from cardarena.v1.engine_pb2 import Reply
from cardarena.v1.play_pb2 import Batch, MatchEnd, MatchStart
from cardarena.v1.relay_pb2 import Ready

_PATIENCE = 12
"""A search runs the rules thousands of times for a turn."""


class HousePlayer:
    """It is given the same messages as any other bot. If it raises, that table is void."""

    house = True

    def __init__(self, bot: HouseBot) -> None:
        self._act = bot.act

    def start(self, start: MatchStart) -> Ready:
        self._reader = TurnReader(start)
        return Ready()

    def play(self, batch: Batch) -> Reply:
        began = time.thread_time()
        reply = Reply()
        act, add_answer = self._act, reply.answers.add
        watch, hung = Watch(_PATIENCE), ""
        with watch.running():
            for asked, turn in zip(batch.turns, self._reader.read(batch), strict=True):
                watch.progress += 1
                if hung:
                    add_answer(table=asked.table, number=asked.number, error=hung)
                    continue
                try:
                    add_answer(table=asked.table, number=asked.number, action=act(turn))
                except GAME_FAILURES as error:
                    add_answer(table=asked.table, number=asked.number, error=failure(error))
                    hung = failure(error) if isinstance(error, RuleHung) else ""
        reply.spent.CopyFrom(duration(time.thread_time() - began))
        return reply

    def finish(self, end: MatchEnd) -> None:
        pass

    def interrupt(self) -> None:
        pass

    def close(self) -> None:
        pass
