"""Runs a sitting on a thread of its own, so that a slow bot never freezes the screen."""

from collections.abc import Callable
from dataclasses import dataclass
from queue import Empty, SimpleQueue
from threading import Thread
from typing import Literal

from textual.message import Message

from cardarena.terminal.sitting import Left, Moment, Sitting

LOOK_SECONDS = 4.0
_HINT = "?"
_STOP_SECONDS = 5.0

Stage = Literal["watching", "round", "looking", "choosing"]


@dataclass
class Shown(Message):
    moment: Moment
    stage: Stage
    news: list[str]


@dataclass
class Hinted(Message):
    moment: Moment
    action: str


@dataclass
class Finished(Message):
    result: list[str]


@dataclass
class Failed(Message):
    error: Exception


class Host:
    """Plays one table. The screen hears from it through `post`, and answers by its methods."""

    def __init__(
        self,
        sitting: Sitting,
        post: Callable[[Message], object],
        pace_seconds: float,
        look_seconds: float,
    ) -> None:
        self._sitting = sitting
        self._post = post
        self._pace_seconds = pace_seconds
        self._look_seconds = look_seconds
        self._answers: SimpleQueue[str] = SimpleQueue()
        self._leaving = False
        self._thread = Thread(target=self._run, daemon=True)
        self._thread.start()

    def answer(self, action: str = "") -> None:
        """Make a move or, with none, cut a pause short."""
        self._answers.put(action)

    def ask_for_hint(self) -> None:
        self._answers.put(_HINT)

    def stop(self) -> None:
        self._leaving = True
        self._answers.put("")
        self._sitting.interrupt()
        self._thread.join(_STOP_SECONDS)

    def see(self, moment: Moment) -> None:
        news = moment.news
        if moment.round_ended:
            self._show(moment, "round", news, None)
            news = []
        if moment.look is not None:
            self._show(moment, "looking", news, self._look_seconds)
            news = []
        waits = news and not moment.scene.moves and not moment.state.over
        self._show(moment, "watching", news, self._pace_seconds if waits else 0)

    def choose(self, moment: Moment) -> str:
        moves = moment.scene.moves
        if len(moves) == 1 and not moves[0].cards:  # There is nothing to decide.
            self._wait(self._pace_seconds)
            return moves[0].action
        self._post(Shown(moment, "choosing", []))
        while (answer := self._wait(None)) in ("", _HINT):
            if answer == _HINT:
                self._post(Hinted(moment, self._sitting.hint(moment)))
        return answer

    def _show(self, moment: Moment, stage: Stage, news: list[str], seconds: float | None) -> None:
        # A key meant for an earlier pause must not end this one.
        while not self._answers.empty():
            self._wait(0)
        self._post(Shown(moment, stage, news))
        self._wait(seconds)

    def _wait(self, seconds: float | None) -> str:
        try:
            answer = self._answers.get(timeout=seconds)
        except Empty:
            answer = ""
        if self._leaving:
            raise Left
        return answer

    def _run(self) -> None:
        try:
            self._post(Finished(self._sitting.play(self)))
        except Left:
            pass
        except Exception as error:
            self._post(Failed(error))
