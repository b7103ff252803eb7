"""Hold'em's house bots. Those that need numpy load it as they first play."""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any

from cardarena.games.holdem.house.reading import Policy, acting, likely_tables
from cardarena.games.holdem.house.rules_of_thumb import beginner, steady
from cardarena.house.bot import RANDOM, HouseBot
from cardarena.kit.parts import stored_facts


def _late(module: str, name: str) -> Callable[..., Any]:
    function = cache(lambda: getattr(import_module(module, __name__), name))
    return lambda *given: function()(*given)


_search = _late(".blueprint", "search")
POLICIES: dict[str, Policy] = {"beginner": beginner, "steady": steady, "search": _search}
LIKELY_TABLES = {"holdem": lambda turn, bot, count: likely_tables(turn, POLICIES.get(bot), count)}
"""By game, as a variant's hands cannot be played again from its view."""

_ABOUT = stored_facts("cardarena.games.holdem")["bots"]
BOTS = {
    "random": RANDOM,
    "caller": HouseBot(lambda turn: "call" if "call" in turn.legal else "check", _ABOUT["caller"]),
    "beginner": HouseBot(acting(beginner), _ABOUT["beginner"]),
    "steady": HouseBot(acting(steady), _ABOUT["steady"], version=2),
    "search": HouseBot(acting(_search), _ABOUT["search"], version=2),
    "expert": HouseBot(_late(".expert", "act"), _ABOUT["expert"], searches=True),
}
