"""What the referee's driver needs of a bot, wherever it runs."""

from typing import Protocol

from cardarena.v1.engine_pb2 import Reply
from cardarena.v1.play_pb2 import Batch, MatchEnd, MatchStart
from cardarena.v1.relay_pb2 import Ready


class Player(Protocol):
    """Plays one match at a time. The bot's faults are returned; only our own are raised."""

    @property
    def house(self) -> bool: ...

    def start(self, start: MatchStart) -> Ready:
        """Returns within the clock's start-up allowance."""

    def play(self, batch: Batch) -> Reply:
        """Returns when every turn is answered, or with a fault once `time_left` has passed."""

    def finish(self, end: MatchEnd) -> None:
        """Follows every `start`, however the match ended. Never raises."""

    def interrupt(self) -> None:
        """From any thread: make a call that is waiting on the bot end soon, in any way."""

    def close(self) -> None:
        """Frees whatever is kept between matches."""
