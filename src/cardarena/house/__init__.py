"""What all games' house bots share, and finding one by name. Each game keeps its own."""

from types import ModuleType

from cardarena.errors import BadInput, unknown
from cardarena.games import game_type
from cardarena.house.behaviours import Behaviour, mix, read_mix
from cardarena.house.bot import HouseBot
from cardarena.house.search import Search

PREFIX = "house:"
ANCHOR = "steady"
"""Every game has it. It fixes a ladder's scale, and plays on for a bot that forfeits."""


def house_bots(game: str) -> dict[str, HouseBot]:
    """A game's house bots by name, without the prefix."""
    bots: dict[str, HouseBot] = _module_of(game).BOTS
    return bots


def house_behaviours(game: str) -> dict[str, Behaviour]:
    """The behaviours that a game's mixes may name. Many games have none."""
    return getattr(_module_of(game), "BEHAVIOURS", {})


def house_search(game: str) -> Search:
    """The search behind a game's `house:search`, whose `policy` and other parts may be reused."""
    search: Search | None = getattr(_module_of(game), "SEARCH", None)
    if search is None:
        raise BadInput(f"{game} has no search by playouts")
    return search


def house_bot(game: str, name: str) -> HouseBot:
    """A bot by name, without the prefix, or a mix of behaviours such as "tempo=2+combo=1"."""
    bots = house_bots(game)
    if name.lower() in bots:
        return bots[name.lower()]
    names = [PREFIX + known for known in bots]
    if "=" not in name and "+" not in name:
        raise unknown(f"{game} bot", PREFIX + name, names)
    behaviours = house_behaviours(game)
    if not behaviours:
        raise BadInput(f"{game} has no behaviours to mix: choose from {', '.join(names)}")
    return mix(behaviours, read_mix(name, behaviours))


def _module_of(game: str) -> ModuleType:
    return game_type(game).parts.module("house")
