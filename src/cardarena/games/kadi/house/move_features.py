# Compiled with mypyc.
"""What a move leaves, as the inputs of the network. They must keep the order it was fitted in."""

from typing import Final

from cardarena.games.kadi import cards
from cardarena.games.kadi.cards import JOKERS, NO_SUIT, OF_RANK, PLAIN, QUESTIONS, RANK
from cardarena.games.kadi.rules import KadiState
from cardarena.kit.masks import cards_in, count, mask_of

_TWOS: Final[int] = OF_RANK[cards.TWO]
_THREES: Final[int] = OF_RANK[cards.THREE]


class _Inputs:
    """The inputs that are on. Each call takes the next few, and turns on one at most."""

    def __init__(self) -> None:
        self.on: list[int] = []
        self._next = 0

    def level(self, value: int, levels: int) -> None:
        self.on.append(self._next + min(value, levels - 1))
        self._next += levels

    def some(self, value: int, most: int) -> None:
        if value:
            self.on.append(self._next + min(value, most) - 1)
        self._next += most

    def any(self, held: int) -> None:
        self.some(1 if held else 0, 1)


def features_of(state: KadiState, move: int, top: int, suit: int) -> list[int]:
    """After the seat to act lays the cards of `move`, or draws if there are none."""
    variant, seats = state.variant, len(state.hands)
    hand = state.hands[state.seat] & ~move
    unseen = cards.WHOLE_DECK & ~(state.hands[state.seat] | mask_of(state.laying + state.discards))
    fed = variant.feeds[top] if move else 0
    following = cards.WHOLE_DECK if suit == NO_SUIT else cards.OF_SUIT[suit]
    inputs = _Inputs()
    inputs.level(_kind_of_move(fed, top, suit) if move else 7 + _feed_level(state.feed), 11)
    _add_hand(inputs, variant, hand, top, following)

    step = -state.direction if RANK[top] == cards.KING and count(move) % 2 else state.direction
    skipped = count(move) if RANK[top] == cards.JACK and not fed else 0
    first = (state.seat + step * (1 + skipped)) % seats
    second = (first + step) % seats
    if second == state.seat:
        second = (second + step) % seats
    first_holds, second_holds = _holds(state, first), _holds(state, second)
    inputs.level(first_holds, 8)
    inputs.level(second_holds, 8)
    inputs.some(_lacking(state, first, suit), 2)
    inputs.some(_lacking(state, second, suit), 2)

    unknown, fitting = max(1, count(unseen)), unseen & (following | OF_RANK[RANK[top]])
    feeders = unseen & variant.feeders
    inputs.level(0 if fed else 1 + count(fitting & PLAIN) * 24 // unknown, 9)
    inputs.level(0 if fed else 1 + count(fitting & feeders) * 40 // unknown, 7)
    inputs.some(1 + count(feeders & cards.MATCHING[top]) * 30 // unknown if fed else 0, 7)
    parried = partners = 0
    for card in cards_in(hand & (variant.feeders | PLAIN)):
        if PLAIN >> card & 1:
            partners |= OF_RANK[RANK[card]]
        else:
            parried |= cards.MATCHING[card]
    inputs.some(count(parried & feeders) * 5 // max(1, count(feeders)), 5)
    inputs.some(count(partners & unseen), 5)
    inputs.any(move if suit != NO_SUIT and suit != state.suit_to_follow() else 0)
    inputs.some((2 if hand & PLAIN else 1) if hand & QUESTIONS & variant.finishers else 0, 2)
    holds = count(hand) + (0 if move else max(1, state.feed))
    inputs.level(max(0, holds - first_holds - fed + 3), 7)
    inputs.level(max(0, holds - second_holds + 3), 7)
    return inputs.on


def _add_hand(inputs: _Inputs, variant: cards.Variant, hand: int, top: int, following: int) -> None:
    answered, finishing = cards.answerable(hand), QUESTIONS & variant.finishers
    plain_ranks, moves_out = _ranks(hand & PLAIN), _ranks(hand & ~QUESTIONS)
    inputs.level(count(hand), 10)
    inputs.level(plain_ranks, 5)
    inputs.some(count(hand & PLAIN) - plain_ranks, 3)
    inputs.some(count(hand & finishing), 3)
    inputs.some(count(hand & QUESTIONS & ~finishing), 3)
    inputs.some(count(hand & QUESTIONS & ~answered), 3)
    inputs.some(count(answered & finishing), 2)
    inputs.some(count(answered & ~finishing), 2)
    inputs.some(count(hand & cards.ACES), 3)
    inputs.some(count(hand & JOKERS & ~variant.feeders), 2)
    inputs.some(count(hand & (OF_RANK[cards.KING] | OF_RANK[cards.JACK] & ~variant.feeders)), 2)
    inputs.some(count(hand & _TWOS), 2)
    inputs.some(count(hand & _THREES), 2)
    inputs.some(count(hand & variant.feeders & ~_TWOS & ~_THREES), 2)
    inputs.level(moves_out, 7)
    inputs.level(count(_suits(hand)), 5)
    inputs.level(count(_suits(hand & PLAIN | answered & finishing)), 5)
    ready = variant.could_win(hand)
    inputs.any(hand if ready else 0)
    inputs.some(count(hand & following), 3)
    inputs.any(hand & following & PLAIN)
    inputs.any(hand & following & variant.feeders)
    inputs.any(answered & following)
    inputs.any(hand & following & OF_RANK[cards.KING])
    inputs.any(hand & OF_RANK[RANK[top]])
    inputs.any(hand & following if ready else 0)
    inputs.some(_two_move_finish(variant, hand, following) if moves_out == 2 else 0, 4)


def _two_move_finish(variant: cards.Variant, hand: int, following: int) -> int:
    """From 1 to 4, by how easily a first move fits now and leads on to the winning one."""
    best = 0
    for card in cards_in(hand & ~QUESTIONS):
        first = hand & OF_RANK[RANK[card]]
        if variant.could_win(hand ^ first):
            leads_on = first & (cards.ACES | JOKERS) or _suits(first) & _suits(hand ^ first)
            fits = first & (following | cards.ACES | JOKERS)
            best = max(best, 1 + (1 if leads_on else 0) + (2 if fits else 0))
    return best


def _kind_of_move(fed: int, top: int, suit: int) -> int:
    if fed:
        return 3 + _feed_level(fed)
    rank = RANK[top]
    return 1 if suit == NO_SUIT else 2 if rank == cards.ACE else 3 if rank == cards.KING else 0


def _feed_level(feed: int) -> int:
    return 0 if feed == 0 else min(feed - 1, 3)


def _holds(state: KadiState, seat: int) -> int:
    """A seat that has announced is as dangerous as one with a single card."""
    return 1 if state.announced[seat] else count(state.hands[seat])


def _lacking(state: KadiState, seat: int, suit: int) -> int:
    return 0 if state.drew_on[seat] == NO_SUIT else 2 if state.drew_on[seat] == suit else 1


def _suits(held: int) -> int:
    """As a mask."""
    suits = 0
    for suit in range(4):
        if held & cards.OF_SUIT[suit]:
            suits |= 1 << suit
    return suits


def _ranks(held: int) -> int:
    suited = held & ~JOKERS
    suits_folded = (suited | suited >> 13 | suited >> 26 | suited >> 39) & cards.OF_SUIT[0]
    return count(suits_folded) + (1 if held & JOKERS else 0)
