"""Play that looks no further than the capture in front of it."""

from cardarena.games.gostop import deck
from cardarena.games.gostop.deck import month_of
from cardarena.games.gostop.hand import BOMB, GO, PASS, SHAKE, STOP, TAKE, Hand
from cardarena.games.gostop.scoring import card_score
from cardarena.kit.masks import cards_in, count

_FACE_VALUES = (
    (deck.BRIGHTS, 6),
    (deck.BIRDS, 1),
    (deck.ANIMALS | deck.RIBBONS, 3),
    (deck.DOUBLE_JUNK, 4),
    (deck.PLAIN_JUNK, 2),
)
_POINT_VALUE = 10


def greediest(hand: Hand, legal: list[int]) -> int:
    """The most valuable capture, or failing that the cheapest discard. It always stops."""
    if GO in legal:
        return STOP
    return max(legal, key=lambda action: _gain(hand, action))


def _gain(hand: Hand, action: int) -> int:
    if action == PASS:
        return 0
    if action >= BOMB:
        return _value(hand, month_of(4 * (action - BOMB)))
    if TAKE <= action < SHAKE:
        return _value(hand, 1 << hand.pending[0] | 1 << (action - TAKE))
    card = action if action < TAKE else action - SHAKE
    lying = hand.table & month_of(card)
    if not lying:
        # A shake costs nothing now, so it beats the same discard without one.
        return -_value(hand, 1 << card) + (action >= SHAKE)
    if count(lying) == 3:
        return _value(hand, lying | 1 << card)
    return max(_value(hand, 1 << card | 1 << match) for match in cards_in(lying))


def _value(hand: Hand, pile: int) -> int:
    """The points that these cards would add at once, and then their kinds."""
    points = card_score(hand.captured[hand.seat] | pile, hand.standard) - hand.score(hand.seat)
    return _POINT_VALUE * points + sum(value * count(pile & kind) for kind, value in _FACE_VALUES)
