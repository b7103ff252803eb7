"""Hold'em's house bots."""

from cardarena.games.holdem.house.blueprint import blueprint
from cardarena.games.holdem.house.reading import Policy, acting
from cardarena.games.holdem.house.rules_of_thumb import beginner, steady
from cardarena.house.bot import RANDOM, HouseBot

POLICIES: dict[str, Policy] = {"beginner": beginner, "steady": steady, "search": blueprint}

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
        acting(steady), "Raises good hands, weighs the pot odds, and bluffs now and then."
    ),
    "search": HouseBot(
        acting(blueprint), "Plays a strategy solved for heads-up no-limit, and elsewhere as steady."
    ),
}
