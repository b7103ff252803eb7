"""Hold'em's house bots. Those that need numpy load it as they first play."""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any

from cardarena.games.holdem.house.reading import Policy, acting, likely_tables
from cardarena.games.holdem.house.rules_of_thumb import beginner, steady
from cardarena.house.bot import RANDOM, HouseBot


def _late(module: str, name: str) -> Callable[..., Any]:
    function = cache(lambda: getattr(import_module(module, __name__), name))
    return lambda *given: function()(*given)


_search = _late(".blueprint", "search")
POLICIES: dict[str, Policy] = {"beginner": beginner, "steady": steady, "search": _search}
LIKELY_TABLES = {"holdem": lambda turn, bot, count: likely_tables(turn, POLICIES.get(bot), count)}
"""By game, as a variant's hands cannot be played again from its view."""

BOTS = {
    "random": RANDOM,
    "caller": HouseBot(
        lambda turn: "call" if "call" in turn.legal else "check",
        "Checks or calls, whatever it holds.",
    ),
    "beginner": HouseBot(
        acting(beginner), "Plays most hands, calls with any pair or draw, and never bluffs."
    ),
    "steady": HouseBot(
        acting(steady), "Raises good hands, weighs the pot odds, and bluffs now and then.", 2
    ),
    "search": HouseBot(
        acting(_search), "Plays a solved heads-up no-limit strategy, and elsewhere as steady.", 2
    ),
    "expert": HouseBot(
        _late(".expert", "act"),
        "Solves heads-up no-limit as it plays, from both ranges. Elsewhere it plays as steady.",
        searches=True,
    ),
}
