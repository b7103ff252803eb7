"""A searching house bot in a process apart, so that it never holds Web's interpreter."""

import multiprocessing
import os
import secrets
import signal
import threading
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import cache

from cardarena.house import house_bot
from cardarena.house.bot import HouseBot
from cardarena.match.batches import Ask, Reply
from cardarena.match.house_player import HousePlayer
from cardarena.match.player import put_to
from cardarena.v1.play_pb2 import MatchStart
from cardarena.v1.relay_pb2 import Ready
from cardarena_services.remote import OurFault


class SearchingPlayer(HousePlayer):
    def __init__(self, bot: HouseBot, name: str) -> None:
        super().__init__(bot)
        self._name = name

    def start(self, start: MatchStart) -> Ready:
        self._start = start
        return Ready()

    def receive(self) -> Reply:
        try:
            return _pool().submit(_answer, self._name, self._start, self._ask).result()
        except BrokenProcessPool:
            _pool.cache_clear()
            raise OurFault("a house bot's process died") from None
        finally:
            # Nothing is kept between batches, so each needs random numbers of its own.
            self._start.seed = secrets.randbits(48)


@cache
def _pool() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), initializer=_settle_in)


def _settle_in() -> None:
    def leave_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=leave_with_parent, daemon=True).start()
    os.nice(5)


def _answer(name: str, start: MatchStart, ask: Ask) -> Reply:
    player = HousePlayer(house_bot(start.game.name, name))
    player.start(start)
    return put_to(player, ask)
