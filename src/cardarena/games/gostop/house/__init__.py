"""Go-Stop's house bots."""

from collections.abc import Callable

from cardarena.games.gostop import GostopView
from cardarena.games.gostop.hand import Hand
from cardarena.games.gostop.house.greedy import greediest
from cardarena.games.gostop.house.heuristic import best_action
from cardarena.games.gostop.house.search import SEARCH
from cardarena.games.gostop.views import known_hand
from cardarena.house.bot import RANDOM, HouseBot
from cardarena.house.learned import learned
from cardarena.turn import Turn

_LAPSE_RATE = 0.4


def _ask(policy: Callable[[Hand, list[int]], int], turn: Turn[GostopView]) -> str:
    if len(turn.legal) == 1:
        return turn.legal[0]
    game = turn.game
    hand = known_hand(turn.view, game.options["rules"] == "standard")
    return game.actions[policy(hand, [game.action_ids[name] for name in turn.legal])]


def _beginner(turn: Turn[GostopView]) -> str:
    if turn.rng.random() < _LAPSE_RATE:
        return turn.rng.choice(turn.legal)
    return _greedy(turn)


def _greedy(turn: Turn[GostopView]) -> str:
    return _ask(greediest, turn)


def _steady(turn: Turn[GostopView]) -> str:
    return _ask(best_action, turn)


BOTS = {
    "random": RANDOM,
    "beginner": HouseBot(_beginner, "Grabs what shines, overlooks matches and says Go on a whim."),
    "greedy": HouseBot(_greedy, "Takes the most valuable capture in sight, and always stops."),
    "steady": HouseBot(_steady, "Builds and blocks sets, saves safe captures, goes when safe."),
    "search": SEARCH.as_house_bot(version=1),
    "learned": learned(version=1),
}
