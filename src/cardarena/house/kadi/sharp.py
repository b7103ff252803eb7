# Compiled with mypyc.
"""A keener Kadi policy than steady's: it tries every whole move, and values what each leaves.

Kadi's luck drowns small gains in a playout, so the search needs a good favourite to start from.
The worths were fitted by evolution strategies against steady, at tables of three. They overlap,
so one of them alone says little.
"""

from random import Random
from typing import Final

from cardarena.games.kadi.cards import (
    ACE,
    ACES,
    JACK,
    JOKERS,
    KING,
    MATCHING,
    NO_SUIT,
    OF_RANK,
    OF_SUIT,
    PLAIN,
    QUESTIONS,
    RANK,
    SUIT,
)
from cardarena.games.kadi.rules import ANNOUNCE, DRAW, END, NAME_SUIT, KadiState
from cardarena.games.masks import cards_in, count, mask_of

_WIN: Final = 100_000

# The hand that is left.
_CARD: Final = -18
_CARD_WHEN_THREATENED: Final = -11
_CARDLESS: Final = -79
_NO_PLAIN: Final = -87
_PLAIN_RANK: Final = -33
_SPARE_PLAIN: Final = 56
_QUESTION: Final = -67
_ANSWERED_QUESTION: Final = 36
_FEEDER: Final = 8
_ANY_FEEDER: Final = -32
_ACE: Final = 2
_ANY_ACE: Final = 65
_JOKER: Final = -2
_KING: Final = -95
_SUIT_HELD: Final = -32
_FOLLOWS_TOP: Final = 30
_TWO_MOVES_OUT: Final = 30
_READY: Final = 61
_READY_SUIT: Final = 18
_READY_ON_TOP: Final = 80
_READY_AND_FEEDING: Final = 12

# What the move does to the others. A threat is a seat that has announced.
_FEEDING: Final = 26
_CARD_FED: Final = 26
_FEEDING_SHORT_HAND: Final = -4
_FEEDING_BEFORE_THREAT: Final = -20
_THREAT_NEXT: Final = 83
_THREAT_NEXT_ON_ANYTHING: Final = -72
_THREAT_NEXT_ON_SAME_SUIT: Final = -17
_THREAT_LACKS_SUIT: Final = 68
_NEXT_LACKS_SUIT: Final = 28
_NEXT_HOLDS: Final = -12
_ANOTHER_TURN: Final = -6

_DRAWING: Final = -48
_DRAWING_WHEN_READY: Final = -81
_CARD_EATEN: Final = -38


def sharp(state: KadiState, rng: Random) -> int:
    """An action for the seat to act, from only what it could know."""
    legal = state.legal()
    best, best_worth = legal[0], -2 * _WIN
    if len(legal) == 1 or best == ANNOUNCE:
        return best
    hand, laid = state.hands[state.seat], len(state.laying)
    for action in legal:
        if action < DRAW:
            worth = _best_ending(state, action, hand ^ 1 << action, laid + 1)
        elif action == DRAW:
            worth = _draw_worth(state, hand)
        else:
            last = state.laying[-1]
            suit = SUIT[last] if action == END else action - NAME_SUIT
            worth = _move_worth(state, last, suit, hand, laid)
        if worth > best_worth:
            best, best_worth = action, worth
    return best


def _best_ending(state: KadiState, last: int, hand: int, laid: int) -> int:
    """The worth of the best way to finish a move of `laid` cards that has reached `last`."""
    best = -_WIN
    if QUESTIONS >> last & 1:
        following = MATCHING[last] & QUESTIONS | OF_SUIT[SUIT[last]] & PLAIN
    else:
        following = OF_RANK[RANK[last]]
        if RANK[last] == ACE and not state.feed:
            for suit in range(4):
                best = max(best, _move_worth(state, last, suit, hand, laid))
        else:
            best = _move_worth(state, last, SUIT[last], hand, laid)
    if hand & following:
        for card in cards_in(hand & following):
            best = max(best, _best_ending(state, card, hand ^ 1 << card, laid + 1))
    return best


def _draw_worth(state: KadiState, hand: int) -> int:
    suit = state.suit_to_follow()
    worth = _DRAWING + _CARD_EATEN * state.feed + _hand_worth(state, hand, suit, False)
    if state.variant.could_win(hand):
        worth += _DRAWING_WHEN_READY
    return worth + _turn_worth(state, state.direction, suit)


