"""What the referee's driver needs of a bot, wherever it runs."""

from typing import Protocol

from cardarena.match.batches import Ask, Reply
from cardarena.v1.play_pb2 import MatchEnd, MatchStart
from cardarena.v1.relay_pb2 import Ready


class Player(Protocol):
    """Plays one match at a time. The bot's faults are returned; only our own are raised."""

    @property
    def house(self) -> bool: ...

    def start(self, start: MatchStart) -> Ready:
        """Returns within the clock's start-up allowance."""

    def send(self, ask: Ask) -> None:
        """Never waits for the bot, so that all of a step's bots think at once."""

    def receive(self) -> Reply:
        """Returns when every turn is answered, or with a fault once `time_left` has passed.

        Call it on the thread that sent the batch.
        """

    def finish(self, end: MatchEnd) -> None:
        """Follows every `start`, however the match ended. Never raises."""

    def interrupt(self) -> None:
        """From any thread: make a call that is waiting on the bot end soon, in any way."""

    def close(self) -> None:
        """Frees whatever is kept between matches."""


def put_to(player: Player, ask: Ask) -> Reply:
    player.send(ask)
    return player.receive()
