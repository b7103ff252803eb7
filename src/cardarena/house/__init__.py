"""The built-in bots. Each game has a module or package here that lists its own as BOTS."""

from importlib import import_module

from cardarena.errors import unknown
from cardarena.house.bot import HouseBot

PREFIX = "house:"
ANCHOR = "steady"
"""Every game has it. It fixes a ladder's scale, and plays on for a bot that forfeits."""


def house_bots(game: str) -> dict[str, HouseBot]:
    """A game's house bots by name, without the prefix."""
    bots: dict[str, HouseBot] = import_module(f"{__name__}.{game}").BOTS
    return bots


def house_bot(game: str, name: str) -> HouseBot:
    bots = house_bots(game)
    if name.lower() not in bots:
        raise unknown(f"{game} bot", PREFIX + name, (PREFIX + known for known in bots))
    return bots[name.lower()]