def _move_worth(state: KadiState, last: int, suit: int, hand: int, laid: int) -> int:
    variant, rank = state.variant, RANK[last]
    if not hand and state.would_win(state.hands[state.seat] | mask_of(state.laying)):
        return _WIN
    if rank == ACE and state.feed:
        suit = SUIT[state.discards[-1]]
    fed = variant.feeds[last]
    worth = _hand_worth(state, hand, suit, fed > 0)
    step = state.direction
    if fed:
        worth += _FEEDING + _CARD_FED * (state.feed + fed * laid if variant.feed_stacking else fed)
        if count(state.hands[_seat_after(state, step)]) <= 2:
            worth += _FEEDING_SHORT_HAND
        if state.announced[_seat_after(state, 2 * step)]:
            worth += _FEEDING_BEFORE_THREAT
        return worth
    if rank == JACK:
        step *= laid + 1
    elif rank == KING and laid % 2:
        step = -step
    elif rank == KING and variant.even_kings_replay:
        step = 0
    return worth + _turn_worth(state, step, suit)


def _turn_worth(state: KadiState, step: int, suit: int) -> int:
    """Of handing `suit` to the seat that is `step` places on."""
    seat = _seat_after(state, step)
    if seat == state.seat:
        return _ANOTHER_TURN
    worth = _NEXT_HOLDS * min(5, count(state.hands[seat]))
    lacks = suit != NO_SUIT and state.drew_on[seat] == suit
    if not state.announced[seat]:
        return worth + (_NEXT_LACKS_SUIT if lacks else 0)
    if lacks:
        worth += _THREAT_LACKS_SUIT
    elif suit == NO_SUIT:
        worth += _THREAT_NEXT_ON_ANYTHING
    elif suit == state.suit_to_follow():
        worth += _THREAT_NEXT_ON_SAME_SUIT
    return worth + _THREAT_NEXT


def _hand_worth(state: KadiState, hand: int, top_suit: int, feeding: bool) -> int:
    if not hand:
        return _CARDLESS
    plain_ranks = _ranks(hand & PLAIN)
    feeders = hand & state.variant.feeders
    worth = (
        _CARD * count(hand)
        + (_PLAIN_RANK * plain_ranks if plain_ranks else _NO_PLAIN)
        + _SPARE_PLAIN * (count(hand & PLAIN) - plain_ranks)
        + _QUESTION * count(hand & QUESTIONS)
        + (_ANY_FEEDER + _FEEDER * _ranks(feeders) if feeders else 0)
        + (_ANY_ACE + _ACE * count(hand & ACES) if hand & ACES else 0)
        + (_JOKER if hand & JOKERS else 0)
        + (_KING if hand & OF_RANK[KING] else 0)
    )
    for seat in range(len(state.hands)):
        if seat != state.seat and state.announced[seat]:
            worth += _CARD_WHEN_THREATENED * count(hand)
            break
    suits = 0
    for suit in range(4):
        held = hand & OF_SUIT[suit]
        if held:
            suits += 1
            if held & PLAIN:
                worth += _ANSWERED_QUESTION * count(held & QUESTIONS)
    follows = top_suit == NO_SUIT or hand & OF_SUIT[top_suit] != 0
    moves_out = _ranks(hand & ~QUESTIONS)
    if moves_out == 1 and state.variant.could_win(hand):
        worth += _READY + _READY_SUIT * suits + (_READY_ON_TOP if follows else 0)
        return worth + (_READY_AND_FEEDING if feeding else 0)
    if moves_out == 2 and plain_ranks:
        worth += _TWO_MOVES_OUT
    return worth + _SUIT_HELD * suits + (_FOLLOWS_TOP if follows else 0)


def _seat_after(state: KadiState, step: int) -> int:
    return (state.seat + step) % len(state.hands)


def _ranks(cards: int) -> int:
    suited = cards & ~JOKERS
    suits_folded = (suited | suited >> 13 | suited >> 26 | suited >> 39) & OF_SUIT[0]
    return count(suits_folded) + (1 if cards & JOKERS else 0)
