# Compiled with mypyc.
"""The steady way to play Kadi: shed the cards that cannot win, and keep a way out."""

from random import Random
from typing import Final

from cardarena.games.kadi import cards
from cardarena.games.kadi.rules import ANNOUNCE, DRAW, NAME_SUIT, KadiState

_SHORT_HAND: Final = 2


def playout(state: KadiState, rng: Random) -> int:
    """An action for the seat to act, from only what it could know."""
    following = state.hands[(state.seat + state.direction) % len(state.hands)]
    laid = state.laying[-1] if state.laying else -1
    return choose(
        state.variant, state.legal(), state.hands[state.seat], laid, following.bit_count()
    )


def choose(variant: cards.Variant, legal: list[int], hand: int, laid: int, next_holds: int) -> int:
    """`laid` is the last card of the move so far, or -1; the next seat has `next_holds` cards."""
    best = legal[0]
    if len(legal) == 1 or best == ANNOUNCE:
        return best
    in_a_set = laid >= 0 and not cards.QUESTIONS >> laid & 1
    best_worth = -1000
    for action in legal:
        if action >= NAME_SUIT:
            worth = _strength(hand, action - NAME_SUIT)
        elif action >= DRAW:
            worth = 0
        elif in_a_set:
            # Weak suits go first, which leaves the strongest on top.
            worth = 100 - _strength(hand & ~cards.OF_RANK[cards.RANK[action]], cards.SUIT[action])
        else:
            worth = _worth(variant, action, hand, next_holds)
        if worth > best_worth:
            best = action
            best_worth = worth
    return best


def _strength(hand: int, suit: int) -> int:
    if suit < 0:
        return 0
    held = hand & cards.OF_SUIT[suit]
    return held.bit_count() + (held & cards.PLAIN).bit_count()


def _worth(variant: cards.Variant, card: int, hand: int, next_holds: int) -> int:
    """Of starting a move, or going on from a question, with `card`. Drawing is worth 0."""
    bit = 1 << card
    if bit & cards.QUESTIONS:
        if variant.could_win(hand) and cards.chains_through(card, hand):
            return 200
        # Going on through a question with no answer of its own suit sheds more of them.
        return 50 if hand & cards.PLAIN & cards.OF_SUIT[cards.SUIT[card]] else 55
    rank = cards.OF_RANK[cards.RANK[card]]
    left = hand & ~rank
    worth = 3 * (hand & rank).bit_count() + _strength(left, cards.SUIT[card])
    if bit & cards.PLAIN:
        if not left:
            return 200
        return worth + (15 if left & cards.PLAIN else 1)
    if bit & variant.feeders and next_holds <= _SHORT_HAND:
        return worth + 60
    if bit & (cards.ACES | cards.JOKERS):
        # Wild cards go on anything, so they wait until only a win is left behind them.
        return 40 if variant.could_win(left) else 8
    return worth + 30
