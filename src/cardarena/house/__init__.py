"""What all games' house bots share, and finding one by name. Each game keeps its own."""

from functools import cache
from types import ModuleType

from cardarena.errors import BadInput, unknown
from cardarena.games import GameType, game_type
from cardarena.house.behaviours import Behaviour, mix, read_mix
from cardarena.house.bot import RANDOM, HouseBot
from cardarena.house.search import Search, Standing, any_action, lead
from cardarena.text import one_line

PREFIX = "house:"
ANCHOR = "steady"
_USUAL_PLAYOUTS = 200


def anchor_of(game: str) -> str:
    """The bot that fixes a ladder's scale, and plays on for one that forfeits."""
    return ANCHOR if ANCHOR in house_bots(game) else "random"


def house_bots(game: str) -> dict[str, HouseBot]:
    """A game's house bots by name, without the prefix."""
    return _bots_of(game_type(game))


def house_behaviours(game: str) -> dict[str, Behaviour]:
    """The behaviours that a game's mixes may name. Many games have none."""
    return getattr(house_module(game_type(game)), "BEHAVIOURS", {})


def house_search(game: str) -> Search:
    """The search behind a game's `house:search`, whose `policy` and other parts may be reused."""
    kind = game_type(game)
    search = _search_of(kind)
    if search is None:
        why = "" if kind.has("imagine") else ": it has no `imagine`"
        raise BadInput(f"{game} has no search by playouts{why}")
    return search


def house_bot(game: str, name: str) -> HouseBot:
    """A bot by name, without the prefix, or a mix of behaviours such as "tempo=2+combo=1"."""
    bots = house_bots(game)
    if name.lower() in bots:
        return bots[name.lower()]
    if name.lower() == "search":
        raise BadInput(f"{game} has no {PREFIX}search, as it has no `imagine`")
    names = [PREFIX + known for known in bots]
    if "=" not in name and "+" not in name:
        raise unknown(f"{game} bot", PREFIX + name, names)
    behaviours = house_behaviours(game)
    if not behaviours:
        raise BadInput(f"{game} has no behaviours to mix: choose from {', '.join(names)}")
    return mix(behaviours, read_mix(name, behaviours))


@cache
def _bots_of(kind: GameType) -> dict[str, HouseBot]:
    """Every game has `random`, and `search` if it can imagine a table."""
    own = {**kind.bots, **kind.house_bots_from(getattr(house_module(kind), "BOTS", {}))}
    bots = {"random": RANDOM}
    for name, bot in own.items():
        summary = one_line(bot.__doc__ or "One of the game's own bots.")
        bots[name.lower()] = bot if isinstance(bot, HouseBot) else HouseBot(bot, summary)
    if search := _search_of(kind):
        bots.setdefault("search", search.as_house_bot(version=1))
    return bots


def _search_of(kind: GameType) -> Search | None:
    module = house_module(kind)
    search: Search | None = getattr(module, "SEARCH", None)
    if search or not kind.has("imagine") or "search" in getattr(module, "BOTS", ()):
        return search
    value = lead if kind.rank_by == "score" else Standing(kind.score_scale)
    return Search(any_action, _USUAL_PLAYOUTS, value=value)


def house_module(kind: GameType) -> ModuleType | None:
    return kind.parts.module("house") if kind.parts.house else None
