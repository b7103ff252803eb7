"""Go-Stop's house bots."""

from collections.abc import Callable
from functools import partial

from cardarena.games.gostop import GostopView, deck
from cardarena.games.gostop.deck import month_of
from cardarena.games.gostop.hand import BOMB, GO, PASS, SHAKE, STOP, TAKE, Hand
from cardarena.games.gostop.house.heuristic import best_action
from cardarena.games.gostop.house.playout import playout
from cardarena.games.gostop.rules import GostopState
from cardarena.games.gostop.scoring import card_score
from cardarena.games.gostop.views import known_hand
from cardarena.house.bot import RANDOM, HouseBot
from cardarena.house.learned import learned
from cardarena.house.search import Search, Standing
from cardarena.kit.masks import cards_in, count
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
_FACE_VALUES = (
    (deck.BRIGHTS, 6),
    (deck.BIRDS, 1),
    (deck.ANIMALS | deck.RIBBONS, 3),
    (deck.DOUBLE_JUNK, 4),
    (deck.PLAIN_JUNK, 2),
)
_POINT_VALUE = 10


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


def _greediest(hand: Hand, legal: list[int]) -> int:
    """The most valuable capture, or failing that the cheapest discard. It always stops."""
    if GO in legal:
        return STOP
    return max(legal, key=lambda action: _gain(hand, action))


def _gain(hand: Hand, action: int) -> int:
    if action == PASS:
        return 0
    if action >= BOMB:
        return _worth(hand, month_of(4 * (action - BOMB)))
    if TAKE <= action < SHAKE:
        return _worth(hand, 1 << hand.pending[0] | 1 << (action - TAKE))
    card = action if action < TAKE else action - SHAKE
    lying = hand.table & month_of(card)
    if not lying:
        # A shake costs nothing now, so it beats the same discard without one.
        return -_worth(hand, 1 << card) + (action >= SHAKE)
    if count(lying) == 3:
        return _worth(hand, lying | 1 << card)
    return max(_worth(hand, 1 << card | 1 << match) for match in cards_in(lying))


def _worth(hand: Hand, pile: int) -> int:
    """The points that these cards would add at once, and then their kinds."""
    points = card_score(hand.captured[hand.seat] | pile, hand.standard) - hand.score(hand.seat)
    return _POINT_VALUE * points + sum(value * count(pile & kind) for kind, value in _FACE_VALUES)


_greedy = partial(_ask, _greediest)
_steady = partial(_ask, best_action)
BOTS = {
    "random": RANDOM,
    "beginner": HouseBot(_beginner, "Grabs what shines, overlooks matches and says Go on a whim."),
    "greedy": HouseBot(_greedy, "Takes the most valuable capture in sight, and always stops."),
    "steady": HouseBot(_steady, "Builds and blocks sets, saves safe captures, goes when safe."),
    "search": SEARCH.as_house_bot(version=1),
    "learned": learned(version=1),
}
