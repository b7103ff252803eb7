"""Makes a Player of any bot that this machine can run."""

import io
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any

from cardarena.errors import BadInput, unknown
from cardarena.house import house_bot, house_search
from cardarena.house.bot import HouseBot
from cardarena.house.search import Search
from cardarena.match.house_player import HousePlayer
from cardarena.match.player import Player
from cardarena.sdk.bot.source import BotSource, HouseSource
from cardarena.sdk.process.bot_process import LAST_WORDS_SECONDS, BotProcess
from cardarena.sdk.process.process_player import Launch, ProcessPlayer
from cardarena.sdk.process.python_bot import REPORTED_VARIABLE
from cardarena.sdk.process.starting import Variables, start_process
from cardarena.v1.relay_pb2 import Ready

Listen = Callable[[bytes], None]

CHECK_SECONDS = 120.0
_SEARCH_PARAMS = {"playouts": int, "caution": float}


def launch_here(
    command: Sequence[str],
    folder: Path | None,
    variables: Variables,
    reported: str = "",
    debug: bool = False,
) -> BotProcess:
    """With `debug` a Python bot keeps our terminal, so that `breakpoint()` can use it."""
    environment = _environment(variables, reported)
    return BotProcess(start_process(command, folder, environment, lend_terminal=debug))


@contextmanager
def shared_launch(*, debug: bool = False) -> Iterator[partial[BotProcess]]:
    """Its bots share a folder, so that they print each traceback once and keep to one budget."""
    with TemporaryDirectory(prefix="cardarena-") as folder:
        yield partial(launch_here, reported=folder, debug=debug)


class OverheardProcess(BotProcess):
    """All that the bot prints goes to `listen`, and none of it to our terminal."""

    def __init__(
        self, command: Sequence[str], folder: Path | None, variables: Variables, listen: Listen
    ) -> None:
        environment = {**_environment(variables, ""), "PYTHONIOENCODING": "utf-8"}
        started = start_process(command, folder, environment, capture_stderr=True)
        # A bot that forfeits is not read from again, and its traceback may come after its answer.
        stderr, started.popen.stderr = started.popen.stderr, None
        super().__init__(started)
        self._listen = listen
        self._listener = threading.Thread(target=self._overhear, args=[stderr], daemon=True)
        self._listener.start()

    def log(self, output: bytes) -> None:
        self._listen(output)

    def kill(self) -> None:
        super().kill()
        self._listener.join(LAST_WORDS_SECONDS)

    def _overhear(self, stderr: IO[bytes]) -> None:
        with suppress(OSError), stderr:
            while output := stderr.read(io.DEFAULT_BUFFER_SIZE):
                self._listen(output)


def _environment(variables: Variables, reported: str) -> dict[str, str]:
    # A fixed hash seed makes a bot that loops over a set repeatable, and
    # unbuffered output spares a Python program on JSON lines its flush.
    usual = {"PYTHONHASHSEED": "0", "PYTHONUNBUFFERED": "1"}
    ours = {name: value for name, value in os.environ.items() if name != "CARDARENA_TOKEN"}
    return {**usual, **ours, **variables, REPORTED_VARIABLE: reported}


def player_for(source: BotSource, game: str, launch: Launch = launch_here) -> Player:
    if isinstance(source, HouseSource):
        return HousePlayer(house_bot_of(source, game))
    return ProcessPlayer(source, launch)


def house_bot_of(source: HouseSource, game: str) -> HouseBot:
    """Only `house:search` has parameters."""
    bot = house_bot(game, source.name)
    if not source.params:
        return bot
    known = _SEARCH_PARAMS if source.name.lower() == "search" else {}
    settings: dict[str, Any] = {}
    for name, text in source.params:
        if name not in known:
            raise unknown(f"house:{source.name} parameter", name, known)
        try:
            settings[name] = known[name](text)
        except ValueError:
            kind = "a whole number" if known[name] is int else "a number"
            raise BadInput(f"the parameter {name} is {kind}, not {text!r}") from None
    usual = house_search(game)
    kept = ("policy", "playouts", "rivals", "candidates", "plausible", "value", "caution")
    return Search(**{name: getattr(usual, name) for name in kept} | settings).as_house_bot(1)


def check_loads(player: Player) -> Ready:
    """Load the bot ahead of play, so that one that cannot start is bad input, not a forfeit."""
    ready = player.load(CHECK_SECONDS) if isinstance(player, ProcessPlayer) else Ready()
    if ready.HasField("fault"):
        raise BadInput(ready.fault.reason)
    return ready
