"""The house bots that play a network from `cardarena train`. They load numpy only to play."""

from collections.abc import Callable
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING, Any

from cardarena.house.bot import HouseBot
from cardarena.house.search import Search
from cardarena.kit.game import Game
from cardarena.turn import Turn

if TYPE_CHECKING:
    from cardarena.house.network_player import NetworkPlayer


def learned(version: int) -> HouseBot:
    act = _acting(lambda player, turn: player.favourite(turn))
    return HouseBot(act, "Plays the favourite move of a small trained network.", version)


def expert(version: int, playouts: int) -> HouseBot:
    act = _acting(lambda player, turn: player.searched(turn, playouts))
    summary = "Where the network is in doubt, has it play each move out on many deals."
    return HouseBot(act, summary, version, searches=True)


def guided_expert(version: int, search: Search) -> HouseBot:
    """For a game whose rounds are too long for the network to play many of them out."""
    act = _acting(lambda player, turn: search.best_of(turn, player.shortlist(turn, 4, 6.0)))
    summary = "Has the network name its best moves, and plays each out on many deals."
    return HouseBot(act, summary, version, searches=True)


def _acting(choose: Callable[["NetworkPlayer", Turn[Any]], str]) -> Callable[[Turn[Any]], str]:
    def act(turn: Turn[Any]) -> str:
        forced = len(turn.legal) == 1
        return turn.legal[0] if forced else choose(_network_player(type(turn.game)), turn)

    return act


@cache
def _network_player(kind: type[Game[Any, Any]]) -> "NetworkPlayer":
    from cardarena.house.network_player import NetworkPlayer
    from cardarena.kit.network import Network

    network = Network.load(str(files(kind.parts.module("house")) / "learned.npz"))
    return NetworkPlayer(network, kind.parts.module("encoding"))
