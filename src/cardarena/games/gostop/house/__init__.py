"""Go-Stop's house bots."""

from collections.abc import Callable

from cardarena.games.gostop import GostopView
from cardarena.games.gostop.hand import Hand
from cardarena.games.gostop.house.greedy import greediest
from cardarena.games.gostop.house.heuristic import best_action
from cardarena.games.gostop.house.playout import playout
from cardarena.games.gostop.rules import GostopState
from cardarena.games.gostop.views import known_hand
from cardarena.house.bot import RANDOM, HouseBot
from cardarena.house.learned import learned
from cardarena.house.search import Search, Standing
from cardarena.kit.state import NOBODY
from cardarena.turn import Turn

# By seats and whether the rules are standard, whose stakes are higher: what a lead in chips is
# worth, and winning the hand besides. A winner deals next, and wins are steadier than payments.
_WORTHS = {
    (3, False): (Standing(12, 3), 0.03),
    (3, True): (Standing(40, 10), 0.06),
    (2, True): (Standing(80, 20), 0.5),
}
_LAPSE_RATE = 0.4


def _value(state: GostopState, seat: int) -> float:
    hand = state.hand
    standing, win = _WORTHS[hand.seats, hand.standard]
    worth = standing(state, seat)
    # Unless the match is over, `hand` is already the next one.
    winner = hand.winner if state.over else NOBODY if state.draws else hand.dealer
    if winner == NOBODY:
        return worth
    return worth + (win if winner == seat else -win / (hand.seats - 1))


SEARCH = Search(playout, 1000, value=_value, caution=0.8)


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
