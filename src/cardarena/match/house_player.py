"""A house bot in the caller's own process."""

import time

from cardarena.house.bot import HouseBot
from cardarena.match.answering import TurnReader
from cardarena.match.spec import duration
from cardarena.v1.engine_pb2 import Reply
from cardarena.v1.play_pb2 import Batch, MatchEnd, MatchStart
from cardarena.v1.relay_pb2 import Ready


class HousePlayer:
    """It is given the same messages as any other bot. If it raises, that is our fault."""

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
        for asked, turn in zip(batch.turns, self._reader.read(batch), strict=True):
            add_answer(table=asked.table, number=asked.number, action=act(turn))
        reply.spent.CopyFrom(duration(time.thread_time() - began))
        return reply

    def finish(self, end: MatchEnd) -> None:
        pass

    def interrupt(self) -> None:
        pass

    def close(self) -> None:
        pass
